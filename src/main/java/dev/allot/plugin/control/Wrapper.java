package dev.allot.plugin.control;

import dev.allot.plugin.config.ConsumerSettings;
import dev.allot.plugin.config.Log;
import dev.allot.plugin.config.Settings;
import dev.allot.plugin.control.Balancer.MemberReport;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.management.JMException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidGroupIdException;
import org.jspecify.annotations.Nullable;

/**
 * Connects a wrapped consumer with its assignor. Kafka's {@code ConsumerCoordinator} keeps the assignor to itself, but
 * calls it from inside {@code poll}, so the assignor finds the wrapper in a thread-local. Only the assignor sees the
 * consumer's settings, so the {@link Balancer} is made at its first call. No fault in the balancer ever reaches Kafka
 * or the application.
 */
public final class Wrapper {
    private static final ThreadLocal<@Nullable Wrapper> POLLING = new ThreadLocal<>();

    private final Consumer<?, ?> consumer;
    private final Environment environment;
    private final ConsumerStatus status = new ConsumerStatus();
    private final Set<String> warned = new HashSet<>();
    private @Nullable Balancer balancer;
    private boolean listening;
    private boolean polling;

    /** The wrapper of another consumer, if this one is being polled from that one's listener. */
    private @Nullable Wrapper outer;

    Wrapper(Consumer<?, ?> consumer, Environment environment) {
        this.consumer = consumer;
        this.environment = environment;
        try {
            status.register(groupId(), clientId());
        } catch (JMException | RuntimeException e) {
            failed(e);
        }
    }

    private String groupId() {
        try {
            return consumer.groupMetadata().groupId();
        } catch (InvalidGroupIdException none) {
            return "";
        }
    }

    private String clientId() {
        return consumer.metrics().keySet().stream()
                .flatMap(metric -> Optional.ofNullable(metric.tags().get("client-id")).stream())
                .findFirst()
                .orElse("");
    }

    /** The wrapper of the consumer that this thread is polling, if any. */
    public static Optional<Wrapper> polling() {
        return Optional.ofNullable(POLLING.get());
    }

    void pollBegins() {
        outer = POLLING.get();
        POLLING.set(this);
        polling = true;
        tell(Balancer::pollBegins);
    }

    /** The records are null if it threw. */
    void pollEnds(@Nullable ConsumerRecords<?, ?> records) {
        POLLING.set(outer);
        outer = null;
        polling = false;
        if (balancer != null) {
            tell(known -> known.pollEnds(records));
        } else if (records != null && !records.isEmpty()) {
            warnOnce("SelfBalancing cannot act, and only passes calls through. It needs subscribe(), "
                    + "group.protocol=classic, and WeightedConsumerAssignor in partition.assignment.strategy.");
        }
    }

    boolean isPolling() {
        return polling;
    }

    void subscribed() {
        listening = true;
    }

    /** The member is joining. Its costs are reported only if the assignor has a use for what is measured. */
    public MemberReport joining(
            Settings settings,
            ConsumerSettings kafka,
            Set<String> topics,
            List<TopicPartition> held,
            boolean measured) {
        try {
            if (balancer == null) {
                balancer = new Balancer(consumer, settings, kafka, status, environment, listening);
            }
            return balancer.joining(topics, held, measured);
        } catch (RuntimeException | LinkageError e) {
            failed(e);
            return MemberReport.NONE;
        }
    }

    /** The member has led a rebalance, after which {@code allot.max.moves} may have left more moves for later. */
    public void led(int moves, double peak, boolean more) {
        tell(known -> known.led(moves, peak, more));
    }

    /** The group has rebalanced, and under one of our assignors. */
    public void assigned(
            ConsumerGroupMetadata metadata, List<TopicPartition> held, boolean cooperative, boolean byLoad) {
        if (!cooperative) {
            warnOnce("SelfBalancing asks for no rebalance while partition.assignment.strategy lists an assignor that "
                    + "may be eager, since each would stop the whole group.");
        }
        tell(known -> known.assigned(metadata, held, cooperative, byLoad));
    }

    void tell(java.util.function.Consumer<Balancer> event) {
        try {
            if (balancer != null) {
                event.accept(balancer);
            }
        } catch (RuntimeException | LinkageError e) {
            failed(e);
        }
    }

    void close() {
        tell(Balancer::close);
        try {
            status.unregister();
        } catch (JMException | RuntimeException e) {
            failed(e);
        }
    }

    private void failed(Throwable e) {
        warnOnce("SelfBalancing met a fault, which does not affect the records: " + Log.kinds(e));
    }

    private void warnOnce(String message) {
        if (warned.add(message)) {
            Log.LOGGER.warn(message);
        }
    }
}
