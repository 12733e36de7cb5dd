package dev.allot.cluster.kafka;

import dev.allot.traffic.offsets.Answers;
import dev.allot.traffic.offsets.Offsets;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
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

/** A real cluster, through Kafka's Admin client. */
public final class AdminBrokers implements Brokers {
    private static final long ORIGIN = System.currentTimeMillis() - System.nanoTime() / 1_000_000;

    private final Admin admin;

    AdminBrokers(Admin admin) {
        this.admin = admin;
    }

    /** The time of {@link #now()}, for those who have no client. */
    public static long clock() {
        return ORIGIN + System.nanoTime() / 1_000_000;
    }

    @Override
    public long now() {
        return clock();
    }

    @Override
    public Collection<GroupListing> list(ListGroupsOptions which, Duration limit)
            throws ExecutionException, InterruptedException {
        ListGroupsResult result = admin.listGroups(which.timeoutMs(millis(limit)));
        Collection<Throwable> errors = result.errors().get();
        Collection<GroupListing> groups = result.valid().get();
        if (groups.isEmpty() && !errors.isEmpty()) {
            throw new ExecutionException(errors.iterator().next());
        }
        return groups;
    }

    @Override
    public Map<String, KafkaFuture<ConsumerGroupDescription>> describe(Collection<String> groupIds, Duration limit) {
        return admin.describeConsumerGroups(groupIds, new DescribeConsumerGroupsOptions().timeoutMs(millis(limit)))
                .describedGroups();
    }

    @Override
    public Map<String, KafkaFuture<Map<TopicPartition, OffsetAndMetadata>>> committed(
            Collection<String> groupIds, Duration limit) {
        ListConsumerGroupOffsetsResult result = admin.listConsumerGroupOffsets(
                groupIds.stream().collect(Collectors.toMap(id -> id, id -> new ListConsumerGroupOffsetsSpec())),
                new ListConsumerGroupOffsetsOptions().timeoutMs(millis(limit)));
        return groupIds.stream().collect(Collectors.toMap(id -> id, result::partitionsToOffsetAndMetadata));
    }

    @Override
    public Map<String, KafkaFuture<TopicDescription>> topics(Collection<String> names, Duration limit) {
        return admin.describeTopics(names, new DescribeTopicsOptions().timeoutMs(millis(limit)))
                .topicNameValues();
    }

    @Override
    public LogOffsets offsets(Collection<TopicPartition> partitions, Position which, Duration limit)
            throws ExecutionException, InterruptedException {
        Offsets offsets = Offsets.read(
                admin,
                partitions,
                which == Position.START ? OffsetSpec.earliest() : OffsetSpec.latest(),
                which == Position.LAST_STABLE ? IsolationLevel.READ_COMMITTED : IsolationLevel.READ_UNCOMMITTED,
                limit);
        return new LogOffsets(ORIGIN + offsets.nanos() / 1_000_000, offsets.found());
    }

    @Override
    public Map<TopicPartition, ListOffsetsResultInfo> firstFrom(Map<TopicPartition, Long> timestamps, Duration limit)
            throws InterruptedException {
        Map<TopicPartition, OffsetSpec> asked = new HashMap<>();
        timestamps.forEach((partition, millis) -> asked.put(partition, OffsetSpec.forTimestamp(millis)));
        try {
            return Offsets.read(admin, asked, IsolationLevel.READ_UNCOMMITTED, limit)
                    .found();
        } catch (ExecutionException noneCame) {
            return Map.of();
        }
    }

    @Override
    public Map<String, Long> retentions(Collection<String> topics, Duration limit) throws InterruptedException {
        var configs = admin.describeConfigs(
                        topics.stream()
                                .map(topic -> new ConfigResource(ConfigResource.Type.TOPIC, topic))
                                .toList(),
                        new DescribeConfigsOptions().timeoutMs(millis(limit)))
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

    private static int millis(Duration limit) {
        return (int) limit.toMillis();
    }

    @Override
    public void close() {
        admin.close(Duration.ofMillis(1));
    }
}
