package dev.allot.cluster.kafka;

import dev.allot.core.Buckets;
import dev.allot.diagnose.imports.ImportedMember;
import dev.allot.traffic.load.Weights;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * A group at one moment, as its cluster shows it. The arrays follow {@link Shape#partitions()}, and hold -1 for what is
 * not known. A partition whose end is not known has no leader that answers.
 *
 * @param millis when the log ends were read, by {@link ClusterReader#now()}
 * @param undecided how many offsets lie past the last stable one, in transactions that are still open
 */
public record Snapshot(long millis, Shape shape, long[] committed, long[] ends, long[] undecided, long[] starts) {

    /**
     * What changes only with a rebalance or with the topics.
     *
     * @param owners for each partition, an index into the members, or -1
     * @param protocol null while the broker assigns for classic members, as it does beside one of KIP-848
     * @param coordinator the id of its broker, or -1 for a group without members
     */
    public record Shape(
            List<LiveTopic> topics,
            List<TopicPartition> partitions,
            List<ImportedMember> members,
            List<Integer> owners,
            boolean rebalancing,
            String assignor,
            @Nullable GroupType protocol,
            int coordinator) {

        /** By member: the indexes of its partitions. */
        public int[][] held() {
            return Buckets.byKey(
                    members.size(), owners.stream().mapToInt(owner -> owner).toArray());
        }
    }

    /** A topic that is made anew gets another id. The racks are null where no broker has one. */
    public record LiveTopic(
            String name,
            Uuid id,
            List<TopicPartition> partitions,
            @Nullable List<List<@Nullable String>> racks) {}

    public int size() {
        return ends.length;
    }

    public long lag(int partition) {
        return committed[partition] < 0 ? 0 : Math.max(0, ends[partition] - committed[partition]);
    }

    /** How far an offset has grown. It is 0 if it went back, or if either is not known. */
    public static long growth(long from, long to) {
        return from < 0 ? 0 : Math.max(0, to - from);
    }

    /** By partition: the records a second that arrived, with the differences that chance explains taken out. */
    public static double[] arrivalRates(Snapshot from, Snapshot to) {
        double[] rates = new double[to.size()];
        int first = 0;
        for (LiveTopic topic : to.shape.topics) {
            double[] counts = IntStream.range(first, first + topic.partitions.size())
                    .mapToDouble(at -> growth(from.ends[at], to.ends[at]))
                    .toArray();
            System.arraycopy(
                    Weights.rates(counts, Math.max(1, to.millis - from.millis) / 1e3), 0, rates, first, counts.length);
            first += counts.length;
        }
        return rates;
    }

    /**
     * Of snapshots in the order of time: the latest that is at least so much older than the last, or else the first.
     */
    public static Snapshot before(List<Snapshot> snapshots, long millis) {
        int at = snapshots.size() - 1;
        // Readings are never quite on time.
        double limit = snapshots.get(at).millis - 0.98 * millis;
        while (at > 0 && snapshots.get(at).millis > limit) {
            at--;
        }
        return snapshots.get(at);
    }

    /** The same figures, in the memory of an earlier snapshot wherever they have not changed. */
    public Snapshot sharing(Snapshot earlier) {
        return new Snapshot(
                millis,
                shape.equals(earlier.shape) ? earlier.shape : shape,
                shared(committed, earlier.committed),
                shared(ends, earlier.ends),
                shared(undecided, earlier.undecided),
                shared(starts, earlier.starts));
    }

    private static long[] shared(long[] figures, long[] earlier) {
        return Arrays.equals(figures, earlier) ? earlier : figures;
    }
}
