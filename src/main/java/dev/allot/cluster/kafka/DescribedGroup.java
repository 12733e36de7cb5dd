package dev.allot.cluster.kafka;

import dev.allot.cluster.kafka.Logs.TopicOffsets;
import dev.allot.diagnose.imports.ImportedMember;
import dev.allot.diagnose.imports.Reading;
import dev.allot.traffic.offsets.Offsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.jspecify.annotations.Nullable;

/** What a group's coordinator says of it. With the logs of its topics, that makes a {@link Snapshot}. */
final class DescribedGroup {
    final String id;
    final Set<String> topics = new TreeSet<>();

    /** Null for a group that is known to have no members. */
    private final @Nullable ConsumerGroupDescription description;

    private final Map<TopicPartition, OffsetAndMetadata> committed;
    private final List<MemberDescription> members;
    private final Map<TopicPartition, Integer> owners = new HashMap<>();

    DescribedGroup(
            String id,
            @Nullable ConsumerGroupDescription description,
            Map<TopicPartition, OffsetAndMetadata> committed) {
        this.id = id;
        this.description = description;
        this.committed = committed;
        members = description == null
                ? List.of()
                : description.members().stream()
                        .filter(member -> !ImportedMember.isSteeringMember(member.clientId()))
                        .sorted(Comparator.comparing(MemberDescription::consumerId))
                        .toList();
        for (int member = 0; member < members.size(); member++) {
            for (TopicPartition held : members.get(member).assignment().topicPartitions()) {
                owners.put(held, member);
                topics.add(held.topic());
            }
        }
        committed.keySet().forEach(partition -> topics.add(partition.topic()));
    }

    static long offset(@Nullable OffsetAndMetadata commit) {
        return commit == null ? -1 : commit.offset();
    }

    boolean isBusy(Offsets ends) {
        return !members.isEmpty()
                || committed.entrySet().stream()
                        .anyMatch(commit -> offset(commit.getValue()) < ends.of(commit.getKey()));
    }

    /** Brokers before Kafka 4.0 describe a group that does not exist as dead. Later ones give an error (KIP-1043). */
    Optional<Throwable> failure(Logs logs) {
        return description != null && description.groupState() == GroupState.DEAD
                ? Optional.of(new GroupIdNotFoundException(id))
                : topics.stream().map(logs.failed::get).filter(Objects::nonNull).findFirst();
    }

    Snapshot snapshot(Logs logs) {
        List<TopicOffsets> read = topics.stream()
                .map(logs::of)
                .filter(log -> log != null && !isLeftOver(log))
                .toList();
        List<TopicPartition> partitions = read.size() == 1
                ? read.get(0).topic().partitions()
                : read.stream()
                        .flatMap(log -> log.topic().partitions().stream())
                        .toList();
        Snapshot.Shape shape = new Snapshot.Shape(
                read.stream().map(TopicOffsets::topic).toList(),
                partitions,
                members.stream().map(DescribedGroup::consumer).toList(),
                partitions.stream()
                        .map(partition -> owners.getOrDefault(partition, Reading.NOBODY))
                        .toList(),
                isRebalancing(),
                description == null ? "" : description.partitionAssignor(),
                protocol(),
                description == null ? -1 : description.coordinator().id());
        return new Snapshot(
                logs.millis,
                shape,
                partitions.stream()
                        .mapToLong(partition -> offset(committed.get(partition)))
                        .toArray(),
                joined(read, TopicOffsets::ends),
                joined(read, TopicOffsets::undecided),
                joined(read, TopicOffsets::starts));
    }

    /**
     * Whether the group seems to have stopped reading this topic. Its offsets outlive the subscription, by default for
     * a week (KIP-186, KIP-211). Such a topic is left out, unless something waits in it.
     */
    private boolean isLeftOver(TopicOffsets log) {
        return !members.isEmpty()
                && !isRebalancing()
                && log.topic().partitions().stream()
                        .allMatch(partition -> !owners.containsKey(partition)
                                && (committed.get(partition) == null
                                        || log.ends()[partition.partition()] <= offset(committed.get(partition)) + 1));
    }

    private boolean isRebalancing() {
        return description != null
                && (!members.isEmpty() || description.members().isEmpty())
                && description.groupState() != GroupState.STABLE
                && description.groupState() != GroupState.EMPTY;
    }

    /** Null for a KIP-848 group that still has classic members. The broker marks those as not upgraded (KIP-1099). */
    private @Nullable GroupType protocol() {
        if (description == null || description.type() != GroupType.CONSUMER) {
            return GroupType.CLASSIC;
        }
        return members.stream().allMatch(member -> member.upgraded().orElse(true)) ? GroupType.CONSUMER : null;
    }

    private static ImportedMember consumer(MemberDescription member) {
        return new ImportedMember(
                member.consumerId(),
                member.host(),
                member.clientId(),
                member.groupInstanceId().orElse(null),
                true,
                member.rackId().orElse(null));
    }

    private static long[] joined(List<TopicOffsets> logs, Function<TopicOffsets, long[]> figures) {
        return logs.size() == 1
                ? figures.apply(logs.get(0))
                : logs.stream().map(figures).flatMapToLong(Arrays::stream).toArray();
    }
}
