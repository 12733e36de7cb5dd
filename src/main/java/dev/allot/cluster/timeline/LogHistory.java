package dev.allot.cluster.timeline;

import dev.allot.cluster.kafka.ClusterReader;
import dev.allot.cluster.kafka.Snapshot;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/**
 * What is known of a cluster's logs over time, which all its groups share: when each unread record was written, which
 * topics are transactional, and how old the topics let records get.
 */
final class LogHistory {
    final Map<TopicPartition, LogClock> clocks = new HashMap<>();

    final Set<String> transactional = new HashSet<>();
    private final Set<TopicPartition> marked = new HashSet<>();

    /** The topics of the present reading. */
    private final Set<String> topics = new HashSet<>();

    /** Those of them in which some group has records to read. */
    private final Set<String> unreadTopics = new HashSet<>();

    private final Set<String> askedTopics = new HashSet<>();
    private final Map<String, Long> retentions = new HashMap<>();
    private long retentionsAt;

    /** Begins a reading. */
    void begin() {
        clocks.values().forEach(clock -> clock.unread.clear());
        topics.clear();
        unreadTopics.clear();
    }

    /** Notes which of a group's logs have a transaction open. */
    void add(Snapshot snapshot) {
        snapshot.shape().topics().forEach(topic -> topics.add(topic.name()));
        for (int at = 0; at < snapshot.size(); at++) {
            if (snapshot.undecided()[at] > 0) {
                marked.add(snapshot.shape().partitions().get(at));
                transactional.add(snapshot.shape().partitions().get(at).topic());
            }
        }
    }

    /** Each group that reads the partition gives the same end. */
    void addEnd(TopicPartition partition, long millis, long end) {
        clocks.computeIfAbsent(partition, key -> new LogClock()).add(millis, end);
    }

    void keep(String topic) {
        topics.add(topic);
    }

    /** A transaction that is seen open is the only evidence that offsets give. */
    Unread.Transactions transactionsIn(TopicPartition partition) {
        if (!transactional.contains(partition.topic())) {
            return Unread.Transactions.UNSEEN;
        }
        return marked.contains(partition) ? Unread.Transactions.IN_THE_PARTITION : Unread.Transactions.IN_THE_TOPIC;
    }

    /** In milliseconds, as far as it is known now. Asking makes the history keep that offset, and look it up. */
    long age(TopicPartition partition, long offset, long now) {
        LogClock clock = clocks.get(partition);
        if (clock == null) {
            return 0;
        }
        clock.unread.add(offset);
        unreadTopics.add(partition.topic());
        return clock.age(offset, now);
    }

    boolean knowsAge(TopicPartition partition, long offset) {
        LogClock clock = clocks.get(partition);
        return clock != null && clock.encloses(offset);
    }

    /** Forgets what is no longer needed, once every group has been added. */
    void prune(long now) {
        clocks.keySet().removeIf(partition -> !topics.contains(partition.topic()));
        transactional.retainAll(topics);
        marked.retainAll(clocks.keySet());
        clocks.values().forEach(clock -> clock.prune(now));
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
            retentions.putAll(cluster.brokers.retentions(unknown, cluster.timeout.dividedBy(4)));
        }
    }

    /** In milliseconds, or without end where it is not known. */
    long retention(String topic) {
        return retentions.getOrDefault(topic, Long.MAX_VALUE);
    }
}
