package dev.allot.plugin;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Configurable;

/** Runs the assignor that the property {@code inner} names, on a thread that is interrupted at that very moment. */
public final class InterruptedAssignor implements ConsumerPartitionAssignor, Configurable {
    private ConsumerPartitionAssignor inner;

    @Override
    public void configure(Map<String, ?> properties) {
        inner = ConsumerPartitionAssignor.getAssignorInstances(
                        List.of((String) properties.get("inner")), Map.copyOf(properties))
                .get(0);
    }

    @Override
    public GroupAssignment assign(Cluster cluster, GroupSubscription subscriptions) {
        Thread.currentThread().interrupt();
        return inner.assign(cluster, subscriptions);
    }

    @Override
    public String name() {
        return inner.name();
    }
}
