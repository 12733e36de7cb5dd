package dev.allot.cluster.watch;

import static org.awaitility.Awaitility.await;

import dev.allot.plugin.Broker;
import dev.allot.plugin.Feed;
import dev.allot.testing.RealConsumers;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.DoubleStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A group on a real broker that can be given a trouble, and cured of it. Three members read six partitions, with time to spare. */
public final class LiveCase implements AutoCloseable {
    private static final double RATE = 50;
    private static final double SPEED = 250;

    /** Each names its finding. */
    public enum Trouble {
        STUCK("stuck-partition"),
        SLOW("slow-member"),
        HUNG("slow-member"),
        HOT_KEYS("uneven-load"),
        GIANT("heavy-partition"),
        TOO_FEW("falling-behind"),
        STOPPED("no-members"),
        NOT_COMMITTING("not-committing"),
        OPEN_TRANSACTION("open-transaction"),
        RESTARTING("rebalancing");

        public final String code;

        Trouble(String code) {
            this.code = code;
        }

        public String groupId() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public final String id;
    public final Feed feed;
    public final RealConsumers readers;

    private final Broker broker;
    private final Map<String, String> settings;
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    private KafkaProducer<byte[], byte[]> transactional;
    private Future<?> restarts;

    /** Its topic has its name. */
    public LiveCase(Broker broker, String id, Map<String, String> more) throws Exception {
        this.broker = broker;
        this.id = id;
        settings = new HashMap<>(more);
        settings.put("isolation.level", "read_committed");
        feed = new Feed(broker, id, even(RATE));
        readers = new RealConsumers(broker, id, List.of(id));
        resize(3);
    }

    private static double[] even(double rate) {
        return DoubleStream.generate(() -> rate).limit(6).toArray();
    }

    public void multiplyTraffic(double factor) {
        feed.setRates(even(factor * RATE));
    }

    public void resize(int members) {
        while (readers.all.size() < members) {
            readers.start(SPEED, settings);
        }
        while (readers.all.size() > members) {
            readers.stopNewest();
        }
    }

    /** The step is the time between restarts, where the trouble has any. */
    public void begin(Trouble trouble, Duration step) throws Exception {
        await().atMost(Duration.ofMinutes(2))
                .until(() -> readers.all.stream().allMatch(reader -> reader.held.size() == 2));
        RealConsumers.Reader victim = readers.all.get(0);
        double[] rates = even(RATE);
        switch (trouble) {
            case STUCK -> victim.stuckOn = victim.held.get(0).partition();
            case SLOW -> victim.recordsPerSecond = RATE * 0.8;
            case HUNG -> victim.recordsPerSecond = 0;
            case HOT_KEYS -> victim.held.forEach(partition -> rates[partition.partition()] = 0.72 * SPEED);
            case GIANT -> rates[victim.held.get(0).partition()] = 2 * SPEED;
            case TOO_FEW -> Arrays.fill(rates, 0.75 * SPEED);
            case STOPPED -> resize(0);
            case NOT_COMMITTING -> {
                resize(0);
                broker.admin.deleteConsumerGroups(List.of(id)).all().get();
                settings.put("enable.auto.commit", "false");
                resize(3);
            }
            case OPEN_TRANSACTION -> {
                transactional = producer(broker, Map.of("transactional.id", id, "transaction.timeout.ms", 900_000));
                transactional.initTransactions();
                transactional.beginTransaction();
                transactional
                        .send(new ProducerRecord<>(id, 0, null, new byte[8]))
                        .get();
            }
            case RESTARTING ->
                restarts = clock.scheduleWithFixedDelay(
                        () -> {
                            readers.restartOldest(Map.of());
                            readers.all.forEach(reader -> reader.recordsPerSecond = RATE);
                        },
                        0,
                        step.toMillis(),
                        TimeUnit.MILLISECONDS);
        }
        feed.setRates(rates);
    }

    public void cure() throws Exception {
        if (restarts != null) {
            restarts.cancel(false);
            clock.submit(() -> {}).get();
        }
        if (transactional != null) {
            transactional.abortTransaction();
            transactional.close();
        }
        if (settings.remove("enable.auto.commit") != null) {
            resize(0);
        }
        multiplyTraffic(1);
        resize(3);
        for (RealConsumers.Reader reader : readers.all) {
            reader.stuckOn = -1;
            reader.recordsPerSecond = 2 * SPEED;
        }
    }

    public static KafkaProducer<byte[], byte[]> producer(Broker broker, Map<String, Object> more) {
        Map<String, Object> settings = new HashMap<>(more);
        settings.putAll(Map.of("bootstrap.servers", broker.address(), "max.in.flight.requests.per.connection", 1));
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** The age of the oldest record that is not committed, from the records themselves. */
    public double trueLagSeconds() throws Exception {
        Map<TopicPartition, OffsetAndMetadata> committed = broker.admin
                .listConsumerGroupOffsets(id)
                .partitionsToOffsetAndMetadata()
                .get();
        long now = System.currentTimeMillis();
        long oldest = now;
        try (var kafka = new KafkaConsumer<>(
                Map.<String, Object>of(
                        "bootstrap.servers", broker.address(), "max.poll.records", 1, "fetch.max.wait.ms", 10),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer())) {
            for (var commit : committed.entrySet()) {
                kafka.assign(List.of(commit.getKey()));
                kafka.seek(commit.getKey(), commit.getValue().offset());
                for (var record : kafka.poll(Duration.ofSeconds(30))) {
                    oldest = Math.min(oldest, record.timestamp());
                }
            }
        }
        return (now - oldest) / 1e3;
    }

    @Override
    public void close() {
        clock.shutdownNow();
        readers.close();
        feed.close();
    }
}
