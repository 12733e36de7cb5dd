package dev.allot.cluster.kafka;

import dev.allot.api.contract.Running;
import dev.allot.cluster.kafka.Logs.Log;
import dev.allot.core.group.Group;
import dev.allot.diagnose.imports.ImportedMember;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** What a group's coordinator says of it. With the logs of its topics, that makes a {@link Snapshot}. */
public final class DescribedGroup {
    public final String id;

    /** False if the cluster has neither members nor offsets under this id, and does not list it. */
    public final boolean exists;

    final Set<String> topics = new TreeSet<>();

    private final long askedAt;
    private final boolean hasIgnoredTopics;

    /** Null for a group without members. */
    private final @Nullable ConsumerGroupDescription description;

    private final List<MemberDescription> members;
    private final Optional<Crew> crew;
    private final Map<TopicPartition, Integer> owners = new HashMap<>();

    /** Kafka's form takes many times the memory of the array, so it is let go once the topics are known. */
    private Map<TopicPartition, OffsetAndMetadata> offsets;

    private List<Log> logs = List.of();
    private List<TopicPartition> partitions = List.of();
    private long[] committed = {};

    DescribedGroup(
            String id,
            long askedAt,
            @Nullable ConsumerGroupDescription described,
            boolean isListedEmpty,
            Map<TopicPartition, OffsetAndMetadata> offsets,
            Predicate<String> readsTopic,
            List<String> formerTopics,
            SortedMap<String, List<String>> fleet) {
        this.id = id;
        this.askedAt = askedAt;
        this.offsets = offsets;
        // Brokers before Kafka 4.0 describe a group that does not exist as dead. Later ones give an error (KIP-1043).
        description = described == null || described.groupState() == GroupState.DEAD ? null : described;
        // Azure Event Hubs is reported to forget a group without members, and yet to keep its offsets.
        exists = description != null || isListedEmpty || !offsets.isEmpty();
        members = description == null
                ? List.of()
                : description.members().stream()
                        .filter(member -> !ImportedMember.isSteeringMember(member.clientId()))
                        .sorted(Comparator.comparing(MemberDescription::consumerId))
                        .toList();
        crew = members.isEmpty() ? Crew.of(fleet, offsets.keySet()) : Optional.empty();
        List<? extends Collection<TopicPartition>> shares = crew.isPresent()
                ? List.copyOf(crew.get().holdings().values())
                : members.stream()
                        .map(member -> member.assignment().topicPartitions())
                        .toList();
        for (int member = 0; member < shares.size(); member++) {
            for (TopicPartition held : shares.get(member)) {
                owners.put(held, member);
                topics.add(held.topic());
            }
        }
        offsets.keySet().forEach(partition -> topics.add(partition.topic()));
        hasIgnoredTopics = !(owners.isEmpty() ? offsets : owners)
                .keySet().stream().map(TopicPartition::topic).allMatch(readsTopic);
        if (members.isEmpty() || isRebalancing()) {
            topics.addAll(formerTopics);
        }
        topics.removeIf(readsTopic.negate());
    }

    /** Takes in the sizes of its topics. Returns why one of them could not be described. */
    Optional<Throwable> fitTo(Logs all) {
        logs = topics.stream().map(all::of).filter(Objects::nonNull).toList();
        partitions = logs.size() == 1
                ? logs.get(0).topic().partitions()
                : logs.stream()
                        .flatMap(log -> log.topic().partitions().stream())
                        .toList();
        committed = partitions.stream()
                .map(offsets::get)
                .mapToLong(commit -> commit == null ? Snapshot.UNKNOWN : commit.offset())
                .toArray();
        offsets = Map.of();
        return topics.stream().map(all.failed::get).filter(Objects::nonNull).findFirst();
    }

    /** The partitions of its topics. */
    public int size() {
        return committed.length;
    }

    /** A number that changes when the group commits. */
    public long offsetSum() {
        return Arrays.stream(committed).filter(offset -> offset > 0).sum();
    }

    boolean isBusy() {
        long[] ends = joined(Log::ends);
        return !members.isEmpty()
                || IntStream.range(0, size()).anyMatch(at -> ends[at] > 0 && committed[at] != ends[at]);
    }

    Snapshot snapshot(Logs all) {
        Snapshot.Shape shape = new Snapshot.Shape(
                logs.stream().map(Log::topic).toList(),
                partitions,
                consumers(),
                partitions.stream()
                        .map(partition -> owners.getOrDefault(partition, Group.NOBODY))
                        .toList(),
                isRebalancing(),
                crew.isPresent() ? Running.FLEET : description == null ? "" : description.partitionAssignor(),
                protocol(),
                description == null ? -1 : description.coordinator().id(),
                description == null ? 0 : description.members().size() - members.size(),
                hasIgnoredTopics);
        return new Snapshot(
                askedAt, all.millis, shape, committed, joined(Log::ends), joined(Log::undecided), joined(Log::starts));
    }

    private boolean isRebalancing() {
        if (description == null
                || description.groupState() == GroupState.STABLE
                || description.groupState() == GroupState.EMPTY) {
            return false;
        }
        // A member of a stopped Allot keeps the group reconciling until its session ends, though nothing moves.
        boolean onlyAwaitsAllot = members.size() < description.members().size()
                && members.stream()
                        .allMatch(member -> member.targetAssignment().equals(Optional.of(member.assignment())));
        return !onlyAwaitsAllot;
    }

    /** Null for a KIP-848 group that still has classic members. The broker marks those as not upgraded (KIP-1099). */
    private @Nullable GroupType protocol() {
        if (description == null || description.type() != GroupType.CONSUMER) {
            return GroupType.CLASSIC;
        }
        return members.stream().allMatch(member -> member.upgraded().orElse(true)) ? GroupType.CONSUMER : null;
    }

    private List<ImportedMember> consumers() {
        return crew.isPresent()
                ? crew.get().holdings().keySet().stream()
                        .map(worker -> new ImportedMember(worker, null, null, null, true, null))
                        .toList()
                : members.stream().map(DescribedGroup::consumer).toList();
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

    private long[] joined(Function<Log, long[]> figures) {
        return logs.size() == 1
                ? figures.apply(logs.get(0))
                : logs.stream().map(figures).flatMapToLong(Arrays::stream).toArray();
    }
}
