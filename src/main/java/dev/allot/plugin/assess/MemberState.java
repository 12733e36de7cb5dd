package dev.allot.plugin.assess;

import dev.allot.plugin.meter.Workload;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/**
 * What a member knows of itself between two batches.
 *
 * @param topics those that it subscribes to
 * @param offsetsRead by partition held, since the generation began
 * @param setAside the partitions that the application has paused, while it reads others
 * @param byLoad whether the group's assignor balances load
 * @param stepDue whether it leads the group, and {@code allot.max.moves} has left moves that are due now
 */
public record MemberState(
        long nanos,
        String memberId,
        Set<String> topics,
        List<TopicPartition> held,
        double[] offsetsRead,
        Set<TopicPartition> setAside,
        Workload workload,
        boolean byLoad,
        boolean stepDue) {}
