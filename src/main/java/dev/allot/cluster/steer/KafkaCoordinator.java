package dev.allot.cluster.steer;

import static java.util.Objects.requireNonNull;

import dev.allot.cluster.kafka.KafkaCluster;
import dev.allot.cluster.kafka.Snapshot;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** The coordinators of a real cluster. */
final class KafkaCoordinator implements Coordinator {
    private static final int WAIT_MILLIS = 3000;
    private static final int SETUP_MILLIS = 10_000;

    private final KafkaCluster cluster;
    private final Duration lease;
    private final Set<SteeringMember> steeringMembers = ConcurrentHashMap.newKeySet();
    private @Nullable BrokerSetup brokers;
    private long brokersReadAt;

    /** A steering member leaves if it hears nothing for as long as the lease. */
    KafkaCoordinator(KafkaCluster cluster, Duration lease) {
        this.cluster = cluster;
        this.lease = lease;
    }

    @Override
    public Optional<String> obstacle(String groupId, Snapshot.Shape group) {
        Map<String, Object> properties = cluster.properties();
        properties.putAll(Map.of("default.api.timeout.ms", WAIT_MILLIS, "request.timeout.ms", WAIT_MILLIS));
        try (Admin admin = Admin.create(properties)) {
            Set<AclOperation> allowed = requireNonNull(admin.describeConsumerGroups(
                                    List.of(groupId),
                                    new DescribeConsumerGroupsOptions().includeAuthorizedOperations(true))
                            .all()
                            .get()
                            .get(groupId))
                    .authorizedOperations();
            if (allowed != null && !allowed.contains(AclOperation.READ)) {
                return Optional.of(Obstacles.NO_ACCESS);
            }
            Optional<String> ofTopic = ofTopic(admin);
            return ofTopic.isPresent() ? ofTopic : brokers(admin).obstacleFor(group);
        } catch (ExecutionException | KafkaException failure) {
            return Optional.of(cluster.explain(failure));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    private static Optional<String> ofTopic(Admin admin) throws ExecutionException, InterruptedException {
        try {
            admin.describeTopics(List.of(SteeringMember.TOPIC)).allTopicNames().get();
            return Optional.of("The topic %s exists, so Allot's member would get its partitions. Delete it."
                    .formatted(SteeringMember.TOPIC));
        } catch (ExecutionException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException) {
                return Optional.empty();
            } else if (e.getCause() instanceof AuthorizationException) {
                return Optional.of(Obstacles.NO_ACCESS);
            }
            throw e;
        }
    }

    /** Many groups ask at about the same time, so an answer serves for a little while. */
    private BrokerSetup brokers(Admin admin) throws ExecutionException, InterruptedException {
        if (brokers == null || cluster.now() - brokersReadAt > SETUP_MILLIS) {
            brokers = BrokerSetup.read(admin);
            brokersReadAt = cluster.now();
        }
        return brokers;
    }

    @Override
    public long offsetsRetention() {
        return brokers == null ? 0 : brokers.offsetsRetention();
    }

    @Override
    public Visit visit(String groupId, String rack, @Nullable Visit replaced) {
        SteeringMember steeringMember = new SteeringMember(cluster, groupId, rack, lease, replaced);
        steeringMember.setDaemon(true);
        steeringMembers.removeIf(SteeringMember::hasEnded);
        steeringMember.start();
        steeringMembers.add(steeringMember);
        return steeringMember;
    }

    /** Waits a little for the steering members to leave, so that their groups need not wait for a session to end. */
    @Override
    public void close() {
        steeringMembers.forEach(SteeringMember::handOver);
        long end = System.nanoTime() + 2L * WAIT_MILLIS * 1_000_000;
        try {
            for (SteeringMember steeringMember : steeringMembers) {
                TimeUnit.NANOSECONDS.timedJoin(steeringMember, end - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
