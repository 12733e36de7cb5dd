package dev.allot.plugin;

import dev.allot.core.group.Group;
import org.apache.kafka.common.Cluster;

/** How a classic group's leader decides where the partitions go. */
interface Planner {
    /** The group is the consumers', under the options that hold for this rebalance. */
    Plan plan(ConsumerGroup consumers, Group group);

    /** Whether the last plan should stand, if it still fits the group. The leader calls this once in each round. */
    default boolean hasNoCauseToPlan(ConsumerGroup consumers, Cluster cluster) {
        return false;
    }
}
