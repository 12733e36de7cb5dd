package dev.allot.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Real consumers of a {@link Feed} that sleep for as long as their records cost. It knows the true rates, costs and
 * speeds, so it can tell each member's load without measuring.
 */
public final class BusyGroup implements AutoCloseable {
    private final Broker broker;
    private final String id;
    private final Feed feed;
    private final List<Worker> workers = new CopyOnWriteArrayList<>();
    private final AtomicReferenceArray<Worker> owners;
    private final AtomicReferenceArray<Worker> lastOwners;
    private final AtomicLongArray done;
    private final AtomicInteger moves = new AtomicInteger();
    private final AtomicInteger duplicates = new AtomicInteger();
    private final AtomicInteger expulsions = new AtomicInteger();
    private final List<String> wrongs = new CopyOnWriteArrayList<>();
    private volatile double[] costs;

    /** The costs are seconds a record at speed 1, by partition. */
    public BusyGroup(Broker broker, String id, Feed feed, double[] costs) {
        this.broker = broker;
        this.id = id;
        this.feed = feed;
        this.costs = costs;
        owners = new AtomicReferenceArray<>(costs.length);
        lastOwners = new AtomicReferenceArray<>(costs.length);
        done = new AtomicLongArray(costs.length);
    }

    /** What a member does around the work on each batch, such as a transaction or a commit. */
    interface Habit {
        void around(Consumer<byte[], byte[]> consumer, ConsumerRecords<byte[], byte[]> records, Runnable work);
    }

    public void join(double speed, Map<String, Object> more, UnaryOperator<Consumer<byte[], byte[]>> wrap) {
        join(speed, more, wrap, (consumer, records, work) -> work.run());
    }

    void join(double speed, Map<String, Object> more, UnaryOperator<Consumer<byte[], byte[]>> wrap, Habit habit) {
        Map<String, Object> settings = new HashMap<>(Map.of(
                "bootstrap.servers",
                broker.address(),
                "group.id",
                id,
                "client.id",
                id + "-" + workers.size(),
                "auto.offset.reset",
                "earliest",
                "max.poll.records",
                100,
                "key.deserializer",
                ByteArrayDeserializer.class,
                "value.deserializer",
                ByteArrayDeserializer.class));
        settings.putAll(more);
        Worker worker = new Worker(speed, wrap.apply(new KafkaConsumer<>(settings)), habit);
        workers.add(worker);
        worker.start();
    }

    public void stopOldest() {
        Worker oldest = workers.get(0);
        oldest.running = false;
        await().atMost(Duration.ofMinutes(2)).until(() -> !oldest.isAlive());
        workers.remove(oldest);
    }

    private IntStream partitionsOf(Worker worker) {
        return IntStream.range(0, costs.length).filter(partition -> owners.get(partition) == worker);
    }

    /** By member, in the order of joining. */
    public List<Long> counts() {
        return workers.stream().map(worker -> partitionsOf(worker).count()).toList();
    }

    /** The share of its time that the busiest member needs to keep up. Infinite while a partition has no reader. */
    public double peak() {
        return partitionsOf(null).findAny().isPresent()
                ? Double.POSITIVE_INFINITY
                : workers.stream()
                        .mapToDouble(worker -> partitionsOf(worker)
                                        .mapToDouble(partition -> feed.rates()[partition] * costs[partition])
                                        .sum()
                                / worker.speed)
                        .max()
                        .orElseThrow();
    }

    /** Records that are written and not yet done. */
    public long lag() {
        return Arrays.stream(behind(feed.mark())).sum();
    }

    /** By partition: how many records are not done of those before a {@link Feed#mark}. */
    private long[] behind(long[] mark) {
        return IntStream.range(0, mark.length)
                .mapToLong(partition -> Math.max(0, mark[partition] - done.get(partition)))
                .toArray();
    }

    /** The same in microseconds of work at speed 1. */
    public long[] workBehind(long[] mark) {
        long[] behind = behind(mark);
        Arrays.setAll(behind, partition -> Math.round(behind[partition] * costs[partition] * 1e6));
        return behind;
    }

    /** By member: the partitions that it holds, or held last. */
    public List<int[]> holdings() {
        return workers.stream()
                .map(worker -> IntStream.range(0, costs.length)
                        .filter(partition -> lastOwners.get(partition) == worker)
                        .toArray())
                .toList();
    }

    /** The records that were lost, and the partitions that had two readers. */
    public List<String> wrongs() {
        return wrongs;
    }

    public int moves() {
        return moves.get();
    }

    public int duplicates() {
        return duplicates.get();
    }

    int expulsions() {
        return expulsions.get();
    }

    public void awaitCounts(Integer... counts) {
        await().atMost(Duration.ofMinutes(2))
                .untilAsserted(() -> assertThat(counts()).map(Long::intValue).containsExactlyInAnyOrder(counts));
    }

    public int generation() {
        return workers.stream().mapToInt(worker -> worker.generation).max().orElse(0);
    }

    /** Stops the feed, and reads the rest at no cost. */
    public void assertEveryRecordReadByOneOwnerAtATime() {
        feed.close();
        costs = new double[costs.length];
        await().atMost(Duration.ofMinutes(2)).until(() -> lag() == 0 || !wrongs.isEmpty());
        assertThat(wrongs).isEmpty();
    }

    @Override
    public void close() {
        workers.forEach(worker -> worker.running = false);
        await().atMost(Duration.ofMinutes(2)).until(() -> workers.stream().noneMatch(Thread::isAlive));
    }

    private final class Worker extends Thread implements ConsumerRebalanceListener {
        final double speed;
        final Consumer<byte[], byte[]> consumer;
        final Habit habit;
        volatile boolean running = true;
        volatile int generation;

        Worker(double speed, Consumer<byte[], byte[]> consumer, Habit habit) {
            this.speed = speed;
            this.habit = habit;
            this.consumer = consumer;
        }

        @Override
        public void run() {
            try (consumer) {
                consumer.subscribe(List.of(feed.topic), this);
                while (running) {
                    try {
                        ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofMillis(500));
                        habit.around(consumer, records, () -> work(records));
                    } catch (InterruptException carryOn) {
                        Thread.interrupted();
                    }
                }
            } catch (RuntimeException e) {
                wrongs.add("A consumer of %s failed: %s".formatted(id, e));
            }
        }

        private void work(Iterable<ConsumerRecord<byte[], byte[]>> records) {
            long until = System.nanoTime();
            for (ConsumerRecord<?, ?> record : records) {
                until += (long) (1e9 * costs[record.partition()] / speed);
            }
            while (running && System.nanoTime() < until) {
                LockSupport.parkNanos(Math.min(500_000_000, until - System.nanoTime()));
            }
            for (ConsumerRecord<?, ?> record : records) {
                if (owners.get(record.partition()) != this) {
                    wrongs.add("%s: %d was read by a member that does not hold it".formatted(id, record.partition()));
                }
                long next = done.getAndAccumulate(record.partition(), record.offset() + 1, Math::max);
                duplicates.addAndGet(record.offset() < next ? 1 : 0);
                if (record.offset() > next) {
                    wrongs.add("%s: %d lost records before %d".formatted(id, record.partition(), record.offset()));
                }
            }
        }

        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            generation = consumer.groupMetadata().generationId();
            for (TopicPartition partition : partitions) {
                if (owners.getAndSet(partition.partition(), this) != null) {
                    wrongs.add("%s: %s had two readers".formatted(id, partition));
                }
                Worker last = lastOwners.getAndSet(partition.partition(), this);
                moves.addAndGet(last == null || last == this ? 0 : 1);
            }
        }

        @Override
        public void onPartitionsLost(Collection<TopicPartition> partitions) {
            expulsions.incrementAndGet();
            onPartitionsRevoked(partitions);
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            partitions.forEach(partition -> owners.compareAndSet(partition.partition(), this, null));
        }
    }
}
