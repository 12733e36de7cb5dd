package dev.allot.cluster.timeline;

import dev.allot.diagnose.evidence.PaceVerdict;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * Which way a reader's backlog goes, and between which two readings of its {@link Stretch} that shows.
 *
 * <p>A lag rises between commits and falls at each, so only its troughs are compared. A reading sees a commit up to one
 * gap late, so a trough is known only within bounds. One trough is higher than another only if no timing and no chance
 * could explain the difference.
 */
public record Course(PaceVerdict verdict, int from, int to) {
    /** Each half of a stretch must have this share of its growth. One burst would put all of it into one half. */
    private static final double EACH_HALF = 0.25;

    /** For a reader whose last commits left a backlog. The rhythm is how long its records usually wait for a commit. */
    static Course of(Stretch stretch, long rhythm) {
        Periods periods = stretch.periods;
        int caughtUp = stretch.lastCaughtUp();
        int[] commits = stretch.commitsFrom(caughtUp);
        int[] troughs = troughs(stretch, commits, rhythm);
        if (troughs.length < 2) {
            return new Course(PaceVerdict.IN_DOUBT, 0, 0);
        }
        int last = troughs[troughs.length - 1];
        int peak = Arrays.stream(troughs)
                .boxed()
                .max(Comparator.comparingLong(stretch::leastLag))
                .orElseThrow();
        // A lag that goes up and down, under bursts or staggered commits, shows its trend only over longer spans.
        int[] rising = (wavers(stretch, troughs, peak)
                        ? LongStream.of(0, periods.window() / 3, periods.window())
                        : LongStream.of(0))
                .mapToObj(span -> rising(
                        stretch,
                        troughs(stretch, commits, Math.max(rhythm, span)),
                        Math.max(periods.shortest(), span * 3 / 2)))
                .flatMap(Optional::stream)
                .findFirst()
                .orElse(null);
        if (rising != null) {
            // Until it fell behind, the reader did not read all that it can.
            int from = rising[0] == caughtUp ? rising[1] : rising[0];
            int to = rising[rising.length - 1];
            return new Course(
                    keepsItsDelay(stretch, rising) ? PaceVerdict.LEVEL_BACKLOG : PaceVerdict.BEHIND, from, to);
        }
        if (peak < last && isAbove(stretch, peak, last)) {
            return new Course(PaceVerdict.CATCHES_UP, peak, last);
        }
        return new Course(level(stretch, troughs, periods), troughs[0], last);
    }

    /** Whether the lag fell at some time before its peak. */
    private static boolean wavers(Stretch stretch, int[] troughs, int peak) {
        int highest = troughs[0];
        for (int at = 1; at < troughs.length && troughs[at] < peak; at++) {
            if (isAbove(stretch, highest, troughs[at])) {
                return true;
            }
            highest = stretch.leastLag(troughs[at]) > stretch.leastLag(highest) ? troughs[at] : highest;
        }
        return false;
    }

    /** Going back from the last commit, the commit with the least lag in each span of time. */
    private static int[] troughs(Stretch stretch, int[] commits, long span) {
        Map<Long, Integer> bySpan = new TreeMap<>(Comparator.reverseOrder());
        for (int commit : commits) {
            long ago = stretch.millis(commits[commits.length - 1]) - stretch.millis(commit);
            // The rhythm is a little more than the time between two commits, since readings see them late.
            bySpan.merge(
                    Math.round((double) ago / Math.max(1, span)),
                    commit,
                    (one, later) -> stretch.lag(one) < stretch.lag(later) ? one : later);
        }
        return bySpan.values().stream().mapToInt(commit -> commit).toArray();
    }

    /** The longest run of the last troughs over which the lag has kept growing, for at least the given time. */
    private static Optional<int[]> rising(Stretch stretch, int[] troughs, long lasting) {
        int last = troughs[troughs.length - 1];
        int[] longest = null;
        for (int first = troughs.length - 2; first >= 0 && !isAbove(stretch, troughs[first], last); first--) {
            int from = troughs[first];
            int middle = troughs[(first + troughs.length) / 2];
            double least = EACH_HALF * (stretch.lag(last) - stretch.lag(from));
            if (stretch.millis(last) - stretch.millis(from) >= 0.9 * lasting
                    && isAbove(stretch, last, from)
                    && stretch.lag(middle) - stretch.lag(from) >= least
                    && stretch.lag(last) - stretch.lag(middle) >= least) {
                longest = Arrays.copyOfRange(troughs, first, troughs.length);
            }
        }
        return Optional.ofNullable(longest);
    }

    /**
     * Records that arrive at random vary by the square root of their number. Chance does not keep them waiting for minutes, so less is allowed for it then.
     */
    private static boolean isAbove(Stretch stretch, int one, int other) {
        return isAbove(
                stretch, one, other, stretch.knowsDelays && stretch.delay(one) > stretch.periods.hold() ? 1.5 : 3);
    }

    private static boolean isAbove(Stretch stretch, int one, int other, double deviations) {
        return stretch.leastLag(one) - stretch.lag(other)
                > deviations * Math.sqrt((double) Math.abs(stretch.arrived(one, other)));
    }

    /** A reader that delays each record by a fixed time has more waiting when traffic rises, but none waits longer. Ages of hours are too rough to show that. */
    private static boolean keepsItsDelay(Stretch stretch, int[] troughs) {
        int to = troughs[troughs.length - 1];
        int from = Arrays.stream(troughs)
                .filter(trough -> stretch.millis(to) - stretch.millis(trough) >= stretch.periods.window())
                .max()
                .orElse(troughs[0]);
        return stretch.delay(from) > stretch.periods.shortest()
                && stretch.delay(to) < 2 * stretch.periods.longTime()
                && stretch.delay(to) - stretch.delay(from)
                        <= stretch.gap(to) + 0.02 * (stretch.millis(to) - stretch.millis(from));
    }

    /** A short delay that does not grow comes from long batches, slow jobs or slow checkpoints. */
    private static PaceVerdict level(Stretch stretch, int[] troughs, Periods periods) {
        int last = troughs[troughs.length - 1];
        if (Arrays.stream(troughs).anyMatch(trough -> isAbove(stretch, last, trough, 1))) {
            return PaceVerdict.IN_DOUBT;
        }
        if (stretch.delay(last) - stretch.gap(last) <= periods.shortest()) {
            return PaceVerdict.KEEPS_UP;
        }
        return stretch.millis(last) - stretch.millis(troughs[0]) >= periods.shortest()
                ? PaceVerdict.LEVEL_BACKLOG
                : PaceVerdict.IN_DOUBT;
    }
}
