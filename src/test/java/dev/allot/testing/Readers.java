package dev.allot.advice;

import static org.awaitility.Awaitility.await;

import dev.allot.plugin.Broker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A group of real consumers. Each reads at most at its own speed, and sleeps for the time that its work would take. */
final class Readers implements AutoCloseable {
    final String id;
    final List<Reader> all = new ArrayList<>();
    final List<RuntimeException> deaths = new CopyOnWriteArrayList<>();

    private final Broker broker;
    private final List<String> topics;

    Readers(Broker broker, String id, List<String> topics) {
        this.broker = broker;
        this.id = id;
        this.topics = topics;
    }

    int partitionCount() throws ExecutionException, InterruptedException {
        return broker.admin.describeTopics(topics).allTopicNames().get().values().stream()
                .mapToInt(topic -> topic.partitions().size())
                .sum();
    }

    void start(double recordsPerSecond, Map<String, String> settings) {
        all.add(new Reader(recordsPerSecond, settings));
        all.get(all.size() - 1).start();
    }

    /** Stops the oldest, and starts it again with these settings on top of its own. */
    void restartOldest(Map<String, String> changes) {
        Reader old = all.remove(0);
        old.finish();
        Map<String, String> settings = new HashMap<>(old.settings);
        settings.putAll(changes);
        start(old.recordsPerSecond, settings);
    }

    void stopNewest() {
        all.remove(all.size() - 1).finish();
    }

    @Override
    public void close() {
        all.forEach(reader -> reader.running = false);
        all.forEach(Reader::finish);
    }

    final class Reader extends Thread implements ConsumerRebalanceListener {
        final Map<String, String> settings;
        final List<TopicPartition> held = new CopyOnWriteArrayList<>();
        /** How often it let go of several partitions at once, and kept none. */
        final AtomicInteger fullPauses = new AtomicInteger();

        private final double recordsPerSecond;
        private volatile boolean running = true;

        Reader(double recordsPerSecond, Map<String, String> settings) {
            this.recordsPerSecond = recordsPerSecond;
            this.settings = settings;
        }

        @Override
        public void run() {
            Map<String, Object> properties = new HashMap<>(settings);
            properties.putAll(
                    Map.of("bootstrap.servers", broker.address(), "group.id", id, "auto.offset.reset", "earliest"));
            try (var kafka =
                    new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
                kafka.subscribe(topics, this);
                while (running) {
                    int count = kafka.poll(Duration.ofMillis(200)).count();
                    long due = System.nanoTime() + (long) (1e9 * count / recordsPerSecond);
                    while (running && System.nanoTime() < due) {
                        LockSupport.parkNanos(due - System.nanoTime());
                    }
                }
            } catch (RuntimeException e) {
                deaths.add(e);
            }
        }

        private void finish() {
            running = false;
            LockSupport.unpark(this);
            await().atMost(Duration.ofMinutes(1)).until(() -> !isAlive());
        }

        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            held.addAll(partitions);
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            held.removeAll(partitions);
            if (running && partitions.size() > 1 && held.isEmpty()) {
                fullPauses.incrementAndGet();
            }
        }
    }
}
