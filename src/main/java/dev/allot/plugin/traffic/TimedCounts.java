package dev.allot.plugin.traffic;

import dev.allot.core.group.Topic;
import dev.allot.traffic.load.Weights;
import dev.allot.traffic.offsets.Offsets;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;

/**
 * How many records each partition got in the last stretch of time, going by their timestamps.
 *
 * <p>Producers set the timestamps (KIP-32), and a mirrored topic keeps those from upstream. If they trail by 20
 * seconds, the last 30 seconds hold only 10 seconds' records, and a hot partition looks cold. So where a log is seen to
 * grow, its count is taken to cover the time up to its newest timestamp, not up to now.
 *
 * @param starts the first record of the stretch in each log
 * @param newest the record with the latest timestamp in each
 * @param millis when the stretch ends
 */
record TimedCounts(Offsets ends, Offsets starts, Offsets newest, long millis, Duration stretch) {
    /**
     * A share of the stretch. Timestamps that are off by less than this are taken as right, and a count that covers
     * less than this is not used.
     */
    private static final double NEGLIGIBLE_SHARE = 0.1;

    /** Whether its timestamps can be taken at their word, without watching the log. */
    boolean isUpToDate(TopicPartition partition) {
        return isDated(partition) && !(Math.abs(1 - covered(partition)) > NEGLIGIBLE_SHARE);
    }

    /** Whether the stretch begins with a record, and one that is not from the future. */
    private boolean isDated(TopicPartition partition) {
        return starts.timestampOf(partition) < millis + stretch.toMillis();
    }

    /** The share of the stretch that lies before the newest timestamp. NaN if that is unknown. */
    private double covered(TopicPartition partition) {
        return 1 - (millis - newest.timestampOf(partition)) / stretch.toMillis();
    }

    /**
     * Records a second. Where the timestamps are no guide, they come from the logs' growth since the earlier reading.
     */
    double[] rates(Topic topic, Offsets before) {
        List<TopicPartition> partitions = IntStream.range(0, topic.partitions())
                .mapToObj(number -> new TopicPartition(topic.name(), number))
                .toList();
        List<TopicPartition> growing = partitions.stream()
                .filter(partition -> ends.of(partition) > before.of(partition))
                .toList();
        if (growing.stream().anyMatch(partition -> !isDated(partition) || covered(partition) < NEGLIGIBLE_SHARE)) {
            return Weights.rates(
                    partitions.stream()
                            .mapToDouble(partition -> Math.max(0, ends.of(partition) - before.of(partition)))
                            .toArray(),
                    ends.secondsSince(before));
        }
        double[] coverages = growing.stream()
                .filter(partition -> hasFreshTimestamp(partition, before))
                .mapToDouble(this::covered)
                .sorted()
                .toArray();
        // A quiet partition's timestamps are taken to trail as its topic's do.
        double usual = coverages.length == 0 ? 1 : coverages[coverages.length / 2];
        return Weights.rates(
                partitions.stream()
                        .mapToDouble(partition ->
                                count(partition) / (hasFreshTimestamp(partition, before) ? covered(partition) : usual))
                        .toArray(),
                stretch.toMillis() / 1e3);
    }

    /**
     * Whether the record with the newest timestamp arrived since the earlier reading. An old record with a timestamp in
     * the future says nothing about how far today's timestamps trail.
     */
    private boolean hasFreshTimestamp(TopicPartition partition, Offsets before) {
        return newest.of(partition) >= before.of(partition) && covered(partition) >= NEGLIGIBLE_SHARE;
    }

    /** Without a record in the stretch a partition is idle. One that did not answer is unknown. */
    private double count(TopicPartition partition) {
        if (!starts.found().containsKey(partition)) {
            return Double.NaN;
        }
        return isDated(partition) ? Math.max(0, ends.of(partition) - starts.of(partition)) : 0;
    }
}
