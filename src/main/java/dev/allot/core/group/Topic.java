package dev.allot.core.group;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A topic that the group may read.
 *
 * @param name Unique among the topics.
 * @param partitions How many partitions it has: 1 or more.
 * @param replicaRacks For each partition, the racks that hold its replicas. A null or empty rack, or an empty list,
 *     means unknown.
 * @param weights For each partition, how much work it is: lag, bytes a second or CPU. Each is 0 or more.
 */
public record Topic(
        String name, int partitions, @Nullable List<List<@Nullable String>> replicaRacks, double @Nullable [] weights) {

    public Topic(String name, int partitions) {
        this(name, partitions, null, null);
    }

    public double weight(int number) {
        return weights == null ? 1 : weights[number];
    }
}
