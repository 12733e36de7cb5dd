package dev.allot.imports;

import static java.util.Objects.requireNonNull;

import dev.allot.offsets.Offsets;
import dev.allot.refusal.Reason;
import dev.allot.refusal.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Reads one group from a cluster. It only describes and lists. */
final class LiveGroup {
    private final String groupId;
    private final GroupDraft draft;

    LiveGroup(String groupId, Allowance allowance) {
        this.groupId = groupId;
        draft = new GroupDraft(allowance);
        draft.hasAllMembers = true;
        draft.hasAllPartitions = true;
    }

    Reading read(KafkaCluster.Connection cluster) throws ExecutionException, InterruptedException, TimeoutException {
        ConsumerGroupDescription group = describe(cluster);
        Map<TopicPartition, OffsetAndMetadata> committed = committed(cluster);
        Reading reading = new Reading(0, true, true);
        Map<TopicPartition, Integer> owners = new HashMap<>();
        for (MemberDescription member : group.members()) {
            int number = draft.roster.add(new Consumer(
                    member.consumerId(),
                    member.host(),
                    member.clientId(),
                    member.groupInstanceId().orElse(null),
                    true,
                    member.rackId().orElse(null)));
            reading.members.add(number);
            member.assignment().topicPartitions().forEach(held -> owners.put(held, number));
        }

        Set<TopicPartition> online = readTopics(
                cluster,
                Stream.concat(committed.keySet().stream(), owners.keySet().stream())
                        .map(TopicPartition::topic)
                        .collect(Collectors.toSet()));
        Map<TopicPartition, Long> ends = cluster.offsets(online, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
        reading.lastStable.putAll(cluster.offsets(ends.keySet(), OffsetSpec.latest(), IsolationLevel.READ_COMMITTED));
        reading.logStarts.putAll(
                cluster.offsets(ends.keySet(), OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED));
        draft.topics().stream()
                .flatMap(TopicDraft::partitions)
                .filter(partition -> !ends.containsKey(partition))
                .forEach(reading.offline::add);
        draft.topics().stream()
                .flatMap(TopicDraft::partitions)
                .forEach(partition -> draft.mark(
                        reading,
                        partition,
                        mark(
                                owners.getOrDefault(partition, Reading.NOBODY),
                                committed.get(partition),
                                ends.get(partition))));
        noteSetup(group);
        return reading;
    }

    /** A quick look, without the owners. */
    Map<TopicPartition, Reading.Mark> offsets(KafkaCluster.Connection cluster, Set<TopicPartition> partitions)
            throws ExecutionException, InterruptedException, TimeoutException {
        Map<TopicPartition, OffsetAndMetadata> committed = committed(cluster);
        Map<TopicPartition, Reading.Mark> marks = new HashMap<>();
        cluster.offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED)
                .forEach((partition, end) -> marks.put(partition, mark(Reading.NOBODY, committed.get(partition), end)));
        return marks;
    }

    private Map<TopicPartition, OffsetAndMetadata> committed(KafkaCluster.Connection cluster)
            throws ExecutionException, InterruptedException, TimeoutException {
        return cluster.await(cluster.admin().listConsumerGroupOffsets(groupId).partitionsToOffsetAndMetadata());
    }

    private static Reading.Mark mark(int owner, @Nullable OffsetAndMetadata commit, @Nullable Long end) {
        return Reading.Mark.of(owner, commit == null ? -1 : commit.offset(), end == null ? -1 : end, -1);
    }

    ImportedGroup build(@Nullable Reading earlier, Reading latest) {
        return draft.build(groupId, earlier, latest);
    }

    private void noteSetup(ConsumerGroupDescription group) {
        draft.rebalancing |= group.groupState() != GroupState.STABLE && group.groupState() != GroupState.EMPTY;
        // A group without members may start again with any protocol and assignor.
        if (!group.members().isEmpty()) {
            draft.setup.sawAssignor(group.partitionAssignor());
            draft.setup.sawProtocol(group.type() != GroupType.CONSUMER);
        }
        if (group.type() == GroupType.CONSUMER
                && group.members().stream()
                        .anyMatch(member -> !member.upgraded().orElse(true))) {
            draft.setup.sawMixedProtocols();
        }
    }

    private ConsumerGroupDescription describe(KafkaCluster.Connection cluster)
            throws ExecutionException, InterruptedException, TimeoutException {
        try {
            ConsumerGroupDescription group = requireNonNull(cluster.await(cluster.admin()
                            .describeConsumerGroups(List.of(groupId))
                            .all())
                    .get(groupId));
            if (group.groupState() != GroupState.DEAD) {
                return group;
            }
        } catch (ExecutionException e) {
            // The client's word for a classic group of another protocol is IllegalArgumentException.
            if (!(e.getCause() instanceof GroupIdNotFoundException
                    || e.getCause() instanceof IllegalArgumentException)) {
                throw e;
            }
        }
        throw noConsumerGroup(cluster.await(cluster.admin().listGroups().valid()).stream()
                .filter(listed -> listed.groupId().equals(groupId))
                .findFirst());
    }

    private static Refusal noConsumerGroup(Optional<GroupListing> other) {
        return Reason.NOT_FOUND.refusal(other.map(GroupListing::protocol)
                .map(protocol -> switch (protocol) {
                    case "connect" ->
                        "This is a group of Kafka Connect workers, which share out tasks, not partitions. A sink connector's consumers are in the group connect-NAME.";
                    case "share" ->
                        "This is a share group. Its members read partitions together, so there is no assignment to balance.";
                    case "streams" ->
                        "This is a streams group (KIP-1071), whose tasks the broker places. It takes no partition assignor.";
                    default -> "This is no consumer group: its protocol type is '%s'.".formatted(protocol);
                })
                .orElse("The cluster has no consumer group with this id. List its groups to check the spelling."));
    }

    /** Returns the partitions that exist, and have a leader to ask for their end. */
    private Set<TopicPartition> readTopics(KafkaCluster.Connection cluster, Set<String> names)
            throws ExecutionException, InterruptedException, TimeoutException {
        List<TopicDescription> described = new ArrayList<>();
        for (KafkaFuture<TopicDescription> future :
                cluster.admin().describeTopics(names).topicNameValues().values()) {
            try {
                described.add(cluster.await(future));
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                    throw e;
                }
            }
        }
        described.forEach(this::addTopic);
        return Set.copyOf(Offsets.online(described));
    }

    private void addTopic(TopicDescription description) {
        TopicDraft topic = draft.topic(description.name());
        topic.setExactSize(description.partitions().size());
        List<List<@Nullable String>> racks = new ArrayList<>();
        for (TopicPartitionInfo partition : description.partitions()) {
            // The client gives null for a broker that is down.
            racks.add(partition.replicas().stream()
                    .<@Nullable String>map(replica -> replica == null ? null : Roster.fitOrNull(replica.rack()))
                    .toList());
        }
        topic.setReplicaRacks(racks.stream().flatMap(List::stream).anyMatch(Objects::nonNull) ? racks : null);
    }
}
