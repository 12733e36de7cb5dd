package dev.allot.plugin.control;

import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.Metric;
import org.jspecify.annotations.Nullable;

/**
 * How much of a poll was work. Deserializers and interceptors run inside it, and may compute or block. Whatever is not
 * spent waiting for the network is work, and the consumer counts that wait itself (KIP-773).
 */
final class PollTimer {
    private final @Nullable Metric networkWait;
    private long began;
    private long waitedBefore;
    private boolean discarded = true;

    PollTimer(Consumer<?, ?> consumer) {
        networkWait = consumer.metrics().values().stream()
                .filter(metric -> metric.metricName().name().equals("io-wait-time-ns-total")
                        && metric.metricName().group().equals("consumer-metrics"))
                .findFirst()
                .orElse(null);
    }

    void pollBegins(long now) {
        began = now;
        waitedBefore = waited();
        discarded = networkWait == null;
    }

    /** Counts none of this poll as work, since it has spent time on a rebalance. */
    void discard() {
        discarded = true;
    }

    long nanosWorked(long now) {
        return discarded ? 0 : Math.max(0, now - began - (waited() - waitedBefore));
    }

    private long waited() {
        return networkWait != null && networkWait.metricValue() instanceof Number nanos ? nanos.longValue() : 0;
    }
}
