package dev.allot.plugin;

import dev.allot.core.group.Assignment;
import dev.allot.core.strategy.WeightedStrategy;
import dev.allot.plugin.config.Settings;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.TopicPartition;

/** For a consumer's {@code partition.assignment.strategy}: Allot's weighted, by each partition's recent traffic. */
public final class WeightedConsumerAssignor extends ConsumerAssignor {
    private Leader leader = new Leader((cluster, topics) -> Map.of(), Settings.DEFAULT.window());

    public WeightedConsumerAssignor() {
        super("allot-weighted", new WeightedStrategy());
    }

    @Override
    public void configure(Map<String, ?> properties) {
        super.configure(properties);
        if (properties.containsKey("bootstrap.servers")) {
            learnFrom(new TrafficProbe(properties, settings().window()));
        }
    }

    void learnFrom(Traffic traffic) {
        leader = new Leader(traffic, settings().window());
    }

    @Override
    public ByteBuffer subscriptionUserData(Set<String> topics) {
        Optional<Balancer> balancer = Balancer.polling();
        return userData(
                settings().capacity(),
                balancer.filter(Balancer::hasAsked).isPresent(),
                balancer.map(wrapped -> wrapped.joining(settings().window(), lastAssignment()))
                        .orElse(UserData.NO_COSTS));
    }

    @Override
    public void onAssignment(Assignment assignment, ConsumerGroupMetadata metadata) {
        List<TopicPartition> before = lastAssignment();
        super.onAssignment(assignment, metadata);
        Balancer.polling().ifPresent(balancer -> balancer.assigned(isCooperative(), !before.equals(lastAssignment())));
    }

    @Override
    Plan plan(ConsumerGroup consumers, Cluster cluster) {
        return leader.plan(consumers, cluster);
    }
}
