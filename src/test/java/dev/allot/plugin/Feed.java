package dev.allot.plugin;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A topic on a real broker, into which records arrive at random, at a given rate for each partition. */
public final class Feed implements AutoCloseable {
    private static final long TICK_NANOS = 250_000_000;

    public final String topic;
    final AtomicLongArray written;

    private final Thread thread;
    private volatile double[] rates;
    private volatile Duration clockError = Duration.ZERO;
    private volatile boolean running = true;

    /** The rates are records a second. */
    public Feed(Broker broker, String topic, double[] rates) throws ExecutionException, InterruptedException {
        this.topic = topic;
        this.rates = rates;
        written = new AtomicLongArray(rates.length);
        broker.admin
                .createTopics(List.of(new NewTopic(topic, rates.length, broker.replication)))
                .all()
                .get();
        thread = new Thread(() -> produce(broker.address()));
        thread.start();
    }

    public double[] rates() {
        return rates;
    }

    public void setRates(double[] rates) {
        this.rates = rates;
    }

    /** The logs' ends now. */
    public long[] mark() {
        return IntStream.range(0, written.length()).mapToLong(written::get).toArray();
    }

    void setClockError(Duration error) {
        clockError = error;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback has the result.
    private void produce(String address) {
        Random random = new Random(topic.hashCode());
        Map<String, Object> settings =
                Map.of("bootstrap.servers", address, "linger.ms", 20, "max.in.flight.requests.per.connection", 1);
        try (var kafka = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            for (long due = System.nanoTime(); running; due += TICK_NANOS) {
                LockSupport.parkNanos(due - System.nanoTime());
                for (int partition = 0; partition < rates.length; partition++) {
                    double expected = rates[partition] * TICK_NANOS / 1e9;
                    for (double at = random.nextExponential(); at < expected; at += random.nextExponential()) {
                        long timestamp = System.currentTimeMillis() + clockError.toMillis();
                        kafka.send(
                                new ProducerRecord<>(topic, partition, timestamp, null, new byte[8]), (to, failure) -> {
                                    if (failure == null) {
                                        written.set(to.partition(), to.offset() + 1);
                                    }
                                });
                    }
                }
            }
        }
    }

    /** Everything is written when it returns. */
    @Override
    public void close() {
        running = false;
        await().atMost(Duration.ofMinutes(2)).until(() -> !thread.isAlive());
    }
}
