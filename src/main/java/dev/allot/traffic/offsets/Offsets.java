package dev.allot.traffic.offsets;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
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
    private static final int PARTITIONS_IN_A_CALL = 500;
    private static final int MOST_CALLS = 8;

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
        ListOffsetsOptions options = new ListOffsetsOptions(isolation).timeoutMs((int) limit.toMillis());
        AtomicLong lastAnswer = new AtomicLong(System.nanoTime());
        Map<TopicPartition, Future<ListOffsetsResultInfo>> parts = new HashMap<>();
        for (Map<TopicPartition, OffsetSpec> call : inCalls(asked)) {
            ListOffsetsResult result = admin.listOffsets(call, options);
            for (TopicPartition partition : call.keySet()) {
                parts.put(partition, result.partitionResult(partition).thenApply(info -> {
                    lastAnswer.set(System.nanoTime());
                    return info;
                }));
            }
        }
        Map<TopicPartition, ListOffsetsResultInfo> found = Answers.within(limit, parts);
        return new Offsets(lastAnswer.get(), found);
    }

    /**
     * The partitions of topics with numbered names have nearly the same hash codes, and Kafka's client then takes a time
     * that grows with the square of their number. So they are dealt out over a few calls. Each call costs a round trip.
     */
    private static List<Map<TopicPartition, OffsetSpec>> inCalls(Map<TopicPartition, OffsetSpec> asked) {
        List<Map<TopicPartition, OffsetSpec>> calls = Stream.<Map<TopicPartition, OffsetSpec>>generate(HashMap::new)
                .limit(Math.min(MOST_CALLS, 1 + asked.size() / PARTITIONS_IN_A_CALL))
                .toList();
        int dealt = 0;
        for (var question : asked.entrySet()) {
            calls.get(dealt++ % calls.size()).put(question.getKey(), question.getValue());
        }
        return calls;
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
