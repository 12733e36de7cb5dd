package dev.allot.cluster.steer;

import static java.util.Objects.requireNonNull;

import dev.allot.api.contract.Assignor;
import dev.allot.cluster.kafka.AdminBrokers;
import dev.allot.cluster.kafka.KafkaCluster;
import dev.allot.cluster.kafka.Snapshot;
import dev.allot.traffic.load.SteeringNote;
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
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** The coordinators of a real cluster. */
final class KafkaCoordinator implements Coordinator {
    private static final int WAIT_MILLIS = 3000;

    private final KafkaCluster cluster;
    private final Duration lease;
    private final Set<SteeringMember> steeringMembers = ConcurrentHashMap.newKeySet();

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
            return ofTopic.isPresent() ? ofTopic : ofBroker(admin, group);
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

    /**
     * Checks the settings of the group's coordinator. If Allot may not read them, a KIP-848 group passes, since it
     * already runs our assignor. A classic group passes only if the broker is known to convert it both ways (KIP-848's
     * {@code group.consumer.migration.policy}).
     */
    private static Optional<String> ofBroker(Admin admin, Snapshot.Shape group)
            throws ExecutionException, InterruptedException {
        boolean converts = group.protocol() != GroupType.CONSUMER;
        ConfigResource broker = new ConfigResource(ConfigResource.Type.BROKER, Integer.toString(group.coordinator()));
        try {
            Config config = requireNonNull(
                    admin.describeConfigs(List.of(broker)).all().get().get(broker));
            if (!AdminBrokers.value(config, "group.consumer.assignors", "")
                    .contains(Assignor.ALLOT_WEIGHTED.brokerClass())) {
                return Optional.of(Obstacles.NO_PLUG_IN);
            }
            return converts
                            && !AdminBrokers.value(config, "group.consumer.migration.policy", "")
                                    .equalsIgnoreCase("bidirectional")
                    ? Optional.of(
                            "The broker's group.consumer.migration.policy is not bidirectional, so a classic group could not be converted and back.")
                    : Optional.empty();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof AuthorizationException) {
                return Optional.of("To convert a classic group, Allot's user needs DescribeConfigs on the cluster.")
                        .filter(why -> converts);
            }
            throw e;
        }
    }

    @Override
    public Visit visit(String groupId, SteeringNote note, @Nullable Visit replaced) {
        SteeringMember steeringMember = new SteeringMember(cluster, groupId, note, lease, replaced);
        steeringMember.setDaemon(true);
        steeringMembers.removeIf(SteeringMember::hasEnded);
        steeringMember.start();
        steeringMembers.add(steeringMember);
        return steeringMember;
    }

    /** Waits a little for the steering members to leave, so that their groups need not wait for a session to end. */
    @Override
    public void close() {
        steeringMembers.forEach(SteeringMember::leave);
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
