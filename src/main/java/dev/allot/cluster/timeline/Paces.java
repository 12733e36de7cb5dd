package dev.allot.cluster.timeline;

import dev.allot.cluster.kafka.Snapshot;
import dev.allot.core.group.Group;
import dev.allot.diagnose.evidence.PaceVerdict;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How all of a group's readers are doing at its latest reading.
 *
 * @param overall the worst of them, or that of the group as a whole where its members cannot be told apart
 * @param isUnsettled whether the members have changed too lately, or too often, to show their own pace
 */
public record Paces(PaceVerdict overall, boolean isUnsettled, List<Pace> readers) {
    static Paces of(Timeline timeline) {
        Attendance attendance = timeline.attendance;
        long now = timeline.now();
        long absent = now - attendance.since;
        return switch (attendance.presence) {
            case MEMBERS -> ofMembers(timeline);
            case ASSIGNING -> {
                Pace all = Pace.of(timeline, Group.NOBODY, timeline.all().toArray(), 0);
                yield new Paces(all.verdict(), false, List.of(all));
            }
            case UNKNOWN -> absent(timeline, timeline.longestWait() > timeline.periods.firstPatience());
            case STOPPED, GONE ->
                absent(
                        timeline,
                        Math.min(absent, timeline.longestWait()) > timeline.periods.shortest()
                                || timeline.all()
                                        .anyMatch(
                                                at -> timeline.isOverdue(at) && !timeline.progress[at].mayBeAborted()));
            case BETWEEN_RUNS -> {
                // The wait may have begun before this timeline did.
                long waited = absent > timeline.age() ? Math.min(absent, timeline.oldestAge()) : timeline.longestWait();
                yield waited <= attendance.absence * 3 / 2
                        ? new Paces(PaceVerdict.KEEPS_UP, false, List.of())
                        : absent(timeline, waited > 2 * attendance.absence);
            }
        };
    }

    private static Paces absent(Timeline timeline, boolean isOverdue) {
        PaceVerdict verdict = isOverdue ? PaceVerdict.SILENT : PaceVerdict.AWAITS_COMMIT;
        return new Paces(timeline.recordsWait() ? verdict : PaceVerdict.KEEPS_UP, false, List.of());
    }

    private static Paces ofMembers(Timeline timeline) {
        Snapshot.Shape shape = timeline.shape();
        if (shape.rebalancing() || timeline.now() - timeline.standing.rebalancedAt < timeline.periods.shortest()) {
            return unsettled(timeline);
        }
        int[][] held = shape.held();
        List<Pace> members = IntStream.range(0, held.length)
                .mapToObj(member -> Pace.of(timeline, member, held[member], timeline.standing.rebalancedAt))
                .toList();
        PaceVerdict worst = members.stream().map(Pace::verdict).reduce(PaceVerdict.KEEPS_UP, PaceVerdict::worse);
        if (!worst.losesGround() && worst != PaceVerdict.KEEPS_UP && timeline.keepsRebalancing()) {
            Paces whole = unsettled(timeline);
            if (whole.overall.losesGround()) {
                return whole;
            }
        }
        return new Paces(worst, false, members);
    }

    /** A deploy may fall behind for a while. A group that has done so for a whole window is not coping. */
    private static Paces unsettled(Timeline timeline) {
        Pace all = Pace.of(timeline, Group.NOBODY, timeline.all().toArray(), 0);
        PaceVerdict verdict = all.stuck().length > 0 ? PaceVerdict.SILENT : all.verdict();
        boolean hasLasted = timeline.oldestAge() >= timeline.periods.window() / 2
                && timeline.now() - timeline.standing.heldItsGroundAt >= timeline.periods.window();
        return new Paces(verdict.losesGround() && !hasLasted ? PaceVerdict.IN_DOUBT : verdict, true, List.of(all));
    }

    /** The delay with which several members, and at least half of all, keep a level backlog. Otherwise 0. */
    long commonDelay() {
        DoubleSummaryStatistics delays = readers.stream()
                .filter(reader -> reader.verdict() == PaceVerdict.LEVEL_BACKLOG)
                .flatMap(reader -> Stream.ofNullable(reader.backlog()))
                .mapToDouble(Pace.Backlog::delay)
                .summaryStatistics();
        boolean isCommon =
                delays.getCount() >= Math.max(2, readers.size() / 2.0) && delays.getMax() <= 1.2 * delays.getMin();
        return isCommon ? Math.round(delays.getMax()) : 0;
    }

    public IntStream stuck() {
        return readers.stream().flatMapToInt(reader -> Arrays.stream(reader.stuck()));
    }

    /** Whether a trouble could be hidden, so that its absence shows nothing. */
    public boolean isInconclusive() {
        return overall == PaceVerdict.IN_DOUBT || overall == PaceVerdict.AWAITS_COMMIT;
    }
}
