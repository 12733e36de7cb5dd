package dev.allot.plugin;

import dev.allot.core.group.Group;
import dev.allot.core.strategy.Strategy;
import dev.allot.plugin.config.Log;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.ConsumerGroupPartitionAssignor;
import org.apache.kafka.coordinator.group.api.assignor.GroupAssignment;
import org.apache.kafka.coordinator.group.api.assignor.GroupSpec;
import org.apache.kafka.coordinator.group.api.assignor.SubscribedTopicDescriber;

/**
 * A strategy under the protocol of KIP-848. It returns the target assignment, and the broker hands the partitions over.
 */
abstract class BrokerAssignor implements ConsumerGroupPartitionAssignor {
    /** The outcome is worked out only if it is to be logged. */
    record BrokerAnswer(GroupAssignment target, Supplier<RebalanceOutcome> outcome) {}

    private final String name;
    private final Strategy strategy;

    BrokerAssignor(String name, Strategy strategy) {
        this.name = name;
        this.strategy = strategy;
        WarmUp.once(name, strategy);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public GroupAssignment assign(GroupSpec spec, SubscribedTopicDescriber describer) {
        long start = System.nanoTime();
        BrokerAnswer answer = answer(spec, describer);
        if (Log.LOGGER.isInfoEnabled()) {
            RebalanceLog.write(name, answer.outcome().get(), 0, cause(spec), start);
        }
        return answer.target();
    }

    /** Why the group is rebalancing. It completes the log's words "The rebalance began because". */
    String cause(GroupSpec spec) {
        return RebalanceLog.GROUP_CHANGED;
    }

    final BrokerAnswer answer(GroupSpec spec, SubscribedTopicDescriber describer) {
        BrokerGroup members = new BrokerGroup(spec, describer);
        List<Uuid> ids = members.topicIds().all();
        boolean countsSuffice =
                !members.group().racks().matter() && !strategy.uses().contains(Strategy.Input.WEIGHTS);
        LastTarget last = new LastTarget(spec, members, countsSuffice);
        Group group = members.group().with(last.ownership());
        Plan plan = Plan.withoutFail(group, () -> plan(spec, group, ids));
        return new BrokerAnswer(
                last.changedTo(plan.assignment()),
                () -> RebalanceOutcome.of(
                        plan.group(), plan.assignment(), topic -> ids.get(topic).toString(), last::numberOf));
    }

    /** Unless the strategy uses weights, the partitions may be {@link PlaceholderPartitions}. */
    Plan plan(GroupSpec spec, Group group, List<Uuid> topicIds) {
        return Plan.of(group, strategy);
    }
}
