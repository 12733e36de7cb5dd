package dev.allot.plugin;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.GroupSpec;
import org.apache.kafka.coordinator.group.api.assignor.MemberAssignment;
import org.apache.kafka.coordinator.group.api.assignor.MemberSubscription;
import org.apache.kafka.coordinator.group.api.assignor.SubscribedTopicDescriber;
import org.apache.kafka.coordinator.group.api.assignor.SubscriptionType;

/**
 * A group for the {@link WarmUp}, as a broker would show it. From step to step it grows and shrinks, and
 * takes turns at having equal subscriptions, mixed ones, and racks.
 */
final class WarmUpGroup implements GroupSpec, SubscribedTopicDescriber {
    static final int KINDS = 3;

    private static final int MEMBERS = 60;
    private static final int TOPICS = 12;
    private static final int PARTITIONS = 70;
    private static final int RACKS = 3;

    private record WarmUpMember(
            Optional<String> rackId,
            Optional<String> instanceId,
            Set<Uuid> subscribedTopicIds,
            Map<Uuid, Set<Integer>> partitions)
            implements MemberSubscription, MemberAssignment {}

    private final Map<String, WarmUpMember> members = new HashMap<>();
    private final Map<Uuid, Set<Integer>> assigned = new HashMap<>();
    private final boolean mixed;

    WarmUpGroup(int step, Map<String, MemberAssignment> lastTarget) {
        mixed = step % KINDS == 1;
        boolean racks = step % KINDS == 2;
        for (int member = step; member < step + MEMBERS + step % 2 * MEMBERS / 4; member++) {
            String id = Integer.toString(member);
            members.put(
                    id,
                    new WarmUpMember(
                            racks ? Optional.of(rack(member)) : Optional.empty(),
                            Optional.empty(),
                            topicsOf(member),
                            hold(lastTarget.getOrDefault(id, Map::of))));
        }
    }

    private Set<Uuid> topicsOf(int member) {
        Set<Uuid> topics = new HashSet<>();
        for (int topic = 0; topic < TOPICS; topic++) {
            if (!mixed || member % (topic + 2) != 0) {
                topics.add(new Uuid(0, topic));
            }
        }
        return topics;
    }

    /** In the collections that a broker uses, so that the code is compiled for those. */
    private Map<Uuid, Set<Integer>> hold(MemberAssignment given) {
        Map<Uuid, Set<Integer>> held = new HashMap<>();
        given.partitions().forEach((topic, numbers) -> {
            held.put(topic, new HashSet<>(numbers));
            assigned.computeIfAbsent(topic, key -> new HashSet<>()).addAll(numbers);
        });
        return Collections.unmodifiableMap(held);
    }

    private static String rack(int index) {
        return Integer.toString(index % RACKS);
    }

    @Override
    public Collection<String> memberIds() {
        return members.keySet();
    }

    @Override
    public SubscriptionType subscriptionType() {
        return mixed ? SubscriptionType.HETEROGENEOUS : SubscriptionType.HOMOGENEOUS;
    }

    @Override
    public boolean isPartitionAssigned(Uuid topic, int number) {
        return assigned.getOrDefault(topic, Set.of()).contains(number);
    }

    @Override
    public boolean isPartitionAssignable(Uuid topic, int number) {
        return true;
    }

    @Override
    public MemberSubscription memberSubscription(String id) {
        return requireNonNull(members.get(id));
    }

    @Override
    public MemberAssignment memberAssignment(String id) {
        return requireNonNull(members.get(id));
    }

    @Override
    public int numPartitions(Uuid topic) {
        return PARTITIONS;
    }

    @Override
    public Set<String> racksForPartition(Uuid topic, int number) {
        return Set.of(rack(number), rack(number + 1));
    }
}
