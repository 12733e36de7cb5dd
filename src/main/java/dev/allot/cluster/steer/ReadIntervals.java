package dev.allot.cluster.steer;

import dev.allot.cluster.timeline.Moment;
import dev.allot.cluster.timeline.Rates;
import dev.allot.cluster.timeline.Stretch;
import dev.allot.cluster.timeline.Timeline;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Finds each member's {@link ReadInterval}s since the last rebalance, and the traffic that it has to read. */
final class ReadIntervals {
    /** Whatever the timing, a member's speed varies by this share. */
    private static final double LEAST_ERROR = 0.02;

    private static final int MOST_PARTS = 4;

    final List<ReadInterval> all = new ArrayList<>();

    /** By index: the members that have had a backlog for long enough, under traffic that is no mere burst. */
    final BitSet behind = new BitSet();

    /** By partition: records a second. */
    final double[] rates;

    /** By member: its least lag over the last while, which leaves out what only waits for a commit. */
    final long[] leastLags;

    final long settledSince;

    /** A backlog counts once it has lasted for so many milliseconds. */
    ReadIntervals(Timeline timeline, long lasting) {
        settledSince = timeline.settledSince();
        long settled = timeline.now() - settledSince;
        Rates traffic = new Rates(timeline);
        double[] overall = traffic.evenArrivals(timeline.before(settled), timeline.before(0));
        int[][] held = timeline.shape().held();
        leastLags = new long[held.length];
        long longest = 0;
        for (int member = 0; member < held.length; member++) {
            String id = timeline.shape().members().get(member).id();
            int[] own = Arrays.stream(held[member]).filter(timeline::showsPace).toArray();
            Stretch stretch = timeline.stretch(own, timeline.settledSince());
            leastLags[member] = IntStream.range(0, stretch.size())
                    .filter(reading -> stretch.millis(reading) >= timeline.now() - lasting)
                    .mapToLong(stretch::lag)
                    .min()
                    .orElse(0);
            int caughtUp = stretch.lastCaughtUp();
            int[] commits = stretch.commitsFrom(caughtUp + 1);
            if (commits.length >= 2) {
                addBusy(id, stretch, commits);
                long busy = timeline.now() - stretch.millis(commits[0]);
                if (busy >= lasting && isSteady(stretch, commits[0])) {
                    behind.set(member);
                    longest = Math.max(longest, busy);
                }
            } else if (commits.length == 0 && caughtUp > 0) {
                // It has read all that came, which log ends show more exactly than commits do.
                double[] arrived =
                        Arrays.stream(own).mapToDouble(at -> overall[at]).toArray();
                all.add(new ReadInterval(id, own, arrived, false, error(stretch, 0, caughtUp)));
            }
        }
        rates = longest == 0 ? overall : traffic.evenArrivals(timeline.before(longest), timeline.before(0));
    }

    /** A member with a backlog reads its partitions in turns, so the parts of its time tell their costs apart. */
    private void addBusy(String id, Stretch stretch, int[] commits) {
        int spans = commits.length - 1;
        int parts = Math.min(MOST_PARTS, spans);
        addBusy(id, stretch, commits[0], commits[spans]);
        for (int part = 0; parts > 1 && part < parts; part++) {
            addBusy(id, stretch, commits[part * spans / parts], commits[(part + 1) * spans / parts]);
        }
    }

    private void addBusy(String id, Stretch stretch, int from, int to) {
        all.add(new ReadInterval(
                id, stretch.partitions, stretch.rates(Moment::committed, from, to), true, error(stretch, from, to)));
    }

    /** Each commit came at some time since the reading before the one that shows it. */
    private static double error(Stretch stretch, int from, int to) {
        return Math.hypot(LEAST_ERROR, 0.5 * stretch.gap(to) / (stretch.millis(to) - stretch.millis(from)));
    }

    /** Whether the traffic of the last third is about that of the whole. */
    private static boolean isSteady(Stretch stretch, int from) {
        int last = stretch.size() - 1;
        int middle = last - Math.max(1, (last - from) / 3);
        double lately = stretch.arrived(middle, last) / (double) (stretch.millis(last) - stretch.millis(middle));
        double throughout = stretch.arrived(from, last) / (double) (stretch.millis(last) - stretch.millis(from));
        return lately >= 0.7 * throughout && lately <= 1.5 * throughout;
    }
}
