package dev.allot.cluster.imports;

import dev.allot.api.contract.TimedMember;
import dev.allot.cluster.timeline.Moment;
import dev.allot.cluster.timeline.Stretch;
import dev.allot.cluster.timeline.Timeline;
import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;

/**
 * Times one reader's commits through a short sample.
 *
 * <p>A committed offset trails its consumer by up to one commit interval. With commits every 5 seconds, two readings 15
 * seconds apart could be off by a third. So a reader's pace is measured from the first commit that is seen to the last,
 * and its lag is taken just after the last. If it commits offset 400 at second 3 and 1,400 at second 13, it reads 100
 * records a second, or 1,500 in the sample.
 */
final class CommitTiming {
    /** The share of the sample that its commits must span to stand for all of it. */
    private static final double ENOUGH = 0.4;

    private static final int HANDFUL = 50;

    /** Traffic is steady if the quietest third of the time has this share of the busiest third's. */
    private static final double STEADY = 0.4;

    /** A reader is overdue to commit, or to catch up, after this many times the longest that it has needed before. */
    private static final double USUAL = 1.5;

    private final Stretch stretch;
    private final long elapsed;
    private final int[] commits;
    private final int last;

    CommitTiming(Timeline timeline, int[] held) {
        stretch =
                timeline.stretch(Arrays.stream(held).filter(timeline::showsPace).toArray(), 0);
        elapsed = timeline.age();
        commits = stretch.commitsFrom(0);
        last = stretch.size() - 1;
    }

    boolean hasLittleWaiting() {
        return stretch.lag(last) < HANDFUL;
    }

    private long span() {
        return commits.length == 0 ? 0 : stretch.millis(commits[commits.length - 1]) - stretch.millis(commits[0]);
    }

    /** Whether its commits stand for the whole sample. Those of a reader that has stopped committing do not. */
    boolean isTimed() {
        return span() > 0 && span() >= ENOUGH * elapsed && (hasLittleWaiting() || isWithinUsual(commits));
    }

    /** Whether the last of these readings is no longer ago than they have been apart. */
    private boolean isWithinUsual(int[] readings) {
        long longest = IntStream.range(1, readings.length)
                .mapToLong(at -> stretch.millis(readings[at]) - stretch.millis(readings[at - 1]))
                .max()
                .orElse(0);
        return readings.length > 0
                && stretch.millis(last) - stretch.millis(readings[readings.length - 1])
                        <= USUAL * longest + longestGap();
    }

    private long longestGap() {
        return Arrays.stream(commits).mapToLong(stretch::gap).max().orElse(0);
    }

    /** Puts the timed figures in place of the plain ones, if there are any. */
    void correct(SampleFigures figures) {
        if (!isTimed()) {
            return;
        }
        int lastCommit = commits[commits.length - 1];
        double[] pace = stretch.rates(Moment::committed, commits[0], lastCommit);
        // In a burst that is no longer than those it has worked off before, the lag from before that burst counts.
        int[] caughtUp = caughtUp();
        int calm = isWithinUsual(caughtUp) ? caughtUp[caughtUp.length - 1] : lastCommit;
        for (int index = 0; index < pace.length; index++) {
            int at = stretch.partitions[index];
            double lag = Math.min(figures.lag[at], Math.min(lag(at, lastCommit), lag(at, calm)));
            // Records come in bursts, and whatever came and does not wait was read.
            figures.consumed[at] = figures.consumed[at] == 0 && lag > 0
                    ? 0
                    : Math.max(pace[index] * elapsed / 1e3, figures.arrived[at] - lag);
            figures.lag[at] = lag;
        }
    }

    private double lag(int partition, int reading) {
        Moment moment = stretch.moments.get(reading);
        return (double) Math.max(0, moment.ends()[partition] - moment.committed()[partition]);
    }

    private int[] caughtUp() {
        return IntStream.rangeClosed(1, last)
                .filter(reading -> stretch.isCaughtUp(reading) || stretch.lag(reading) < HANDFUL)
                .toArray();
    }

    TimedMember describe(String id) {
        LongSummaryStatistics thirds = IntStream.range(0, 3)
                .mapToLong(third -> stretch.arrived(last * third / 3, last * (third + 1) / 3))
                .summaryStatistics();
        return new TimedMember(
                id,
                isTimed() ? Math.min(1, (double) longestGap() / span()) : null,
                last < 3 || thirds.getMin() >= STEADY * thirds.getMax() || thirds.getSum() < HANDFUL,
                isTimed() && caughtUp().length == 0,
                null);
    }
}
