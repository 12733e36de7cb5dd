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
 * A group's last target, read by its counts alone. Reading every partition number is slow in a large group. But without
 * racks and weights a topic's partitions are all alike, so the engine can be shown <i>placeholders</i> instead. Each
 * member gets a run of the topic's next places, as many as it holds, and the free ones come last.
 *
 * <p>Say that A holds partitions {1, 4}, B holds {0, 3}, and 2 is free. The engine sees the owners [A, A, B, B,
 * nobody]. If it moves placeholder 1, only A's set is read, which shows that placeholders 0 and 1 are partitions 1 and
 * 4. B's set is never read.
 */
final class PlaceholderPartitions {
    private final List<MemberAssignment> held;
    private final Topics topics;
    private final TopicIds topicIds;

    /** By placeholder. */
    private final int[] owners;

    /** By placeholder: its partition's number plus one, or 0 until that is needed. */
    private final int[] numbers;

    /** By topic: its first placeholder that nobody holds. */
    private final int[] firstFree;

    private boolean stale;

    /**
     * Null unless the members' counts and the partitions that the broker calls unassigned add up to each topic's size.
     * A partition that is held twice or does not exist spoils the sum.
     */
    static @Nullable PlaceholderPartitions of(GroupSpec spec, BrokerGroup members) {
        PlaceholderPartitions placeholders = new PlaceholderPartitions(members);
        boolean addsUp = placeholders.placeHeld();
        for (int topic = 0; addsUp && topic < placeholders.topics.count(); topic++) {
            placeholders.fillRuns(topic);
            addsUp = placeholders.placeFree(spec, topic);
        }
        return addsUp ? placeholders : null;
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

    /**
     * Marks only where the member's run begins, and leaves the rest to {@link #fillRuns}. A loop of unpredictable
     * length here would stall the processor in its walk through the members' sets.
     */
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
        for (int placeholder = topics.first(topic), end = firstFree[topic], owner = 0;
                placeholder < end;
                placeholder++) {
            owner = Math.max(owner, owners[placeholder]);
            owners[placeholder] = owner;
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
     * Learns which partitions some of a topic's placeholders stand for. It finds all their sets before it reads one,
     * because a short loop waits for several cache misses at once.
     */
    void identify(int topic, IntList placeholders) {
        Uuid id = topicIds.all().get(topic);
        List<Set<Integer>> sets = new ArrayList<>(placeholders.size());
        for (int i = 0; i < placeholders.size(); i++) {
            int owner = owners[placeholders.get(i)];
            sets.add(
                    owner == NOBODY
                            ? Set.of()
                            : requireNonNull(held.get(owner).partitions().get(id)));
        }
        for (int i = 0; i < placeholders.size(); i++) {
            if (numbers[placeholders.get(i)] == 0) {
                readRun(topic, placeholders.get(i), sets.get(i));
            }
        }
    }

    private void readRun(int topic, int placeholder, Set<Integer> set) {
        int next = placeholder;
        while (next > topics.first(topic) && owners[next - 1] == owners[placeholder]) {
            next--;
        }
        for (int number : set) {
            numbers[next++] = number + 1;
        }
    }

    /** The placeholder must have been identified. */
    int numberOf(int placeholder) {
        return numbers[placeholder] - 1;
    }
}
