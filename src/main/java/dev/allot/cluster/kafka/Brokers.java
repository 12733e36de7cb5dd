package dev.allot.cluster.kafka;

import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * All that Allot asks of a cluster in order to read it, and the clock by which it does so. Tests put a simulated
 * cluster here. Each part of an answer can fail on its own.
 */
public interface Brokers extends AutoCloseable {
    /** Which offset of a log is asked for. */
    enum Position {
        END,
        LAST_STABLE,
        START
    }

    /** The offsets that came in time, and when the last of them did. */
    record LogOffsets(long millis, Map<TopicPartition, ListOffsetsResultInfo> found) {
        /** It is {@link Snapshot#UNKNOWN} if it did not come. */
        long of(TopicPartition partition) {
            ListOffsetsResultInfo info = found.get(partition);
            return info == null ? Snapshot.UNKNOWN : info.offset();
        }
    }

    /** Milliseconds since the epoch, by a clock that is never set back or forward. */
    long now();

    /** The groups of a broker that does not answer are left out. */
    Collection<GroupListing> list(ListGroupsOptions which, Duration limit)
            throws ExecutionException, InterruptedException;

    Map<String, ? extends Future<ConsumerGroupDescription>> describe(Collection<String> groupIds, Duration limit);

    Map<String, ? extends Future<Map<TopicPartition, OffsetAndMetadata>>> committed(
            Collection<String> groupIds, Duration limit);

    Map<String, ? extends Future<TopicDescription>> topics(Collection<String> names, Duration limit);

    /** It fails only if no partition can be read. */
    LogOffsets offsets(Collection<TopicPartition> partitions, Position which, Duration limit)
            throws ExecutionException, InterruptedException;

    /** The first record of each partition whose timestamp is at least the given one. What fails is left out. */
    Map<TopicPartition, ListOffsetsResultInfo> firstFrom(Map<TopicPartition, Long> timestamps, Duration limit)
            throws InterruptedException;

    /** In milliseconds, for those of the topics that delete by age and whose settings may be read. */
    Map<String, Long> retentions(Collection<String> topics, Duration limit) throws InterruptedException;

    @Override
    void close();
}
