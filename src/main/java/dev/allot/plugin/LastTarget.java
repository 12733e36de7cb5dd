package dev.allot.plugin;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.IntList;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Ownership;
import dev.allot.core.group.Topics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.GroupAssignment;
import org.apache.kafka.coordinator.group.api.assignor.GroupSpec;
import org.apache.kafka.coordinator.group.api.assignor.MemberAssignment;
import org.jspecify.annotations.Nullable;

/** A KIP-848 group's last target. The next one shares with it whatever does not change. */
final class LastTarget {
    private record PatchedMember(PatchedAssignment partitions) implements MemberAssignment {}

    private final Group group;
    private final Topics topics;
    private final TopicIds topicIds;
    private final int[] owners;

    /** By member: the broker's own object, until the member gains or loses something. */
    private final List<MemberAssignment> next;

    private final BitSet changed = new BitSet();

    /** Null if every number was read, so that each partition stands for itself. */
    private final @Nullable PlaceholderPartitions placeholders;

    /** @param countsSuffice whether the strategy can tell a topic's partitions apart by their owners alone */
    LastTarget(GroupSpec spec, BrokerGroup members, boolean countsSuffice) {
        group = members.group();
        topicIds = members.topicIds();
        topics = group.topics();
        next = new ArrayList<>(members.held());
        placeholders = countsSuffice ? PlaceholderPartitions.of(spec, members) : null;
        owners = placeholders != null ? placeholders.owners() : readOwners();
    }

    /** A member loses what does not exist, and what an earlier member holds too. */
    private int[] readOwners() {
        int[] read = new int[topics.partitionCount()];
        Arrays.fill(read, NOBODY);
        for (int index = 0; index < next.size(); index++) {
            int member = index;
            next.get(member).partitions().forEach((id, numbers) -> {
                int topic = topicIds.indexOf(id);
                for (int number : numbers) {
                    int partition = topics.partition(topic, number);
                    if (partition != Topics.UNKNOWN && read[partition] == NOBODY) {
                        read[partition] = member;
                    } else {
                        patched(member).take(id, number);
                    }
                }
            });
        }
        return read;
    }

    Ownership ownership() {
        return Ownership.of(owners);
    }

    /** The number by which the broker knows a partition that {@link #changedTo} has moved. */
    int numberOf(int topic, int partition) {
        return placeholders != null ? placeholders.numberOf(partition) : partition - topics.first(topic);
    }

    GroupAssignment changedTo(Assignment assignment) {
        IntList moving = new IntList();
        for (int topic = 0; topic < topics.count(); topic++) {
            findMoving(topic, assignment, moving);
            if (placeholders != null) {
                placeholders.identify(topic, moving);
            }
            for (int i = 0; i < moving.size(); i++) {
                move(topic, moving.get(i), assignment.memberOf(moving.get(i)));
            }
        }
        return new GroupAssignment(new ByMemberId(group, next));
    }

    private void findMoving(int topic, Assignment assignment, IntList moving) {
        moving.clear();
        for (int partition = topics.first(topic), end = topics.end(topic); partition < end; partition++) {
            if (assignment.memberOf(partition) != owners[partition]) {
                moving.add(partition);
            }
        }
    }

    private void move(int topic, int partition, int member) {
        Uuid id = topicIds.all().get(topic);
        int number = numberOf(topic, partition);
        patched(member).give(id, number);
        if (owners[partition] != NOBODY) {
            patched(owners[partition]).take(id, number);
        }
    }

    private PatchedAssignment patched(int member) {
        if (!changed.get(member)) {
            changed.set(member);
            next.set(
                    member,
                    new PatchedMember(new PatchedAssignment(next.get(member).partitions())));
        }
        return ((PatchedMember) next.get(member)).partitions();
    }
}
