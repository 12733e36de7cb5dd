package dev.allot.imports;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Reads one group from a cluster. It only describes and lists. */
final class LiveGroup {
    private final Clusters.Connection cluster;
    private final Admin admin;
    private final String groupId;
    private final GroupDraft draft;

    /** Those that exist and have a leader to ask for their end. */
    private final Set<TopicPartition> online = new HashSet<>();

    LiveGroup(Clusters.Connection cluster, String groupId, Allowance allowance) {
        this.cluster = cluster;
        this.admin = cluster.admin();
        this.groupId = groupId;
        draft = new GroupDraft(groupId, allowance);
    }

    ImportedGroup read() throws ExecutionException, InterruptedException, TimeoutException {
        ConsumerGroupDescription group = requireNonNull(
                cluster.await(admin.describeConsumerGroups(List.of(groupId)).all())
                        .get(groupId));
        if (group.groupState() == GroupState.DEAD) {
            throw Clusters.noSuchGroup();
        }
        Map<TopicPartition, OffsetAndMetadata> committed =
                cluster.await(admin.listConsumerGroupOffsets(groupId).partitionsToOffsetAndMetadata());

        Set<String> existing = readTopics(Stream.concat(
                        committed.keySet().stream(),
                        group.members().stream().flatMap(member -> member.assignment().topicPartitions().stream()))
                .map(TopicPartition::topic)
                .collect(Collectors.toSet()));
        for (MemberDescription member : group.members()) {
            draft.addMember(
                    member.consumerId(),
                    member.groupInstanceId().orElse(null),
                    member.rackId().orElse(null));
            member.assignment().topicPartitions().stream()
                    .filter(held -> existing.contains(held.topic()))
                    .forEach(held -> draft.topic(held.topic()).own(held.partition(), member.consumerId()));
        }
        draft.markAllMembersSeen();
        readLag(committed);
        if (group.groupState() != GroupState.STABLE && group.groupState() != GroupState.EMPTY) {
            draft.markRebalancing();
        }
        return draft.build();
    }

    /** Returns those that still exist. */
    private Set<String> readTopics(Set<String> names)
            throws ExecutionException, InterruptedException, TimeoutException {
        Set<String> existing = new HashSet<>();
        for (KafkaFuture<TopicDescription> future :
                admin.describeTopics(names).topicNameValues().values()) {
            try {
                TopicDescription topic = cluster.await(future);
                addTopic(topic);
                existing.add(topic.name());
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                    throw e;
                }
            }
        }
        return existing;
    }

    private void addTopic(TopicDescription description) {
        TopicDraft topic = draft.topic(description.name());
        topic.setExactSize(description.partitions().size());
        List<List<@Nullable String>> racks = new ArrayList<>();
        for (TopicPartitionInfo partition : description.partitions()) {
            // The client gives null for a broker that is down.
            racks.add(partition.replicas().stream()
                    .<@Nullable String>map(replica -> replica == null ? null : replica.rack())
                    .toList());
            Node leader = partition.leader();
            if (leader != null && !leader.isEmpty()) {
                online.add(new TopicPartition(description.name(), partition.partition()));
            }
        }
        if (racks.stream().flatMap(List::stream).anyMatch(Objects::nonNull)) {
            topic.setReplicaRacks(racks);
        }
    }

    private void readLag(Map<TopicPartition, OffsetAndMetadata> committed)
            throws ExecutionException, InterruptedException, TimeoutException {
        Map<TopicPartition, OffsetSpec> wanted = online.stream()
                .filter(partition -> committed.get(partition) != null)
                .collect(Collectors.toMap(partition -> partition, partition -> OffsetSpec.latest()));
        cluster.await(admin.listOffsets(wanted).all())
                .forEach((partition, end) -> draft.topic(partition.topic())
                        .lag(
                                partition.partition(),
                                end.offset()
                                        - requireNonNull(committed.get(partition))
                                                .offset()));
        draft.markLagSeen();
    }
}
