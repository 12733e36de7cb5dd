package dev.allot.cluster.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.diagnose.imports.Reading;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One reader's partitions through a {@link Series}. Times are seconds since the first reading. */
final class ReaderSeries {
    /** The share of the time that its commits must span to stand for all of it. */
    private static final double ENOUGH = 0.4;

    private static final int HANDFUL = 50;

    /** Traffic is steady if the quietest third of the time has this share of the busiest third's. */
    private static final double STEADY = 0.4;

    /** A reader is overdue to commit, or to catch up, after this many times the longest that it has needed before. */
    private static final double USUAL = 1.5;

    private record Look(double at, List<Reading.Mark> marks) {}

    final List<TopicPartition> partitions = new ArrayList<>();

    private Look latest = new Look(0, new ArrayList<>());
    private long waiting;
    private @Nullable Look firstCommit;
    private Look lastCommit = latest;

    /** The last look at which no more waited than arrives between two looks. */
    private @Nullable Look lastCaughtUp;

    /** By the time of each look: the sum of the logs' ends. */
    private final NavigableMap<Double, Long> ends = new TreeMap<>();

    /** A commit may have come at any time since the look before. */
    private double longestGap;

    private double commitDueSince;
    private double longestUntilCommit;
    private double longestUntilCaughtUp;

    void add(TopicPartition partition, Reading.Mark mark) {
        partitions.add(partition);
        latest.marks.add(mark);
        waiting += mark.lag();
        ends.merge(0.0, mark.end(), Long::sum);
    }

    void see(Function<TopicPartition, Reading.@Nullable Mark> marks, double at) {
        Look look = new Look(at, new ArrayList<>(partitions.size()));
        long end = 0;
        long lag = 0;
        boolean committed = false;
        for (int index = 0; index < partitions.size(); index++) {
            Reading.Mark mark = marks.apply(partitions.get(index));
            if (mark == null || mark.committed() < 0 || mark.end() < 0) {
                return;
            }
            look.marks.add(mark);
            end += mark.end();
            lag += mark.lag();
            committed |= mark.committed() != latest.marks.get(index).committed();
        }
        double gap = at - latest.at;
        waiting = lag;
        if (committed) {
            firstCommit = requireNonNullElse(firstCommit, look);
            lastCommit = look;
            longestGap = Math.max(longestGap, gap);
            longestUntilCommit = Math.max(longestUntilCommit, at - commitDueSince);
        }
        if (committed || hasLittleWaiting()) {
            commitDueSince = at;
        }
        if (hasLittleWaiting() || (committed && lag <= 1.25 * gap * (end - endAt(0)) / at)) {
            longestUntilCaughtUp = Math.max(longestUntilCaughtUp, lastCaughtUp == null ? 0 : at - lastCaughtUp.at);
            lastCaughtUp = look;
        }
        ends.put(at, end);
        latest = look;
    }

    boolean hasLittleWaiting() {
        return waiting < HANDFUL;
    }

    private double span() {
        return firstCommit == null ? 0 : lastCommit.at - firstCommit.at;
    }

    /** Whether its commits stand for the whole time. Those of a reader that has stopped committing do not. */
    boolean isTimed(double elapsed) {
        return span() >= ENOUGH * elapsed && latest.at - commitDueSince <= USUAL * longestUntilCommit + longestGap;
    }

    long readAtItsPace(int partition, double elapsed) {
        long between = lastCommit.marks.get(partition).committed()
                - requireNonNull(firstCommit).marks.get(partition).committed();
        return Math.round(between * elapsed / span());
    }

    /**
     * A partition's lag just after the last commit. If the reader is in a burst that is no longer than those it has
     * worked off before, the lag from before that burst counts if it is lower.
     */
    long lag(int partition, double elapsed) {
        long afterCommit = lastCommit.marks.get(partition).lag();
        return lastCaughtUp != null && elapsed - lastCaughtUp.at <= USUAL * longestUntilCaughtUp
                ? Math.min(afterCommit, lastCaughtUp.marks.get(partition).lag())
                : afterCommit;
    }

    Reading.Timing timing(double elapsed) {
        LongSummaryStatistics thirds = IntStream.range(0, 3)
                .mapToLong(third -> endAt(elapsed * ((third + 1) / 3.0)) - endAt(elapsed * (third / 3.0)))
                .summaryStatistics();
        return new Reading.Timing(
                isTimed(elapsed) ? Math.min(1, longestGap / span()) : null,
                thirds.getMin() >= STEADY * thirds.getMax() || thirds.getSum() < HANDFUL,
                isTimed(elapsed) && lastCaughtUp == null);
    }

    private long endAt(double time) {
        return requireNonNull(ends.floorEntry(time)).getValue();
    }
}
