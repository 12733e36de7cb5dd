package dev.allot.testing;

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
public final class RealConsumers implements AutoCloseable {
    public final String id;
    public final List<Reader> all = new ArrayList<>();
    public final List<RuntimeException> deaths = new CopyOnWriteArrayList<>();

    /** Whether its readers call assign() for all partitions, and so join no group. */
    public boolean assigns;

    private final Broker broker;
    private final List<String> topics;

    public RealConsumers(Broker broker, String id, List<String> topics) {
        this.broker = broker;
        this.id = id;
        this.topics = topics;
    }

    public int partitionCount() throws ExecutionException, InterruptedException {
        return broker.admin.describeTopics(topics).allTopicNames().get().values().stream()
                .mapToInt(topic -> topic.partitions().size())
                .sum();
    }

    public void start(double recordsPerSecond, Map<String, String> settings) {
        all.add(new Reader(recordsPerSecond, settings));
        all.get(all.size() - 1).start();
    }

    /** Stops the oldest, and starts it again with these settings on top of its own. */
    public void restartOldest(Map<String, String> changes) {
        Reader old = all.remove(0);
        old.finish();
        Map<String, String> settings = new HashMap<>(old.settings);
        settings.putAll(changes);
        start(old.recordsPerSecond, settings);
    }

    public void stopOldest() {
        all.remove(0).finish();
    }

    public void stopNewest() {
        all.remove(all.size() - 1).finish();
    }

    @Override
    public void close() {
        all.forEach(reader -> reader.running = false);
        all.forEach(Reader::finish);
    }

    public final class Reader extends Thread implements ConsumerRebalanceListener {
        public final Map<String, String> settings;
        public final List<TopicPartition> held = new CopyOnWriteArrayList<>();
        /** How often it let go of several partitions at once, and kept none. */
        public final AtomicInteger fullPauses = new AtomicInteger();

        public volatile double recordsPerSecond;

        /** The number of a partition that it does not read, as if one record failed again and again. */
        public volatile int stuckOn = -1;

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
                if (assigns) {
                    kafka.assign(topics.stream()
                            .flatMap(topic -> kafka.partitionsFor(topic).stream())
                            .map(info -> new TopicPartition(info.topic(), info.partition()))
                            .toList());
                } else {
                    kafka.subscribe(topics, this);
                }
                while (running) {
                    kafka.resume(kafka.paused());
                    kafka.pause(kafka.assignment().stream()
                            .filter(partition -> partition.partition() == stuckOn)
                            .toList());
                    work(kafka.poll(Duration.ofMillis(200)).count());
                }
            } catch (RuntimeException e) {
                deaths.add(e);
            }
        }

        /** In slices, so that a change of speed takes hold within a batch. */
        private void work(double records) {
            while (running && records > 0) {
                long began = System.nanoTime();
                double speed = recordsPerSecond;
                LockSupport.parkNanos((long) (1e9 * Math.min(0.5, records / speed)));
                records -= speed * (System.nanoTime() - began) / 1e9;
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
