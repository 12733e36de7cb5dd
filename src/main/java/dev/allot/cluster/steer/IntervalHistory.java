package dev.allot.cluster.steer;

import dev.allot.cluster.kafka.Snapshot;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;

/** Remembers a group's intervals from step to step, so that each move adds to what is known of it. */
final class IntervalHistory {
    private static final int MOST_PERIODS = 20;

    /** An interval's error doubles in so many windows, since speeds and costs change. */
    private static final int FADE_WINDOWS = 60;

    /** A time in which no partition changed its owner. */
    private record OwnershipPeriod(long from, long to, Snapshot.Shape shape, List<ReadInterval> intervals) {}

    private final long window;
    private final Deque<OwnershipPeriod> periods = new ArrayDeque<>();
    private List<TopicPartition> partitions = List.of();

    IntervalHistory(long window) {
        this.window = window;
    }

    /** Nothing while no member has been seen to be busy, since only that shows how long records take. */
    Optional<Estimate> learn(Sight sight, ReadIntervals intervals) {
        if (!partitions.equals(sight.shape().partitions())) {
            partitions = sight.shape().partitions();
            periods.clear();
        }
        long from = intervals.settledSince;
        // The same readings must not count twice, so they replace a period that they mostly cover.
        if (!periods.isEmpty() && from < (periods.getLast().from + periods.getLast().to) / 2) {
            from = periods.removeLast().from;
        }
        // A long time without a step must not push out what the steps before it showed.
        List<OwnershipPeriod> alike = periods.stream()
                .filter(period -> period.shape.equals(sight.shape()))
                .toList();
        if (alike.size() > 2) {
            periods.remove(alike.get(1));
        }
        periods.addLast(new OwnershipPeriod(from, sight.now(), sight.shape(), intervals.all));
        periods.removeIf(period -> sight.now() - period.to > 3 * FADE_WINDOWS * window);
        if (periods.size() > MOST_PERIODS) {
            periods.removeFirst();
        }
        List<ReadInterval> all = periods.stream()
                .flatMap(period -> period.intervals.stream()
                        .map(interval -> interval.withErrorTimes(
                                1 + (sight.now() - period.to) / (double) (FADE_WINDOWS * window))))
                .toList();
        return all.stream().anyMatch(ReadInterval::wasBusy)
                ? Optional.of(new Estimate(sight.shape(), intervals.rates, CostHypotheses.of(sight.shape(), all)))
                : Optional.empty();
    }
}
