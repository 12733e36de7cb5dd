package dev.allot.plugin.control;

import dev.allot.plugin.config.Log;
import java.time.Duration;
import java.util.Collection;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;

/**
 * Under auto-commit, commits what a consumer has read before it gives partitions up, so that their next reader does not
 * read it again. Kafka's {@code ConsumerCoordinator} commits before it rejoins. But a cooperative consumer reads on
 * during the rebalance (KIP-429), when commits fail with {@code RebalanceInProgressException}, and Kafka does not
 * commit again when it revokes.
 */
final class HandoverCommit {
    private static final Duration LIMIT = Duration.ofSeconds(5);

    private final Consumer<?, ?> consumer;

    private boolean wokenUp;

    HandoverCommit(Consumer<?, ?> consumer) {
        this.consumer = consumer;
    }

    /**
     * It comes before the application's listener, as Kafka's own commit does, so that the listener has the last word.
     */
    void beforeRevoking(Collection<TopicPartition> revoked) {
        try {
            consumer.commitSync(LIMIT);
        } catch (WakeupException e) {
            wokenUp = true;
        } catch (KafkaException e) {
            Log.LOGGER.warn(
                    "SelfBalancing could not commit {} before giving them up, so some of their records may be read again: {}",
                    revoked,
                    Log.kinds(e));
        }
    }

    /** Passes on a wakeup that the commit took, which was meant for the application. */
    void afterRevoking() {
        if (wokenUp) {
            wokenUp = false;
            consumer.wakeup();
        }
    }
}
