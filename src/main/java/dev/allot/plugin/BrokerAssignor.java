package dev.allot.plugin;

import dev.allot.core.group.Group;
import dev.allot.core.strategy.Strategy;
import dev.allot.plugin.config.Log;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.ConsumerGroupPartitionAssignor;
import org.apache.kafka.coordinator.group.api.assignor.GroupAssignment;
import org.apache.kafka.coordinator.group.api.assignor.GroupSpec;
import org.apache.kafka.coordinator.group.api.assignor.SubscribedTopicDescriber;

/** A strategy under the protocol of KIP-848. It gives the target, and the broker hands the partitions over. */
abstract class BrokerAssignor implements ConsumerGroupPartitionAssignor {
    private final String name;
    private final Strategy strategy;

    BrokerAssignor(String name, Strategy strategy) {
        this.name = name;
        this.strategy = strategy;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public GroupAssignment assign(GroupSpec spec, SubscribedTopicDescriber describer) {
        long start = System.nanoTime();
        BrokerGroup members = new BrokerGroup(spec, describer);
        LastTarget last = new LastTarget(spec, members.group(), members.topicIds());
        Group group = members.group().with(last.ownership());
        Plan plan = Plan.withoutFail(
                group, () -> Plan.of(prepare(group, members.topicIds().all()), strategy));
        GroupAssignment target = last.changedTo(plan.assignment());
        if (Log.LOGGER.isInfoEnabled()) {
            List<Uuid> ids = members.topicIds().all();
            Outcome outcome = Outcome.of(
                    plan.group(), plan.assignment(), topic -> ids.get(topic).toString());
            RebalanceLog.write(name, outcome, 0, RebalanceLog.GROUP_CHANGED, start);
        }
        return target;
    }

    /** Adds what the broker does not tell. */
    Group prepare(Group group, List<Uuid> topicIds) {
        return group;
    }
}
