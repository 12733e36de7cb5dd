package dev.allot.steer;

import dev.allot.imports.Snapshot;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;

/** Remembers a group's spells from step to step, so that each move adds to what is known of it. */
final class Learner {
    private static final int MOST_ROUNDS = 20;

    /** A spell's error doubles in so many windows, since speeds and costs change. */
    private static final int FADES = 60;

    private record Round(long from, long to, Snapshot.Shape shape, List<Spell> spells) {}

    private final long window;
    private final Deque<Round> rounds = new ArrayDeque<>();
    private List<TopicPartition> partitions = List.of();

    Learner(long window) {
        this.window = window;
    }

    /** Nothing while no member has been seen to be busy, since only that shows how long records take. */
    Optional<Estimate> learn(List<Snapshot> settled, Spells spells) {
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
        List<Round> alike = rounds.stream()
                .filter(round -> round.shape.equals(last.shape()))
                .toList();
        if (alike.size() > 2) {
            rounds.remove(alike.get(1));
        }
        rounds.addLast(new Round(from, last.millis(), last.shape(), spells.all));
        rounds.removeIf(round -> last.millis() - round.to > 3 * FADES * window);
        if (rounds.size() > MOST_ROUNDS) {
            rounds.removeFirst();
        }
        List<Spell> all = rounds.stream()
                .flatMap(round -> round.spells.stream()
                        .map(spell -> spell.blurred(1 + (last.millis() - round.to) / (double) (FADES * window))))
                .toList();
        return all.stream().anyMatch(Spell::wasBusy)
                ? Optional.of(new Estimate(last.shape(), spells.rates, Explanations.of(last.shape(), all)))
                : Optional.empty();
    }
}
