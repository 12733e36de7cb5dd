package dev.allot.cluster.kafka;

import dev.allot.cluster.kafka.Snapshot.LiveTopic;
import dev.allot.diagnose.imports.MemberIndex;
import dev.allot.traffic.offsets.Offsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.jspecify.annotations.Nullable;

/** The topics of one reading, which all its groups share. */
final class Logs {
    final long millis;

    /** Those that could not be described, though they may exist. */
    final Map<String, Throwable> failed;

    private final Map<String, TopicOffsets> byName = new HashMap<>();

    /** The arrays are as in a {@link Snapshot}. */
    record TopicOffsets(LiveTopic topic, long[] ends, long[] undecided, long[] starts) {}

    Logs(
            long millis,
            Collection<TopicDescription> topics,
            Map<String, Throwable> failed,
            Offsets ends,
            Offsets lastStable,
            Offsets starts) {
        this.millis = millis;
        this.failed = failed;
        for (TopicDescription description : topics) {
            LiveTopic topic = topic(description);
            long[] end = inOrder(topic, ends);
            long[] stable = inOrder(topic, lastStable);
            long[] undecided = new long[end.length];
            Arrays.setAll(undecided, at -> stable[at] < 0 ? 0 : Math.max(0, end[at] - stable[at]));
            byName.put(topic.name(), new TopicOffsets(topic, end, undecided, inOrder(topic, starts)));
        }
    }

    /** Null for a topic that has been deleted. */
    @Nullable
    TopicOffsets of(String topic) {
        return byName.get(topic);
    }

    private static long[] inOrder(LiveTopic topic, Offsets offsets) {
        return topic.partitions().stream()
                .map(offsets.found()::get)
                .mapToLong(info -> info == null ? -1 : info.offset())
                .toArray();
    }

    private static LiveTopic topic(TopicDescription description) {
        List<TopicPartition> partitions = new ArrayList<>();
        List<List<@Nullable String>> racks = new ArrayList<>();
        for (TopicPartitionInfo partition : description.partitions()) {
            partitions.add(new TopicPartition(description.name(), partitions.size()));
            // The client gives null for a broker that is down.
            racks.add(partition.replicas().stream()
                    .<@Nullable String>map(replica -> replica == null ? null : MemberIndex.fitOrNull(replica.rack()))
                    .toList());
        }
        boolean hasRacks = racks.stream().flatMap(List::stream).anyMatch(Objects::nonNull);
        return new LiveTopic(description.name(), description.topicId(), partitions, hasRacks ? racks : null);
    }
}
