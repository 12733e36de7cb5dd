package dev.allot.plugin;

import dev.allot.plugin.control.ConsumerProxy;
import dev.allot.plugin.control.Environment;
import org.apache.kafka.clients.consumer.Consumer;

/**
 * Makes a consumer that uses {@link WeightedConsumerAssignor} measure what its records cost, and ask for a rebalance
 * when it falls behind while another member has room. Under any of Allot's assignors it also commits what it gives up,
 * and takes the steps of {@code allot.max.moves}.
 *
 * <pre>{@code Consumer<K, V> consumer = SelfBalancing.wrap(new KafkaConsumer<>(properties));}</pre>
 */
public final class SelfBalancing {
    private SelfBalancing() {}

    /** Use the result in place of the consumer. Every call goes through to it, with the same result or exception. */
    public static <K, V> Consumer<K, V> wrap(Consumer<K, V> consumer) {
        return ConsumerProxy.around(consumer, Environment.REAL);
    }
}
