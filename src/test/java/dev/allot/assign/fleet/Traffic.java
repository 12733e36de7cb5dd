package dev.allot.assign.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.plugin.Broker;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Writes to a topic at steady rates. Each record's value is the seconds that it should take to handle. */
public final class Traffic implements AutoCloseable {
    private final KafkaProducer<String, String> producer;
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    private final long[] sent;

    @SuppressWarnings("FutureReturnValueIgnored") // Callers compare what was read with what was sent.
    public Traffic(Broker broker, String topic, double[] rates, double[] costs) {

        sent = new long[rates.length];
        producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", broker.address(), "linger.ms", 50),
                new StringSerializer(),
                new StringSerializer());
        long began = System.nanoTime();
        clock.scheduleWithFixedDelay(
                () -> {
                    for (int partition = 0; partition < rates.length; partition++) {
                        for (;
                                sent[partition] < rates[partition] * (System.nanoTime() - began) / 1e9;
                                sent[partition]++) {
                            producer.send(new ProducerRecord<>(topic, partition, null, "" + costs[partition]));
                        }
                    }
                },
                0,
                100,
                TimeUnit.MILLISECONDS);
    }

    /** Returns how many records it has written. */
    public long stop() throws InterruptedException {
        clock.shutdown();
        assertThat(clock.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        producer.flush();
        return Arrays.stream(sent).sum();
    }

    @Override
    public void close() {
        clock.shutdownNow();
        producer.close(Duration.ZERO);
    }
}
