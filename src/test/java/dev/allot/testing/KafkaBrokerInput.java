package dev.allot.testing;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Subscription;
import dev.allot.core.group.Topics;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.GroupAssignment;
import org.apache.kafka.coordinator.group.api.assignor.GroupSpec;
import org.apache.kafka.coordinator.group.api.assignor.PartitionAssignor;
import org.apache.kafka.coordinator.group.api.assignor.SubscribedTopicDescriber;
import org.apache.kafka.coordinator.group.api.assignor.SubscriptionType;
import org.apache.kafka.coordinator.group.generated.ConsumerGroupTargetAssignmentMemberValue;
import org.apache.kafka.coordinator.group.modern.GroupSpecImpl;
import org.apache.kafka.coordinator.group.modern.MemberSubscriptionAndAssignmentImpl;

/** A group in the form that a broker's assignors take. */
public final class KafkaBrokerInput implements SubscribedTopicDescriber {
    private final Group group;
    private final GroupSpec spec;

    public KafkaBrokerInput(Group group) {
        this(group, true);
    }

    /** It calls every partition unassigned, so an assignor has to read the members' sets to know better. */
    public static KafkaBrokerInput withoutIndex(Group group) {
        return new KafkaBrokerInput(group, false);
    }

    private KafkaBrokerInput(Group group, boolean indexed) {
        this.group = group;
        Topics topics = group.topics();
        List<Uuid> ids = IntStream.range(0, topics.count())
                .mapToObj(topic -> new Uuid(new SplittableRandom(topic).nextLong(), topic))
                .toList();
        List<Map<Uuid, Set<Integer>>> owned = Stream.<Map<Uuid, Set<Integer>>>generate(HashMap::new)
                .limit(group.memberCount())
                .toList();
        Map<Uuid, Map<Integer, String>> owners = new HashMap<>();
        for (int topic = 0; topic < topics.count(); topic++) {
            for (int number = 0; number < topics.size(topic); number++) {
                int owner = group.ownership().owner(topics.first(topic) + number);
                if (owner >= 0) {
                    owned.get(owner)
                            .computeIfAbsent(ids.get(topic), id -> new HashSet<>())
                            .add(number);
                    owners.computeIfAbsent(ids.get(topic), id -> new HashMap<>())
                            .put(number, group.members().get(owner).id());
                }
            }
        }
        Map<Subscription, Set<Uuid>> subscriptions = new HashMap<>();
        Map<String, MemberSubscriptionAndAssignmentImpl> members = new HashMap<>();
        for (int index = 0; index < group.memberCount(); index++) {
            Member member = group.members().get(index);
            members.put(
                    member.id(),
                    new MemberSubscriptionAndAssignmentImpl(
                            Optional.ofNullable(member.rack()),
                            Optional.ofNullable(member.instanceId()),
                            subscriptions.computeIfAbsent(
                                    member.subscription(),
                                    key -> Arrays.stream(key.topics())
                                            .mapToObj(ids::get)
                                            .collect(Collectors.toSet())),
                            replayed(owned.get(index))));
        }
        spec = new GroupSpecImpl(
                members,
                subscriptions.size() == 1 ? SubscriptionType.HOMOGENEOUS : SubscriptionType.HETEROGENEOUS,
                indexed ? owners : Map.of());
    }

    /** A broker makes each member's target from its record, which decides how it lies in memory. */
    private static org.apache.kafka.coordinator.group.modern.Assignment replayed(Map<Uuid, Set<Integer>> owned) {
        ConsumerGroupTargetAssignmentMemberValue record = new ConsumerGroupTargetAssignmentMemberValue();
        owned.forEach((id, numbers) -> record.topicPartitions()
                .add(new ConsumerGroupTargetAssignmentMemberValue.TopicPartition()
                        .setTopicId(id)
                        .setPartitions(List.copyOf(numbers))));
        return org.apache.kafka.coordinator.group.modern.Assignment.fromRecord(record);
    }

    private static int topicOf(Uuid id) {
        return (int) id.getLeastSignificantBits();
    }

    @Override
    public int numPartitions(Uuid topicId) {
        return group.topics().size(topicOf(topicId));
    }

    /** As a broker does, this leaves out the replicas whose rack is unknown. */
    @Override
    public Set<String> racksForPartition(Uuid topicId, int partition) {
        List<List<String>> racks = group.topics().get(topicOf(topicId)).replicaRacks();
        return racks == null
                ? Set.of()
                : racks.get(partition).stream().filter(Objects::nonNull).collect(Collectors.toSet());
    }

    public GroupAssignment run(PartitionAssignor assignor) {
        return assignor.assign(spec, this);
    }

    public Assignment assign(PartitionAssignor assignor) {
        Assignment assignment = new Assignment(group);
        run(assignor)
                .members()
                .forEach((id, assigned) -> assigned.partitions()
                        .forEach((topic, numbers) -> numbers.forEach(number -> {
                            int partition = group.topics().partition(topicOf(topic), number);
                            if (assignment.memberOf(partition) != Group.NOBODY) {
                                throw new AssertionError("Partition %d went to two members.".formatted(partition));
                            }
                            assignment.assign(partition, group.indexOf(id));
                        })));
        return assignment;
    }
}
