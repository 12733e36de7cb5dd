package dev.allot.plugin;

import static dev.allot.core.group.Group.NOBODY;
import static java.util.Objects.requireNonNull;

import dev.allot.core.IntList;
import dev.allot.core.group.Topics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.GroupSpec;
import org.apache.kafka.coordinator.group.api.assignor.MemberAssignment;
import org.jspecify.annotations.Nullable;

/**
 * A last target by its counts alone. Without racks and weights a topic's partitions are all alike, so the engine can be
 * shown <i>stand-ins</i>: each member gets the topic's next places, as many as it holds, and the free ones come last.
 * Only when a stand-in moves is its owner's set read, to learn which partition it stands for.
 */
final class PlaceholderPartitions {
    private final List<MemberAssignment> held;
    private final Topics topics;
    private final TopicIds topicIds;

    /** By stand-in. */
    private final int[] owners;

    /** By stand-in: its partition's number plus one, or 0 until that is needed. */
    private final int[] numbers;

    /** By topic: its first stand-in that nobody holds. */
    private final int[] firstFree;

    private boolean stale;

    /**
     * Null unless the members' counts and the partitions that the broker calls unassigned add up to each topic's size.
     * A partition that is held twice or does not exist spoils the sum.
     */
    static @Nullable PlaceholderPartitions of(GroupSpec spec, BrokerGroup members) {
        PlaceholderPartitions standIns = new PlaceholderPartitions(members);
        boolean addsUp = standIns.placeHeld();
        for (int topic = 0; addsUp && topic < standIns.topics.count(); topic++) {
            standIns.fillRuns(topic);
            addsUp = standIns.placeFree(spec, topic);
        }
        return addsUp ? standIns : null;
    }

    private PlaceholderPartitions(BrokerGroup members) {
        held = members.held();
        topics = members.group().topics();
        topicIds = members.topicIds();
        owners = new int[topics.partitionCount()];
        numbers = new int[owners.length];
        firstFree = new int[topics.count()];
        Arrays.setAll(firstFree, topics::first);
    }

    private boolean placeHeld() {
        for (int index = 0; index < held.size() && !stale; index++) {
            int member = index;
            held.get(member).partitions().forEach((id, set) -> place(member, topicIds.indexOf(id), set.size()));
        }
        return !stale;
    }

    /** Marks only where the member's run begins: a loop of unforeseeable length would stall the walk through the sets. */
    private void place(int member, int topic, int count) {
        if (topic == Topics.UNKNOWN || count == 0 || count > topics.end(topic) - firstFree[topic]) {
            stale = true;
        } else {
            owners[firstFree[topic]] = member;
            firstFree[topic] += count;
        }
    }

    /** Members were placed in ascending order, so a run's owner is the highest one so far. */
    private void fillRuns(int topic) {
        for (int standIn = topics.first(topic), end = firstFree[topic], owner = 0; standIn < end; standIn++) {
            owner = Math.max(owner, owners[standIn]);
            owners[standIn] = owner;
        }
    }

    private boolean placeFree(GroupSpec spec, int topic) {
        Uuid id = topicIds.all().get(topic);
        int next = firstFree[topic];
        int end = topics.end(topic);
        for (int number = 0, size = topics.size(topic); number < size; number++) {
            if (!spec.isPartitionAssigned(id, number)) {
                if (next == end) {
                    return false;
                }
                owners[next] = NOBODY;
                numbers[next++] = number + 1;
            }
        }
        return next == end;
    }

    int[] owners() {
        return owners;
    }

    /**
     * Learns which partitions some of a topic's stand-ins stand for. It finds all their sets before it reads one, because
     * a short loop waits for several cache misses at once.
     */
    void identify(int topic, IntList standIns) {
        Uuid id = topicIds.all().get(topic);
        List<Set<Integer>> sets = new ArrayList<>(standIns.size());
        for (int i = 0; i < standIns.size(); i++) {
            int owner = owners[standIns.get(i)];
            sets.add(
                    owner == NOBODY
                            ? Set.of()
                            : requireNonNull(held.get(owner).partitions().get(id)));
        }
        for (int i = 0; i < standIns.size(); i++) {
            if (numbers[standIns.get(i)] == 0) {
                readRun(topic, standIns.get(i), sets.get(i));
            }
        }
    }

    private void readRun(int topic, int standIn, Set<Integer> set) {
        int next = standIn;
        while (next > topics.first(topic) && owners[next - 1] == owners[standIn]) {
            next--;
        }
        for (int number : set) {
            numbers[next++] = number + 1;
        }
    }

    /** The stand-in must have been identified. */
    int numberOf(int standIn) {
        return numbers[standIn] - 1;
    }
}
