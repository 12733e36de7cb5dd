package dev.allot.cluster.steer;

import dev.allot.api.contract.Assignor;
import dev.allot.cluster.kafka.KafkaCluster;
import dev.allot.traffic.load.SteeringNote;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.UnsupportedAssignorException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A member that brings a note to the broker's assignor. Under KIP-848 its joining and its leaving each make the broker
 * compute a new target. It subscribes to a topic that does not exist, so it gets no partition, and it never commits.
 */
final class SteeringMember extends Thread implements Coordinator.Visit {
    static final String TOPIC = "__allot_steering";

    private static final Logger LOG = LoggerFactory.getLogger(SteeringMember.class);

    private final Map<String, Object> properties;
    private final Duration lease;
    private Coordinator.@Nullable Visit replaced;

    private volatile long leaveAt;
    private volatile boolean hasJoined;
    private volatile boolean isDismissed;
    private volatile boolean keepsConverted;
    private volatile @Nullable String refusal;

    SteeringMember(
            KafkaCluster cluster, String groupId, String rack, Duration lease, Coordinator.@Nullable Visit replaced) {
        super("allot-steering-" + cluster.name());
        this.lease = lease;
        this.replaced = replaced;
        leaveAt = System.nanoTime() + lease.toNanos();
        properties = cluster.properties();
        // The cluster's properties may come from a consumer's file. Its instance id would clash with that consumer's
        // (KIP-345), and Kafka's ConsumerConfig refuses the classic protocol's settings under KIP-848.
        Stream.of(
                        "group.instance.id",
                        "partition.assignment.strategy",
                        "session.timeout.ms",
                        "heartbeat.interval.ms",
                        "interceptor.classes")
                .forEach(properties::remove);
        properties.putAll(Map.of(
                "group.id",
                groupId,
                "group.protocol",
                "consumer",
                "group.remote.assignor",
                Assignor.ALLOT_WEIGHTED.label,
                "client.id",
                SteeringNote.CLIENT_ID,
                "client.rack",
                rack,
                "allow.auto.create.topics",
                false,
                "enable.auto.commit",
                false,
                "enable.metrics.push",
                false,
                "auto.offset.reset",
                "none",
                "metric.reporters",
                ""));
    }

    @Override
    public void run() {
        try {
            var kafka = new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
            try {
                kafka.subscribe(List.of(TOPIC));
                while (!isDismissed
                        && System.nanoTime() - leaveAt < 0
                        && kafka.assignment().isEmpty()) {
                    kafka.poll(Duration.ofMillis(250));
                    if (kafka.groupMetadata().generationId() > 0) {
                        hasJoined = true;
                        dismissReplaced();
                    }
                }
            } finally {
                // Allot is stopping. A close would leave the group, even with REMAIN_IN_GROUP, so the session just
                // ends.
                if (!(isDismissed && keepsConverted)) {
                    kafka.close(CloseOptions.timeout(Duration.ofSeconds(3)));
                }
            }
        } catch (RuntimeException failure) {

            refusal = explain(failure);
        } finally {
            dismissReplaced();
        }
    }

    private void dismissReplaced() {
        if (replaced != null) {
            replaced.leave();
            replaced = null;
        }
    }

    /** Kafka's messages can quote properties, so none is passed on. */
    private static @Nullable String explain(Throwable failure) {
        Predicate<Class<?>> causedBy = type -> KafkaCluster.causes(failure).anyMatch(type::isInstance);
        if (causedBy.test(UnsupportedAssignorException.class)) {
            return Obstacles.NO_PLUG_IN;
        } else if (causedBy.test(AuthorizationException.class)) {
            return Obstacles.NO_ACCESS;
        } else if (causedBy.test(GroupIdNotFoundException.class)) {
            // This is how GroupMetadataManager.validateOnlineUpgrade refuses, though the group exists.
            return "The broker refuses to convert this classic group. It does so if the assignment carries user data, as that of librdkafka's cooperative-sticky can, or if group.consumer.migration.policy forbids it.";
        } else if (causedBy.test(UnsupportedVersionException.class)) {
            return "The brokers do not support KIP-848. Steering needs Kafka 4.0 or later.";
        }
        LOG.warn(
                "Allot's member could not stay in a group: {}",
                failure.getClass().getName());
        return null;
    }

    @Override
    public void stay(boolean keepsConverted) {
        this.keepsConverted = keepsConverted;
        leaveAt = System.nanoTime() + lease.toNanos();
    }

    @Override
    public Optional<String> refusal() {
        return Optional.ofNullable(refusal);
    }

    @Override
    public boolean hasJoined() {
        return hasJoined;
    }

    @Override
    public boolean hasEnded() {
        return !isAlive();
    }

    @Override
    public void leave() {
        keepsConverted = false;
        handOver();
    }

    /** Stops without a word to the broker if the group needs a member. */
    void handOver() {
        isDismissed = true;
    }
}
