package dev.allot.steer;

import dev.allot.imports.Snapshot;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;

/** Remembers a group's intervals from step to step, so that each move adds to what is known of it. */
final class IntervalHistory {
    private static final int MOST_ROUNDS = 20;

    /** An interval's error doubles in so many windows, since speeds and costs change. */
    private static final int FADES = 60;

    private record OwnershipPeriod(long from, long to, Snapshot.Shape shape, List<ReadInterval> intervals) {}

    private final long window;
    private final Deque<OwnershipPeriod> rounds = new ArrayDeque<>();
    private List<TopicPartition> partitions = List.of();

    IntervalHistory(long window) {
        this.window = window;
    }

    /** Nothing while no member has been seen to be busy, since only that shows how long records take. */
    Optional<Estimate> learn(List<Snapshot> settled, ReadIntervals intervals) {
        Snapshot last = settled.get(settled.size() - 1);
        if (!partitions.equals(last.shape().partitions())) {
            partitions = last.shape().partitions();
            rounds.clear();
        }
        long from = settled.get(0).millis();
        // The same readings must not count twice, so a round that they mostly cover gives way.
        if (!rounds.isEmpty() && from < (rounds.getLast().from + rounds.getLast().to) / 2) {
            from = rounds.removeLast().from;
        }
        // A long time without a step must not push out what the steps before it showed.
        List<OwnershipPeriod> alike = rounds.stream()
                .filter(round -> round.shape.equals(last.shape()))
                .toList();
        if (alike.size() > 2) {
            rounds.remove(alike.get(1));
        }
        rounds.addLast(new OwnershipPeriod(from, last.millis(), last.shape(), intervals.all));
        rounds.removeIf(round -> last.millis() - round.to > 3 * FADES * window);
        if (rounds.size() > MOST_ROUNDS) {
            rounds.removeFirst();
        }
        List<ReadInterval> all = rounds.stream()
                .flatMap(round -> round.intervals.stream()
                        .map(interval -> interval.blurred(1 + (last.millis() - round.to) / (double) (FADES * window))))
                .toList();
        return all.stream().anyMatch(ReadInterval::wasBusy)
                ? Optional.of(new Estimate(last.shape(), intervals.rates, CostHypotheses.of(last.shape(), all)))
                : Optional.empty();
    }
}
