package dev.allot.cluster.kafka;

import static java.util.Objects.requireNonNull;

import dev.allot.cluster.kafka.Brokers.LogOffsets;
import dev.allot.cluster.kafka.Brokers.Position;
import dev.allot.cluster.kafka.Snapshot.LiveTopic;
import dev.allot.diagnose.imports.MemberIndex;
import dev.allot.traffic.offsets.Answers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** The topics of one reading, which all its groups share. */
final class Logs {
    /** When the ends were read. */
    long millis;

    /** The topics that could not be described, though they may exist. */
    final Map<String, Throwable> failed = new HashMap<>();

    private final Set<String> asked = new HashSet<>();
    private final Map<String, Log> byName = new HashMap<>();

    /** The arrays are as in a {@link Snapshot}. */
    record Log(LiveTopic topic, long[] ends, long[] undecided, long[] starts) {
        Stream<TopicPartition> whereEnd(LongPredicate test) {
            return topic.partitions().stream().filter(partition -> test.test(ends[partition.partition()]));
        }
    }

    /** Null for a topic that has been deleted. */
    @Nullable
    Log of(String topic) {
        return byName.get(topic);
    }

    void describe(List<DescribedGroup> groups, Brokers brokers, Duration limit) throws InterruptedException {
        List<String> names = groups.stream()
                .flatMap(group -> group.topics.stream())
                .filter(asked::add)
                .toList();
        Answers.within(limit, brokers.topics(names, limit), failed::put)
                .forEach((name, description) -> byName.put(name, unread(description)));
        failed.values().removeIf(UnknownTopicOrPartitionException.class::isInstance);
    }

    void read(Collection<DescribedGroup> groups, Brokers brokers, Duration limit)
            throws ExecutionException, InterruptedException {
        // For a partition without a leader, Kafka's client would retry until the deadline.
        List<TopicPartition> led = partitions(groups.stream(), end -> end != Snapshot.NO_LEADER);
        LogOffsets ends = brokers.offsets(led, Position.END, limit);
        millis = ends.millis();
        led.forEach(partition -> log(partition).ends[partition.partition()] = ends.of(partition));

        // The other two offsets matter only where somebody reads, or has something left to read.
        List<TopicPartition> used = partitions(groups.stream().filter(DescribedGroup::isBusy), end -> end >= 0);
        LogOffsets lastStable = brokers.offsets(used, Position.LAST_STABLE, limit.dividedBy(2));
        LogOffsets starts = brokers.offsets(used, Position.START, limit.dividedBy(2));
        for (TopicPartition partition : used) {
            long stable = lastStable.of(partition);
            log(partition).undecided[partition.partition()] = stable < 0 ? 0 : Math.max(0, ends.of(partition) - stable);
            log(partition).starts[partition.partition()] = starts.of(partition);
        }
    }

    private Log log(TopicPartition partition) {
        return requireNonNull(byName.get(partition.topic()));
    }

    private List<TopicPartition> partitions(Stream<DescribedGroup> groups, LongPredicate byEnd) {
        return groups.flatMap(group -> group.topics.stream())
                .distinct()
                .map(byName::get)
                .filter(Objects::nonNull)
                .flatMap(log -> log.whereEnd(byEnd))
                .toList();
    }

    private static Log unread(TopicDescription description) {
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
        long[] starts = new long[partitions.size()];
        Arrays.fill(starts, Snapshot.UNKNOWN);
        return new Log(
                new LiveTopic(description.name(), description.topicId(), partitions, hasRacks ? racks : null),
                description.partitions().stream()
                        .mapToLong(
                                info -> info.leader() == null || info.leader().isEmpty()
                                        ? Snapshot.NO_LEADER
                                        : Snapshot.UNKNOWN)
                        .toArray(),
                new long[partitions.size()],
                starts);
    }
}
