package dev.allot.cluster.watch;

import static java.util.Objects.requireNonNull;

import dev.allot.cluster.kafka.ClusterReader;
import dev.allot.cluster.kafka.Snapshot;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.common.TopicPartition;

/** How old the unread records of a cluster are, and how old its topics let them get. All groups share it. */
final class Ages {
    /** One call looks up a time in at most so many partitions. */
    private static final int MOST_LOOKUPS = 2000;

    private final Map<TopicPartition, Timeline> timelines = new HashMap<>();
    private final Set<String> topics = new HashSet<>();
    private final Set<String> unreadTopics = new HashSet<>();
    private final Set<String> askedTopics = new HashSet<>();
    private final Map<String, Long> retentions = new HashMap<>();
    private long retentionsAt;

    /** Begins a reading. */
    void clear() {
        timelines.values().forEach(timeline -> timeline.unread.clear());
        topics.clear();
        unreadTopics.clear();
    }

    void add(Snapshot snapshot) {
        int first = 0;
        for (Snapshot.LiveTopic topic : snapshot.shape().topics()) {
            if (topics.add(topic.name())) {
                for (TopicPartition partition : topic.partitions()) {
                    long end = snapshot.ends()[first + partition.partition()];
                    if (end >= 0) {
                        timelines
                                .computeIfAbsent(partition, key -> new Timeline())
                                .add(snapshot.millis(), end);
                    }
                }
            }
            first += topic.partitions().size();
        }
    }

    /** Notes a group's first unread record in a partition, whose age will be asked for. */
    void expect(TopicPartition partition, long offset) {
        Timeline timeline = timelines.get(partition);
        if (timeline != null) {
            timeline.unread.add(offset);
            unreadTopics.add(partition.topic());
        }
    }

    /** Forgets what is no longer needed, once every group has been added. */
    void prune(long now) {
        timelines.keySet().removeIf(partition -> !topics.contains(partition.topic()));
        timelines.values().forEach(timeline -> timeline.prune(now));
    }

    /**
     * Asks the cluster about records from before the watch began. What is not done in time goes on at the next reading.
     */
    void lookUp(ClusterReader cluster, long now, Duration limit) throws InterruptedException {
        long end = ClusterReader.now() + limit.toMillis();
        Set<TopicPartition> open = new HashSet<>(timelines.keySet());
        do {
            Map<TopicPartition, Long> asked = new HashMap<>();
            for (Iterator<TopicPartition> next = open.iterator(); next.hasNext() && asked.size() < MOST_LOOKUPS; ) {
                TopicPartition partition = next.next();
                requireNonNull(timelines.get(partition))
                        .nextLookup(now)
                        .ifPresentOrElse(time -> asked.put(partition, time), next::remove);
            }
            Map<TopicPartition, ListOffsetsResultInfo> answers = asked.isEmpty() ? Map.of() : cluster.firstFrom(asked);
            asked.forEach((partition, time) -> {
                ListOffsetsResultInfo record = answers.get(partition);
                if (record == null) {
                    open.remove(partition);
                } else {
                    requireNonNull(timelines.get(partition)).found(time, record.offset(), record.timestamp());
                }
            });
        } while (!open.isEmpty() && ClusterReader.now() < end);
    }

    /** Each topic's setting is read once in the given time. */
    void readRetentions(ClusterReader cluster, long now, long lasting) throws InterruptedException {
        if (now - retentionsAt >= lasting) {
            retentionsAt = now;
            askedTopics.clear();
            retentions.clear();
        }
        List<String> unknown = unreadTopics.stream().filter(askedTopics::add).toList();
        if (!unknown.isEmpty()) {
            retentions.putAll(cluster.retentions(unknown));
        }
    }

    /** In milliseconds. */
    long of(TopicPartition partition, long offset, long now) {
        Timeline timeline = timelines.get(partition);
        return timeline == null ? 0 : timeline.age(offset, now);
    }

    /** In milliseconds, or without end where it is not known. */
    long retention(String topic) {
        return retentions.getOrDefault(topic, Long.MAX_VALUE);
    }
}
