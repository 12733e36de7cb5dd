package dev.allot.plugin;

import dev.allot.traffic.load.SteeringNote;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.GroupAssignment;
import org.apache.kafka.coordinator.group.api.assignor.GroupSpec;
import org.apache.kafka.coordinator.group.api.assignor.MemberAssignment;
import org.apache.kafka.coordinator.group.api.assignor.MemberSubscription;
import org.apache.kafka.coordinator.group.api.assignor.SubscriptionType;

/**
 * A group without the service's steering members. They must get no partition, and their {@code client.rack} holds a
 * {@link SteeringNote} instead of a rack.
 *
 * @param notes the notes that the steering members brought, as far as they can be read
 */
record GroupWithoutSteering(GroupSpec whole, List<String> memberIds, List<String> steeringIds, List<SteeringNote> notes)
        implements GroupSpec {

    static GroupWithoutSteering of(GroupSpec whole) {
        List<String> members = new ArrayList<>();
        List<String> steeringIds = new ArrayList<>();
        List<SteeringNote> notes = new ArrayList<>();
        for (String id : whole.memberIds()) {
            Optional<String> rack = whole.memberSubscription(id).rackId().filter(SteeringNote::isOne);
            (rack.isPresent() ? steeringIds : members).add(id);
            rack.flatMap(SteeringNote::read).ifPresent(notes::add);
        }
        return new GroupWithoutSteering(whole, members, steeringIds, notes);
    }

    GroupAssignment withSteeringMembers(GroupAssignment target) {
        if (steeringIds.isEmpty()) {
            return target;
        }
        Map<String, MemberAssignment> all = new HashMap<>(target.members());
        steeringIds.forEach(id -> all.put(id, Map::of));
        return new GroupAssignment(all);
    }

    @Override
    public SubscriptionType subscriptionType() {
        return whole.subscriptionType();
    }

    @Override
    public boolean isPartitionAssigned(Uuid topicId, int partitionId) {
        return whole.isPartitionAssigned(topicId, partitionId);
    }

    @Override
    public boolean isPartitionAssignable(Uuid topicId, int partitionId) {
        return whole.isPartitionAssignable(topicId, partitionId);
    }

    @Override
    public MemberSubscription memberSubscription(String memberId) {
        return whole.memberSubscription(memberId);
    }

    @Override
    public MemberAssignment memberAssignment(String memberId) {
        return whole.memberAssignment(memberId);
    }
}
