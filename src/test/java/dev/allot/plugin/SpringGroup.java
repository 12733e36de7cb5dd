package dev.allot.plugin;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.springframework.kafka.core.ConsumerPostProcessor;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.listener.MessageListener;
import org.springframework.kafka.listener.MessageListenerContainer;

/** Spring's listeners on a {@link Feed}. Each takes 20 ms for a record. */
final class SpringGroup implements AutoCloseable {
    final AtomicInteger duplicates = new AtomicInteger();

    private final Set<String> seen = ConcurrentHashMap.newKeySet();
    private final List<MessageListenerContainer> listeners = new ArrayList<>();
    private final DefaultKafkaConsumerFactory<byte[], byte[]> factory;
    private final String topic;

    SpringGroup(Broker broker, String id, Feed feed, Class<?> assignor, ConsumerPostProcessor<byte[], byte[]> wrap) {
        topic = feed.topic;
        factory = new DefaultKafkaConsumerFactory<>(
                Map.of(
                        "bootstrap.servers",
                        broker.address(),
                        "group.id",
                        id,
                        "partition.assignment.strategy",
                        assignor.getName(),
                        "auto.offset.reset",
                        "earliest"),
                ByteArrayDeserializer::new,
                ByteArrayDeserializer::new);
        factory.addPostProcessor(wrap);
    }

    void growTo(int members) {
        while (listeners.size() < members) {
            ContainerProperties properties = new ContainerProperties(topic);
            properties.setPollTimeout(200);
            NoHarmIT.staggered(listeners.size())
                    .forEach((name, value) ->
                            properties.getKafkaConsumerProperties().put(name, value.toString()));
            properties.setMessageListener((MessageListener<byte[], byte[]>) record -> {
                LockSupport.parkNanos(20_000_000);
                duplicates.addAndGet(seen.add(record.partition() + " " + record.offset()) ? 0 : 1);
            });
            listeners.add(new KafkaMessageListenerContainer<>(factory, properties));
            listeners.get(listeners.size() - 1).start();
        }
    }

    boolean isEven(int partitions) {
        return listeners.stream()
                .allMatch(listener -> requireNonNullElse(listener.getAssignedPartitions(), List.of())
                                .size()
                        == partitions / listeners.size());
    }

    @Override
    public void close() {
        listeners.forEach(MessageListenerContainer::stop);
    }
}
