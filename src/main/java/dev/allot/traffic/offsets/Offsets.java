package dev.allot.traffic.offsets;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/**
 * The offsets that the brokers gave by a deadline.
 *
 * @param nanos when the last of them came, by {@link System#nanoTime()}
 */
public record Offsets(long nanos, Map<TopicPartition, ListOffsetsResultInfo> found) {

    /**
     * The partitions that have a leader. For any other, Kafka's {@code Admin.listOffsets} retries until the deadline.
     */
    public static List<TopicPartition> online(Collection<TopicDescription> topics) {
        return topics.stream()
                .flatMap(topic -> topic.partitions().stream()
                        .filter(info -> info.leader() != null && !info.leader().isEmpty())
                        .map(info -> new TopicPartition(topic.name(), info.partition())))
                .toList();
    }

    public static Offsets read(Admin admin, Collection<TopicPartition> partitions, OffsetSpec which, Duration limit)
            throws ExecutionException, InterruptedException {
        return read(admin, partitions, which, IsolationLevel.READ_UNCOMMITTED, limit);
    }

    /** A partition that cannot be read in time is left out. It fails only if none can. */
    public static Offsets read(
            Admin admin,
            Collection<TopicPartition> partitions,
            OffsetSpec which,
            IsolationLevel isolation,
            Duration limit)
            throws ExecutionException, InterruptedException {
        Map<TopicPartition, OffsetSpec> asked = new HashMap<>();
        partitions.forEach(partition -> asked.put(partition, which));
        return read(admin, asked, isolation, limit);
    }

    public static Offsets read(
            Admin admin, Map<TopicPartition, OffsetSpec> asked, IsolationLevel isolation, Duration limit)
            throws ExecutionException, InterruptedException {
        ListOffsetsResult result =
                admin.listOffsets(asked, new ListOffsetsOptions(isolation).timeoutMs((int) limit.toMillis()));
        AtomicLong lastAnswer = new AtomicLong(System.nanoTime());
        Map<TopicPartition, Future<ListOffsetsResultInfo>> parts = new HashMap<>();
        for (TopicPartition partition : asked.keySet()) {
            parts.put(partition, result.partitionResult(partition).thenApply(info -> {
                lastAnswer.set(System.nanoTime());
                return info;
            }));
        }
        Map<TopicPartition, ListOffsetsResultInfo> found = Answers.within(limit, parts);
        return new Offsets(lastAnswer.get(), found);
    }

    public Map<TopicPartition, Long> byPartition() {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        found.forEach((partition, info) -> offsets.put(partition, info.offset()));
        return offsets;
    }

    /** NaN if it was not read, or if no record is as new as was asked for. */
    public double of(TopicPartition partition) {
        ListOffsetsResultInfo info = found.get(partition);
        return info == null || info.offset() < 0 ? Double.NaN : info.offset();
    }

    /** The timestamp of the record at that offset, where the question was about time. Otherwise NaN. */
    public double timestampOf(TopicPartition partition) {
        ListOffsetsResultInfo info = found.get(partition);
        return info == null || info.timestamp() < 0 ? Double.NaN : info.timestamp();
    }

    public double secondsSince(Offsets earlier) {
        return (nanos - earlier.nanos) / 1e9;
    }
}
