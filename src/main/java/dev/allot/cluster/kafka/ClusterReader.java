package dev.allot.cluster.kafka;

import static java.util.Objects.requireNonNull;

import dev.allot.diagnose.imports.Reading;
import dev.allot.traffic.offsets.Answers;
import dev.allot.traffic.offsets.Offsets;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsResult;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.clients.admin.ListGroupsResult;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * Reads any number of groups in a few batched calls. It only describes and lists. Each call may take half of the time
 * that is left, and what has not come by then is left out, so that one hung broker does not spoil the rest.
 */
public final class ClusterReader implements AutoCloseable {
    private static final long ORIGIN = System.currentTimeMillis() - System.nanoTime() / 1_000_000;

    /** Each group that was asked for is in one of the two. */
    public record Groups(Map<String, Snapshot> read, Map<String, Throwable> failed) {}

    private final Admin admin;
    private final Duration timeout;

    ClusterReader(Admin admin, Duration timeout) {
        this.admin = admin;
        this.timeout = timeout;
    }

    /** Milliseconds since the epoch, by a clock that is never set back or forward. */
    public static long now() {
        return ORIGIN + System.nanoTime() / 1_000_000;
    }

    /** Those of a broker that does not answer are left out. */
    public Collection<GroupListing> consumerGroups() throws ExecutionException, InterruptedException {
        return list(ListGroupsOptions.forConsumerGroups());
    }

    Collection<GroupListing> list(ListGroupsOptions which) throws ExecutionException, InterruptedException {
        ListGroupsResult result = admin.listGroups(which.timeoutMs((int) timeout.toMillis()));
        Collection<Throwable> errors = result.errors().get();
        Collection<GroupListing> groups = result.valid().get();
        if (groups.isEmpty() && !errors.isEmpty()) {
            throw new ExecutionException(errors.iterator().next());
        }
        return groups;
    }

    /** Those that are known to have no members need not be described. */
    public Groups read(Collection<String> groupIds, Set<String> empty) throws ExecutionException, InterruptedException {
        long end = now() + timeout.toMillis();
        Map<String, Throwable> failed = new HashMap<>();
        Duration limit = groupIds.size() == 1 ? timeout : halfUntil(end);
        long answered = now() + limit.toMillis();
        var descriptions = admin.describeConsumerGroups(
                        groupIds.stream().filter(id -> !empty.contains(id)).toList(),
                        new DescribeConsumerGroupsOptions().timeoutMs((int) limit.toMillis()))
                .describedGroups();
        var offsets = committed(groupIds, limit);
        Map<String, ConsumerGroupDescription> described = Answers.within(limit, descriptions, failed::put);
        Map<String, Map<TopicPartition, OffsetAndMetadata>> committed =
                Answers.within(Duration.ofMillis(answered - now()), offsets, failed::putIfAbsent);

        List<DescribedGroup> groups = groupIds.stream()
                .filter(id -> !failed.containsKey(id))
                .map(id -> new DescribedGroup(id, described.get(id), requireNonNull(committed.get(id))))
                .toList();
        Logs logs = logs(groups, end);
        Map<String, Snapshot> read = new HashMap<>();
        for (DescribedGroup group : groups) {
            group.failure(logs)
                    .ifPresentOrElse(
                            failure -> failed.put(group.id, failure), () -> read.put(group.id, group.snapshot(logs)));
        }
        return new Groups(read, failed);
    }

    private Map<String, KafkaFuture<Map<TopicPartition, OffsetAndMetadata>>> committed(
            Collection<String> groupIds, Duration limit) {
        Map<String, ListConsumerGroupOffsetsSpec> all = new HashMap<>();
        groupIds.forEach(id -> all.put(id, new ListConsumerGroupOffsetsSpec()));
        ListConsumerGroupOffsetsResult result = admin.listConsumerGroupOffsets(
                all, new ListConsumerGroupOffsetsOptions().timeoutMs((int) limit.toMillis()));
        return groupIds.stream().collect(Collectors.toMap(id -> id, result::partitionsToOffsetAndMetadata));
    }

    private Logs logs(List<DescribedGroup> groups, long end) throws ExecutionException, InterruptedException {
        Set<String> names = new HashSet<>();
        groups.forEach(group -> names.addAll(group.topics));
        Map<String, Throwable> failed = new HashMap<>();
        Duration limit = halfUntil(end);
        Collection<TopicDescription> topics = Answers.within(
                        limit,
                        admin.describeTopics(names, new DescribeTopicsOptions().timeoutMs((int) limit.toMillis()))
                                .topicNameValues(),
                        failed::put)
                .values();
        failed.values().removeIf(UnknownTopicOrPartitionException.class::isInstance);
        Offsets ends = Offsets.read(admin, Offsets.online(topics), OffsetSpec.latest(), halfUntil(end));

        // The other two offsets matter only where somebody reads, or has something left to read.
        Set<String> inUse = new HashSet<>();
        groups.stream().filter(group -> group.isBusy(ends)).forEach(group -> inUse.addAll(group.topics));
        List<TopicPartition> used = ends.found().keySet().stream()
                .filter(partition -> inUse.contains(partition.topic()))
                .toList();
        return new Logs(
                ORIGIN + ends.nanos() / 1_000_000,
                topics,
                failed,
                ends,
                Offsets.read(admin, used, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED, halfUntil(end)),
                Offsets.read(admin, used, OffsetSpec.earliest(), halfUntil(end)));
    }

    private static Duration halfUntil(long end) {
        return Duration.ofMillis(Math.max(1, (end - now()) / 2));
    }

    /** A quick look at one group, without its owners. */
    Map<TopicPartition, Reading.Mark> marks(String groupId, Set<TopicPartition> partitions)
            throws ExecutionException, InterruptedException {
        long end = now() + timeout.toMillis();
        Map<TopicPartition, OffsetAndMetadata> committed = requireNonNull(
                Answers.within(timeout, committed(List.of(groupId), timeout)).get(groupId));
        Map<TopicPartition, Reading.Mark> marks = new HashMap<>();
        Offsets.read(admin, partitions, OffsetSpec.latest(), halfUntil(end))
                .found()
                .forEach((partition, last) -> marks.put(
                        partition,
                        Reading.Mark.of(
                                Reading.NOBODY, DescribedGroup.offset(committed.get(partition)), last.offset(), -1)));
        return marks;
    }

    /** The first record of each partition whose timestamp is at least the given one. What fails is left out. */
    public Map<TopicPartition, ListOffsetsResultInfo> firstFrom(Map<TopicPartition, Long> timestamps)
            throws InterruptedException {
        Map<TopicPartition, OffsetSpec> asked = new HashMap<>();
        timestamps.forEach((partition, millis) -> asked.put(partition, OffsetSpec.forTimestamp(millis)));
        try {
            return Offsets.read(admin, asked, IsolationLevel.READ_UNCOMMITTED, timeout.dividedBy(4))
                    .found();
        } catch (ExecutionException noneCame) {
            return Map.of();
        }
    }

    /** In milliseconds, for those of the topics that delete by age and whose settings may be read. */
    public Map<String, Long> retentions(Collection<String> topics) throws InterruptedException {
        Duration limit = timeout.dividedBy(4);
        var configs = admin.describeConfigs(
                        topics.stream()
                                .map(topic -> new ConfigResource(ConfigResource.Type.TOPIC, topic))
                                .toList(),
                        new DescribeConfigsOptions().timeoutMs((int) limit.toMillis()))
                .values();
        Map<String, Long> retentions = new HashMap<>();
        Answers.within(limit, configs, (topic, failure) -> {}).forEach((topic, config) -> {
            long millis = Long.parseLong(value(config, TopicConfig.RETENTION_MS_CONFIG, "-1"));
            if (millis > 0
                    && value(config, TopicConfig.CLEANUP_POLICY_CONFIG, "delete")
                            .contains("delete")) {
                retentions.put(topic.name(), millis);
            }
        });
        return retentions;
    }

    public static String value(Config config, String name, String otherwise) {
        return Optional.ofNullable(config.get(name)).map(ConfigEntry::value).orElse(otherwise);
    }

    @Override
    public void close() {
        admin.close(Duration.ofMillis(1));
    }
}
