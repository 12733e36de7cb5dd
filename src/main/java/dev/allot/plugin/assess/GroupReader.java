package dev.allot.plugin.assess;

import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/** A member's view of its own group from outside, which takes no rebalance. Whatever cannot be read is left out. */
public interface GroupReader {
    /**
     * The whole group at one moment.
     *
     * @param holdings by member id; empty while the group is rebalancing
     * @param ends the ends of the logs that the members hold
     */
    record GroupSnapshot(
            Map<String, Set<TopicPartition>> holdings,
            Map<TopicPartition, Long> committed,
            Map<TopicPartition, Long> ends) {}

    Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions) throws Exception;

    GroupSnapshot survey() throws Exception;

    /** Gives up its connections until it is next asked. */
    default void rest() {}

    /** Ends it for good. It may be called from any thread. */
    default void close() {}
}
