package dev.allot.plugin;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Ownership;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import dev.allot.core.report.Load;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;

/**
 * What one rebalance does, in the figures that the log and the MBean show.
 *
 * @param peakBefore the busiest member's load as a multiple of the mean, had nothing been taken from it
 * @param peak the same afterwards
 * @param firstMoves up to {@link #MOST_NAMED} of the moves
 */
record RebalanceOutcome(
        int members,
        int partitions,
        int moved,
        int crossRack,
        double peakBefore,
        double peak,
        List<LoggedMove> firstMoves) {
    static final int MOST_NAMED = 20;

    record LoggedMove(String topic, int number, String from, String to) {}

    static RebalanceOutcome of(Group group, Assignment assignment, IntFunction<String> topicName) {
        return of(
                group,
                assignment,
                topicName,
                (topic, partition) -> partition - group.topics().first(topic));
    }

    /** @param numberOf from a topic and a partition of the group to the number that the log gives it */
    static RebalanceOutcome of(
            Group group, Assignment assignment, IntFunction<String> topicName, IntBinaryOperator numberOf) {
        Topics topics = group.topics();
        double[] before = new double[group.memberCount()];
        double[] after = new double[before.length];
        List<LoggedMove> moves = new ArrayList<>();
        int moved = 0;
        int crossRack = 0;
        for (int topic = 0; topic < topics.count(); topic++) {
            moved += addLoads(group, assignment, topic, before, after);
            crossRack += group.racks().matter() ? crossRack(group, assignment, topic) : 0;
            for (int partition = topics.first(topic); moves.size() < Math.min(moved, MOST_NAMED); partition++) {
                int member = assignment.memberOf(partition);
                int owner = group.ownership().owner(partition);
                if (owner >= 0 && owner != member) {
                    moves.add(new LoggedMove(
                            topicName.apply(topic),
                            numberOf.applyAsInt(topic, partition),
                            group.members().get(owner).id(),
                            group.members().get(member).id()));
                }
            }
        }
        return new RebalanceOutcome(
                before.length,
                topics.partitionCount(),
                moved,
                crossRack,
                peak(group, before),
                peak(group, after),
                moves);
    }

    /** Returns how many of the topic's partitions move. */
    private static int addLoads(Group group, Assignment assignment, int index, double[] before, double[] after) {
        Topic topic = group.topics().get(index);
        Ownership ownership = group.ownership();
        int moved = 0;
        for (int number = 0, first = group.topics().first(index); number < topic.partitions(); number++) {
            int member = assignment.memberOf(first + number);
            int owner = ownership.owner(first + number);
            after[member] += topic.weight(number);
            before[owner >= 0 ? owner : member] += topic.weight(number);
            moved += owner != member && owner >= 0 ? 1 : 0;
        }
        return moved;
    }

    private static int crossRack(Group group, Assignment assignment, int topic) {
        int crossRack = 0;
        for (int partition = group.topics().first(topic);
                partition < group.topics().end(topic);
                partition++) {
            crossRack += group.racks().isCrossRack(partition, assignment.memberOf(partition)) ? 1 : 0;
        }
        return crossRack;
    }

    private static double peak(Group group, double[] weights) {
        double weight = 0;
        double capacity = 0;
        for (int member = 0; member < weights.length; member++) {
            weight += weights[member];
            capacity += group.members().get(member).capacity();
        }
        return weight == 0 ? 1 : Load.highest(group, weights) * capacity / weight;
    }
}
