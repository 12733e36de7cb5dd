package dev.allot.cluster.imports;

import dev.allot.api.contract.TimedMember;
import dev.allot.cluster.timeline.Moment;
import dev.allot.cluster.timeline.Pace;
import dev.allot.cluster.timeline.Paces;
import dev.allot.cluster.timeline.Presence;
import dev.allot.cluster.timeline.Rates;
import dev.allot.cluster.timeline.Timeline;
import dev.allot.core.group.Group;
import dev.allot.diagnose.evidence.PaceVerdict;
import dev.allot.diagnose.imports.MemberIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** By partition: the records that arrived and were read since some moment, and those that wait. NaN is unknown. */
final class SampleFigures {
    final Moment from;
    final double seconds;
    final double[] arrived;
    final double[] consumed;
    final double[] lag;
    final List<TimedMember> timed = new ArrayList<>();

    private SampleFigures(Timeline timeline, Moment from) {
        this.from = from;
        seconds = (timeline.now() - from.millis()) / 1e3;
        Rates rates = new Rates(timeline);
        arrived = counts(rates.arrivals(from));
        consumed = counts(rates.between(Moment::committed, from, timeline.before(0)));
        lag = timeline.all().mapToDouble(timeline::lag).toArray();
    }

    private double[] counts(double[] rates) {
        return Arrays.stream(rates).map(rate -> rate * seconds).toArray();
    }

    /** Over all of a short sample. A partition without an owner may have a reader that commits at times of its own. */
    static SampleFigures ofSample(Timeline timeline) {
        SampleFigures figures = new SampleFigures(timeline, timeline.before(Long.MAX_VALUE));
        if (figures.seconds > 0) {
            int[][] held = timeline.shape().held();
            for (int member = 0; member < held.length; member++) {
                CommitTiming timing = new CommitTiming(timeline, held[member]);
                timing.correct(figures);
                figures.timed.add(timing.describe(id(timeline, member)));
            }
            timeline.all()
                    .filter(at -> timeline.presence() == Presence.ASSIGNING)
                    .forEach(at -> new CommitTiming(timeline, new int[] {at}).correct(figures));
        }
        return figures;
    }

    /** The figures that bear out each reader's {@link Pace}. Older ones would water down a trouble, or hide its cure. */
    static SampleFigures ofWatch(Timeline timeline) {
        Paces paces = timeline.paces();
        long settled = paces.readers().isEmpty() || paces.isUnsettled()
                ? timeline.periods.window()
                : timeline.now() - timeline.settledSince();
        long length = paces.readers().stream()
                .filter(pace -> pace.verdict() == paces.overall())
                .flatMap(pace -> pace.measured().stream())
                .mapToLong(backlog -> Math.max(timeline.periods.shortest(), backlog.millis()))
                .reduce(settled, Math::min);
        SampleFigures figures = new SampleFigures(timeline, timeline.before(length));
        paces.readers().forEach(pace -> figures.follow(pace, timeline));
        return figures;
    }

    private void follow(Pace pace, Timeline timeline) {
        boolean keepsUp =
                pace.verdict() == PaceVerdict.KEEPS_UP || pace.measured().isPresent();
        for (int at : pace.partitions()) {
            consumed[at] = keepsUp ? arrived[at] : pace.verdict() == PaceVerdict.SILENT ? 0 : consumed[at];
        }
        Arrays.stream(pace.stuck()).forEach(at -> consumed[at] = 0);
        pace.measured().ifPresent(backlog -> {
            double[] came = counts(backlog.rates(Moment::ends));
            double[] read = counts(backlog.rates(Moment::committed));
            for (int index = 0; index < came.length; index++) {
                arrived[backlog.stretch().partitions[index]] = came[index];
                consumed[backlog.stretch().partitions[index]] = read[index];
            }
        });
        if (pace.member() != Group.NOBODY) {
            timed.add(new TimedMember(
                    id(timeline, pace.member()),
                    pace.measured().map(Pace.Backlog::error).orElse(0.0),
                    pace.verdict() != PaceVerdict.IN_DOUBT,
                    pace.measured().isPresent(),
                    pace.verdict().code()));
        }
    }

    private static String id(Timeline timeline, int member) {
        return MemberIndex.fit(timeline.shape().members().get(member).id());
    }
}
