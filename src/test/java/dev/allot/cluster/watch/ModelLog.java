package dev.allot.cluster.watch;

import dev.allot.diagnose.sizing.Sizing;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.common.TopicPartition;

/** One partition of a {@link ModelCluster}. */
final class ModelLog {
    private static final int REMEMBERED_SECONDS = 20_000;

    final TopicPartition id;

    long start;
    long end;
    long stable;

    /** The offsets that hold no record for a consumer: markers, and aborted records. */
    final BitSet blanks = new BitSet();

    /** The length of its producer's transactions in seconds, or 0 if there are none. */
    int transactionSeconds;

    /** The offsets before this have been compacted, and only one in five is left. */
    long compactedTo;

    /** By how many seconds its records' timestamps lie in the past. */
    long timestampsTrail;

    boolean hasLeader = true;
    boolean isReachable = true;

    /** By how much its leader understates the end. */
    long endError;

    /** By second. */
    private final List<Long> ends = new ArrayList<>();

    private int openFor;

    ModelLog(TopicPartition id) {
        this.id = id;
    }

    void append(long records) {
        end += records;
        stable = transactionSeconds == 0 ? end : stable;
    }

    /** Ends a second. */
    void tick(int now) {
        if (stable < end && ++openFor >= transactionSeconds) {
            endTransaction();
        }
        while (ends.size() <= Math.min(now, REMEMBERED_SECONDS)) {
            // A log that is made during the story was empty before.
            ends.add(ends.size() < now ? 0 : end);
        }
    }

    void endTransaction() {
        blanks.set((int) end++);
        stable = end;
        openFor = 0;
    }

    void abort(int records) {
        end += records;
        blanks.set((int) stable, (int) end);
        endTransaction();
    }

    /** The records from an offset on that a consumer would get. */
    long recordsFrom(long offset) {
        long from = Math.min(stable, Math.max(start, offset));
        return stable
                - from
                - (blanks.isEmpty() ? 0 : blanks.get((int) from, (int) stable).cardinality());
    }

    long endAt(int second) {
        return second < 0 || ends.isEmpty() ? 0 : ends.get(Math.min(second, ends.size() - 1));
    }

    /** The second in which an offset was written, or the number of seconds so far if it has not been. */
    int secondOf(long offset) {
        return Sizing.first(0, ends.size(), second -> second == ends.size() || ends.get(second) > offset);
    }

    ListOffsetsResultInfo firstFrom(long millis) {
        long second = Math.floorDiv(millis - ModelCluster.EPOCH + 999, 1000) + timestampsTrail;
        long offset = Math.max(start, second <= 0 ? 0 : second >= ends.size() ? end : ends.get((int) second - 1));
        return offset >= end
                ? new ListOffsetsResultInfo(-1, -1, Optional.empty())
                : new ListOffsetsResultInfo(
                        offset, ModelCluster.EPOCH + 1000 * (secondOf(offset) - timestampsTrail), Optional.empty());
    }
}
