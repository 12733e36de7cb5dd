package dev.allot.diagnose.imports;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/**
 * A group at one moment, as one table shows it. Members go by their {@link MemberIndex}
 * number.
 */
final class Reading {
    static final int NOBODY = -1;

    /** One partition. A negative figure is not known. */
    record Mark(int owner, long committed, long end, long lag) {
        static final Mark UNKNOWN = new Mark(NOBODY, -1, -1, -1);

        /** Any two of the three figures give the third. */
        static Mark of(int owner, long committed, long end, long lag) {
            return new Mark(
                    owner,
                    committed,
                    end < 0 && committed >= 0 && lag >= 0 ? committed + lag : end,
                    lag < 0 && committed >= 0 && end >= 0 ? end - committed : lag);
        }
    }

    /** Where its table begins. */
    final int line;

    /** Sorted, as topic names could be chosen to share a hash. */
    final Map<TopicPartition, Mark> marks = new TreeMap<>(Reading::compare);

    final Set<Integer> members = new HashSet<>();
    boolean showsOwners;
    boolean showsOffsets;

    Reading(int line, boolean showsOwners, boolean showsOffsets) {
        this.line = line;
        this.showsOwners = showsOwners;
        this.showsOffsets = showsOffsets;
    }

    private static int compare(TopicPartition one, TopicPartition other) {
        int order = one.topic().compareTo(other.topic());
        return order != 0 ? order : Integer.compare(one.partition(), other.partition());
    }

    Mark at(TopicPartition partition) {
        return marks.getOrDefault(partition, Mark.UNKNOWN);
    }

    /** Whether this table shows again what another did, and so is not just its next page. */
    boolean repeats(Reading other) {
        return marks.isEmpty()
                ? members.stream().anyMatch(other.members::contains)
                : marks.keySet().stream().anyMatch(other.marks::containsKey);
    }

    /** A running group's table has a row for each partition, unless someone took rows out. */
    boolean hasGaps() {
        return marks.keySet().stream()
                .anyMatch(one -> one.partition() > 0
                        && !marks.containsKey(new TopicPartition(one.topic(), one.partition() - 1)));
    }

    void add(Reading nextPage) {
        marks.putAll(nextPage.marks);
        members.addAll(nextPage.members);
        showsOwners &= nextPage.showsOwners;
        showsOffsets |= nextPage.showsOffsets;
    }

    /**
     * Pasted tables have no times, so their offsets must give their order. Each partition has one vote, so that a topic
     * that was made anew cannot outweigh the rest. Log ends decide before committed offsets, which a reset can lower.
     */
    boolean isOlderThan(Reading other) {
        long ends = 0;
        long commits = 0;
        for (Map.Entry<TopicPartition, Mark> entry : marks.entrySet()) {
            Mark here = entry.getValue();
            Mark there = other.at(entry.getKey());
            ends += here.end < 0 || there.end < 0 ? 0 : Long.compare(here.end, there.end);
            commits += there.equals(Mark.UNKNOWN) ? 0 : Long.compare(here.committed, there.committed);
        }
        return (ends != 0 ? ends : commits) < 0;
    }

    /** Whether this members view can be of the same moment as an offsets view. */
    boolean agreesWith(Reading offsets) {
        return members.containsAll(offsets.members)
                && marks.entrySet().stream()
                        .allMatch(entry -> !offsets.marks.containsKey(entry.getKey())
                                || offsets.at(entry.getKey()).owner == entry.getValue().owner);
    }
}
