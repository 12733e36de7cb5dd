package dev.allot.cluster.kafka;

import dev.allot.api.contract.Running;
import dev.allot.core.Buckets;
import dev.allot.diagnose.imports.ImportedMember;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * A group at one moment, as its cluster shows it. The arrays follow {@link Shape#partitions()}, and are negative for
 * what is not known.
 *
 * @param askedAt when the commits were asked for, by {@link Brokers#now()}
 * @param millis when the log ends were read, which is later
 * @param undecided how many offsets lie past the last stable one, in transactions that are still open
 */
public record Snapshot(
        long askedAt, long millis, Shape shape, long[] committed, long[] ends, long[] undecided, long[] starts) {
    public static final long UNKNOWN = -1;

    /** In place of the end of a partition that is offline for everybody, and not just out of Allot's reach. */
    public static final long NO_LEADER = -2;

    /**
     * What changes only with a rebalance or with the topics.
     *
     * @param owners for each partition, an index into the members, or -1
     * @param protocol null while the broker assigns for classic members, as it does beside one of KIP-848
     * @param coordinator the id of its broker, or -1 for a group without members
     * @param steeringMembers how many of Allot's own are in the group. They are not among its members.
     * @param hasIgnoredTopics whether it reads a topic that the watch leaves out
     */
    public record Shape(
            List<LiveTopic> topics,
            List<TopicPartition> partitions,
            List<ImportedMember> members,
            List<Integer> owners,
            boolean rebalancing,
            String assignor,
            @Nullable GroupType protocol,
            int coordinator,
            int steeringMembers,
            boolean hasIgnoredTopics) {
        /** Whether Allot's members make the broker assign for classic ones. */
        public boolean isConverted() {
            return protocol == null && steeringMembers > 0;
        }

        /** Whether its members are a fleet's workers. */
        public boolean isFleet() {
            return assignor.equals(Running.FLEET);
        }

        /** By member: the indexes of its partitions. */
        public int[][] held() {
            return Buckets.byKey(
                    members.size(), owners.stream().mapToInt(owner -> owner).toArray());
        }

        /** Each topic, in order, with the indexes of its partitions. */
        public List<TopicRange> ranges() {
            List<TopicRange> ranges = new ArrayList<>();
            int first = 0;
            for (LiveTopic topic : topics) {
                ranges.add(new TopicRange(topic, first, first + topic.partitions.size()));
                first += topic.partitions.size();
            }
            return ranges;
        }

        public List<String> memberIds() {
            return members.stream().map(ImportedMember::id).toList();
        }
    }

    /** A topic that is made anew gets another id. The racks are null where no broker has one. */
    public record LiveTopic(
            String name,
            Uuid id,
            List<TopicPartition> partitions,
            @Nullable List<List<@Nullable String>> racks) {}

    /** A topic's partitions have the indexes from the first up to the end. */
    public record TopicRange(LiveTopic topic, int first, int end) {
        public IntStream indexes() {
            return IntStream.range(first, end);
        }

        public double[] of(double[] byPartition) {
            return Arrays.copyOfRange(byPartition, first, end);
        }
    }

    public int size() {
        return ends.length;
    }

    /** The same group with only some of its topics. */
    public Snapshot with(List<TopicRange> kept) {
        if (kept.size() == shape.topics.size()) {
            return this;
        }
        int[] indexes = kept.stream().flatMapToInt(TopicRange::indexes).toArray();
        return new Snapshot(
                askedAt,
                millis,
                new Shape(
                        kept.stream().map(TopicRange::topic).toList(),
                        Arrays.stream(indexes).mapToObj(shape.partitions::get).toList(),
                        shape.members,
                        Arrays.stream(indexes).mapToObj(shape.owners::get).toList(),
                        shape.rebalancing,
                        shape.assignor,
                        shape.protocol,
                        shape.coordinator,
                        shape.steeringMembers,
                        shape.hasIgnoredTopics),
                pick(committed, indexes),
                pick(ends, indexes),
                pick(undecided, indexes),
                pick(starts, indexes));
    }

    /** The figures at these indexes. A negative index gives {@link #UNKNOWN}. */
    public static long[] pick(long[] figures, int[] indexes) {
        return Arrays.stream(indexes)
                .mapToLong(at -> at < 0 ? UNKNOWN : figures[at])
                .toArray();
    }
}
