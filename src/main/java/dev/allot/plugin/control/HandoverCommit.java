package dev.allot.plugin.control;

import dev.allot.plugin.config.Log;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;

/**
 * Commits what a consumer has read of the partitions that it gives up, so that their next reader does not read it again.
 * A cooperative consumer reads on while it rejoins, and can commit nothing meanwhile. Kafka's auto-commit does not make
 * up for that when it revokes. Nor does Spring Kafka, which drops its refused commits for revoked partitions.
 *
 * <p>It commits only what auto-commit would have, or what the application itself tried to.
 */
final class HandoverCommit {
    private static final Duration LIMIT = Duration.ofSeconds(5);

    private final Consumer<?, ?> consumer;

    /** What the application tried to commit during this rebalance. */
    private final Map<TopicPartition, OffsetAndMetadata> refused = new HashMap<>();

    private boolean wokenUp;

    HandoverCommit(Consumer<?, ?> consumer) {
        this.consumer = consumer;
    }

    void refused(Map<TopicPartition, OffsetAndMetadata> offsets) {
        refused.putAll(offsets);
    }

    /** The application commits these anew, so what was refused for them must not follow. */
    void supersede(Collection<TopicPartition> partitions) {
        if (!refused.isEmpty()) {
            partitions.forEach(refused::remove);
        }
    }

    void forget() {
        refused.clear();
    }

    /** It comes before the application's listener, as Kafka's own commit does, so that the listener has the last word. */
    void beforeRevoking(Collection<TopicPartition> revoked, boolean autoCommit) {
        refused.keySet().retainAll(new HashSet<>(revoked));
        try {
            if (autoCommit) {
                consumer.commitSync(LIMIT);
            } else if (!refused.isEmpty()) {
                consumer.commitSync(Map.copyOf(refused), LIMIT);
            }
        } catch (WakeupException e) {
            wokenUp = true;
        } catch (KafkaException e) {
            Log.LOGGER.warn(
                    "SelfBalancing could not commit {} before giving them up, so some of their records may be read again: {}",
                    revoked,
                    Log.kinds(e));
        }
        forget();
    }

    /** Passes on a wakeup that the commit took, which was meant for the application. */
    void afterRevoking() {
        if (wokenUp) {
            wokenUp = false;
            consumer.wakeup();
        }
    }
}
