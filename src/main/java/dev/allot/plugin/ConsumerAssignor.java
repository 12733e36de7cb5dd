package dev.allot.plugin;

import dev.allot.core.group.Assignment;
import dev.allot.core.strategy.Strategy;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.common.Cluster;

/** A strategy under the classic group protocol. Each consumer has its own instance, and the leader's assigns. */
abstract class ConsumerAssignor implements ConsumerPartitionAssignor {
    private final String name;
    private final Strategy strategy;
    private volatile LastAssignment last = LastAssignment.NONE;

    ConsumerAssignor(String name, Strategy strategy) {
        this.name = name;
        this.strategy = strategy;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public List<RebalanceProtocol> supportedProtocols() {
        return List.of(RebalanceProtocol.COOPERATIVE, RebalanceProtocol.EAGER);
    }

    @Override
    public void onAssignment(Assignment assignment, ConsumerGroupMetadata metadata) {
        last = new LastAssignment(metadata.generationId(), List.copyOf(assignment.partitions()));
    }

    @Override
    public ByteBuffer subscriptionUserData(Set<String> topics) {
        return last.encode();
    }

    @Override
    public GroupAssignment assign(Cluster cluster, GroupSubscription subscriptions) {
        Map<String, Assignment> assignments = new HashMap<>();
        new ConsumerGroup(cluster, subscriptions.groupSubscription())
                .assign(strategy)
                .forEach((id, partitions) -> assignments.put(id, new Assignment(partitions)));
        return new GroupAssignment(assignments);
    }
}
