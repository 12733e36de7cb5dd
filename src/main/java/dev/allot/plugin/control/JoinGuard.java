package dev.allot.plugin.control;

import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Keeps a consumer with long batches from starting one in the middle of a rebalance, which would hold up the group and
 * can get it expelled: see {@link dev.allot.plugin.assess.BatchLimits}. It pauses the partitions, so polls return
 * nothing meanwhile. The pause is lifted before {@code poll} returns, and while the application's listener runs.
 */
final class JoinGuard {
    private final Consumer<?, ?> consumer;
    private final Set<TopicPartition> pausedHere = new HashSet<>();
    private boolean raised;
    private long deadline;

    JoinGuard(Consumer<?, ?> consumer) {
        this.consumer = consumer;
    }

    /** For one rebalance, and no longer than the limit. */
    void raise(long now, Duration limit) {
        long until = now + limit.toNanos();
        deadline = raised && deadline - until > 0 ? deadline : until;
        raised = true;
    }

    void lower() {
        raised = false;
        resume();
    }

    /** Pauses the partitions if the guard is raised. It is called when Kafka's code is about to run. */
    void pause(long now) {
        raised &= deadline - now > 0;
        if (raised) {
            Set<TopicPartition> reading = new HashSet<>(consumer.assignment());
            reading.removeAll(consumer.paused());
            consumer.pause(reading);
            pausedHere.addAll(reading);
        }
    }

    /** A commit's callback runs inside {@code poll}, and what it pauses there must stay paused. */
    void leaveToApplication(Collection<TopicPartition> partitions) {
        partitions.forEach(pausedHere::remove);
    }

    /** Lifts the guard's own pause. It is called when the application's code is about to run. */
    void resume() {
        if (!pausedHere.isEmpty()) {
            pausedHere.retainAll(consumer.assignment());
            consumer.resume(Set.copyOf(pausedHere));
            pausedHere.clear();
        }
    }
}
