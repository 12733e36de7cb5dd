package dev.allot.cluster.timeline;

import dev.allot.api.contract.LeftTopic;
import dev.allot.cluster.kafka.Snapshot;
import dev.allot.cluster.kafka.Snapshot.TopicRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the topics that a group no longer reads out of its timeline. Their offsets outlive the subscription, by default
 * for a week (KIP-186, KIP-211). Only a stable group shows what it reads, so the last answer holds through rebalances
 * and stops.
 */
final class LeftTopics {
    /** By topic: the sum of its committed offsets when the group was found to have left it. */
    final Map<String, Long> left = new HashMap<>();

    final Set<String> read = new HashSet<>();
    private final Set<String> committedTo = new HashSet<>();

    /** Such a group may rest for so long that a quiet topic's offsets expire, and must still be woken for it. */
    boolean isScaled;

    /** As of the latest reading. */
    List<LeftTopic> found = List.of();

    LeftTopics(@Nullable Habits habits) {
        if (habits != null) {
            left.putAll(habits.left());
            read.addAll(habits.read());
            committedTo.addAll(habits.isGone() ? habits.places().keySet() : Set.of());
        }
    }

    Snapshot without(Snapshot whole) {
        Snapshot.Shape shape = whole.shape();
        List<TopicRange> ranges = shape.ranges();
        // Members that hold nothing at all have not moved on to other topics. Something keeps them from reading.
        boolean showsTopics = !shape.rebalancing() && shape.owners().stream().anyMatch(owner -> owner >= 0);
        boolean hasOffsets = Arrays.stream(whole.committed()).anyMatch(offset -> offset >= 0);
        List<TopicRange> kept = new ArrayList<>();
        List<LeftTopic> leftNow = new ArrayList<>();
        for (TopicRange range : ranges) {
            String name = range.topic().name();
            boolean isOwned = range.indexes().anyMatch(at -> shape.owners().get(at) >= 0);
            boolean isCommitted = range.indexes().anyMatch(at -> whole.committed()[at] >= 0);
            if (isOwned || offsetSum(whole, range) > left.getOrDefault(name, Long.MAX_VALUE)) {
                left.remove(name);
                read.add(name);
            } else if (showsTopics) {
                left.putIfAbsent(name, offsetSum(whole, range));
            }
            if (isCommitted) {
                committedTo.add(name);
            }
            if (left.containsKey(name)) {
                if (isCommitted) {
                    leftNow.add(new LeftTopic(name, waiting(whole, range), read.contains(name)));
                }
            } else if (isOwned || isCommitted || shape.rebalancing() || isStillMeant(name, hasOffsets)) {
                kept.add(range);
            }
        }
        Set<String> names = ranges.stream().map(range -> range.topic().name()).collect(Collectors.toSet());
        Stream.of(left.keySet(), read, committedTo).forEach(topics -> topics.retainAll(names));
        found = leftNow;
        return whole.with(kept);
    }

    /**
     * Whether a stopped group still means to read a topic in which it has no offsets. It does not if that topic's alone
     * have been deleted, or if the group has never committed anything.
     */
    private boolean isStillMeant(String topic, boolean hasOffsets) {
        return hasOffsets ? !committedTo.contains(topic) || (isScaled && read.contains(topic)) : !committedTo.isEmpty();
    }

    /**
     * Readers without members show what they read only by their commits. They have left a topic if they read others and
     * none of it. If they were seen to read it, and records wait in only one partition, that is taken to be stuck.
     */
    void findUnread(Timeline timeline, Snapshot now) {
        BitSet stuck = timeline.paces().stuck().collect(BitSet::new, BitSet::set, BitSet::or);
        long lastCommit = timeline.lastCommit(timeline.all().toArray());
        for (TopicRange range :
                stuck.isEmpty() ? List.<TopicRange>of() : now.shape().ranges()) {
            long readAt = timeline.lastCommit(range.indexes().toArray());
            boolean wasRead = readAt > Progress.NEVER;
            if (range.indexes().anyMatch(stuck::get)
                    && lastCommit - Math.max(timeline.now() - timeline.age(), readAt)
                            > timeline.patience(range.first()) / 3
                    && (!wasRead
                            || range.indexes()
                                            .filter(at -> timeline.lag(at) > 0)
                                            .count()
                                    > 1)) {
                left.put(range.topic().name(), offsetSum(now, range));
                if (wasRead) {
                    read.add(range.topic().name());
                }
            }
        }
    }

    private static long offsetSum(Snapshot now, TopicRange range) {
        return range.indexes().mapToLong(at -> Math.max(0, now.committed()[at])).sum();
    }

    private static long waiting(Snapshot now, TopicRange range) {
        List<Unread> partitions = range.indexes()
                .mapToObj(at -> {
                    Unread unread = new Unread(-1);
                    unread.see(now, at, Unread.Transactions.UNSEEN);
                    return unread;
                })
                .toList();
        return partitions.stream().allMatch(Unread::mayAllBeMarkers)
                ? 0
                : partitions.stream().mapToLong(Unread::lag).sum();
    }
}
