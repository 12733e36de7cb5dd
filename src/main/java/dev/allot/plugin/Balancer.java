package dev.allot.plugin;

import dev.allot.plugin.config.Log;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * One wrapped consumer's control loop. The time from one poll's end to the next one's beginning is the work that its
 * records took. Kafka calls the assignor from inside {@code poll}, on the same thread, and that is where the two meet.
 */
final class Balancer {
    private static final ThreadLocal<@Nullable Balancer> POLLING = new ThreadLocal<>();

    private final LongSupplier clock;
    private final Consumer<String> rebalance;
    private final Patience patience = new Patience();

    /** Null until the assignor has shown itself. */
    private @Nullable Meter meter;

    private boolean mayAsk;
    private boolean asked;
    private boolean warned;
    private long commitBegan;

    Balancer(LongSupplier clock, Consumer<String> rebalance) {
        this.clock = clock;
        this.rebalance = rebalance;
    }

    /** That of the wrapped consumer which this thread is polling. */
    static Optional<Balancer> polling() {
        return Optional.ofNullable(POLLING.get());
    }

    void pollBegins() {
        POLLING.set(this);
        try {
            double pressure = meter == null ? Double.NaN : meter.workEnds(clock.getAsLong());
            if (!Double.isNaN(pressure) && mayAsk && patience.isWorthAsking(pressure)) {
                asked = true;
                rebalance.accept("allot: this member is %.0f%% busy".formatted(100 * pressure));
            }
        } catch (RuntimeException e) {
            failed(e);
        }
    }

    /** The records are null if it threw. */
    void pollEnds(@Nullable ConsumerRecords<?, ?> records) {
        // Cheaper than removing the entry, and it holds on to nothing either.
        POLLING.set(null);
        if (records == null || records.isEmpty()) {
            return;
        }
        try {
            if (meter != null) {
                meter.workBegins(clock.getAsLong(), records);
            } else {
                warnOnce("SelfBalancing cannot act, and only passes calls through. It needs subscribe(), "
                        + "group.protocol=classic, and WeightedConsumerAssignor in partition.assignment.strategy.");
            }
        } catch (RuntimeException e) {
            failed(e);
        }
    }

    void commitBegins() {
        commitBegan = clock.getAsLong();
    }

    /** A commit takes as long for one record as for many, so an idle member that commits often would look busy. */
    void commitEnds() {
        if (meter != null) {
            meter.excuse(clock.getAsLong() - commitBegan);
        }
    }

    void setPaused(boolean paused) {
        if (meter != null) {
            meter.setPaused(clock.getAsLong(), paused);
        }
    }

    /** The consumer is joining. Tells what a record of each of its partitions takes here: see {@link UserData}. */
    double[] joining(Duration window, List<TopicPartition> held) {
        mayAsk = false;
        try {
            if (meter == null) {
                meter = new Meter(window, clock.getAsLong());
            }
            return meter.costs(clock.getAsLong(), held);
        } catch (RuntimeException e) {
            failed(e);
            return UserData.NO_COSTS;
        }
    }

    boolean hasAsked() {
        return asked;
    }

    /** The group has rebalanced, and under our assignor. */
    void assigned(boolean cooperative, boolean partitionsChanged) {
        if (!cooperative) {
            warnOnce("SelfBalancing asks for no rebalance while partition.assignment.strategy lists an assignor that "
                    + "may be eager, since each would stop the whole group.");
        }
        mayAsk = cooperative;
        asked = false;
        patience.rebalanced(partitionsChanged);
        if (meter != null) {
            meter.beginPeriod(clock.getAsLong());
        }
    }

    private void failed(RuntimeException e) {
        warnOnce("SelfBalancing met a fault, which does not affect the records: " + Log.kinds(e));
    }

    private void warnOnce(String message) {
        if (!warned) {
            warned = true;
            Log.LOGGER.warn(message);
        }
    }
}
