package dev.allot.cluster.steer;

import dev.allot.api.contract.Assignor;
import dev.allot.cluster.kafka.AdminBrokers;
import dev.allot.cluster.kafka.Snapshot;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;

/**
 * What the settings of all brokers mean for steering. Any broker may become a group's coordinator.
 *
 * @param ofAny why no group may be steered
 * @param ofClassic why none may be converted
 * @param offsetsRetention in milliseconds, or 0 if it is not known
 */
record BrokerSetup(Optional<String> ofAny, Optional<String> ofClassic, long offsetsRetention) {
    /** If Allot may not read the settings, a KIP-848 group passes, since it already runs our assignor. */
    static BrokerSetup read(Admin admin) throws ExecutionException, InterruptedException {
        List<ConfigResource> brokers = admin.describeCluster().nodes().get().stream()
                .map(node -> new ConfigResource(ConfigResource.Type.BROKER, node.idString()))
                .toList();
        try {
            return of(admin.describeConfigs(brokers).all().get());
        } catch (ExecutionException e) {
            if (e.getCause() instanceof AuthorizationException) {
                return new BrokerSetup(
                        Optional.empty(),
                        Optional.of("To convert a classic group, Allot's user needs DescribeConfigs on the cluster."),
                        0);
            }
            throw e;
        }
    }

    static BrokerSetup of(Map<ConfigResource, Config> brokers) {
        return new BrokerSetup(
                without(
                                brokers,
                                "group.consumer.assignors",
                                value -> value.contains(Assignor.ALLOT_WEIGHTED.brokerClass()))
                        .map(id -> Obstacles.NO_PLUG_IN + " Broker %s lacks it.".formatted(id)),
                without(brokers, "group.consumer.migration.policy", "bidirectional"::equalsIgnoreCase)
                        .map(
                                "The group.consumer.migration.policy of broker %s is not bidirectional, so a classic group could not be converted and back."
                                        ::formatted),
                brokers.values().stream()
                        .mapToLong(config ->
                                60_000 * Long.parseLong(AdminBrokers.value(config, "offsets.retention.minutes", "0")))
                        .min()
                        .orElse(0));
    }

    private static Optional<String> without(
            Map<ConfigResource, Config> brokers, String setting, Predicate<String> isRight) {
        return brokers.entrySet().stream()
                .filter(broker -> !isRight.test(AdminBrokers.value(broker.getValue(), setting, "")))
                .map(broker -> broker.getKey().name())
                .min(Comparator.naturalOrder());
    }

    Optional<String> obstacleFor(Snapshot.Shape group) {
        return ofAny.or(() -> ofClassic.filter(why -> group.protocol() != GroupType.CONSUMER));
    }
}
