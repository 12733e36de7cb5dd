package dev.allot.cluster.timeline;

import dev.allot.cluster.kafka.Snapshot;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.kafka.common.TopicPartition;

/**
 * What a {@link Timeline} has learnt of its group that a few readings would not show again. It is stored, so never
 * rename a field.
 *
 * @param activeAt when it last had members, commits or new records
 * @param read the topics that it has been seen to read
 * @param left those that it has left, with the sum of its offsets there
 * @param transactional those in which a transaction has been seen
 * @param places by topic, for each partition: the first offset that surely waits. It has only the topics in which some
 *     commit is missing, since Kafka has the others.
 */
public record Habits(
        Rhythm.Memory rhythm,
        Attendance.Memory attendance,
        long activeAt,
        SortedSet<String> read,
        Map<String, Long> left,
        SortedSet<String> transactional,
        Map<String, long[]> places) {

    static Habits of(Timeline timeline) {
        Map<String, long[]> places = new TreeMap<>();
        SortedSet<String> transactional = new TreeSet<>();
        for (Snapshot.TopicRange range : timeline.shape().ranges()) {
            if (!range.indexes().allMatch(timeline::hasCommit)) {
                places.put(
                        range.topic().name(),
                        range.indexes()
                                .mapToLong(at -> timeline.progress[at].unread.firstSure)
                                .toArray());
            }
            if (timeline.progress[range.first()].unread.isTransactional()) {
                transactional.add(range.topic().name());
            }
        }
        return new Habits(
                timeline.rhythm.memory(),
                timeline.attendance.memory(),
                timeline.activeAt,
                new TreeSet<>(timeline.leftTopics.read),
                new TreeMap<>(timeline.leftTopics.left),
                transactional,
                places);
    }

    /** Whether the cluster no longer lists the group. */
    boolean isGone() {
        return attendance.presence() == Presence.GONE;
    }

    /** Where the group had got to in a partition, or -1 if that is not kept. */
    long placeIn(TopicPartition partition) {
        long[] own = places.get(partition.topic());
        return own == null || partition.partition() >= own.length ? -1 : own[partition.partition()];
    }
}
