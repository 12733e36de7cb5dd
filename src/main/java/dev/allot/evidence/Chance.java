package dev.allot.evidence;

import dev.allot.core.group.Topics;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * How far a count of records varies by chance. Without keys a producer fills one partition's batch before it draws the
 * next, so chance is coarser than single records.
 *
 * @param lump how many records reach a partition together
 */
record Chance(double lump) {
    static final Chance NONE = new Chance(1);

    /** About what a producer's default batch of 16 KB holds of records of 150 bytes. */
    private static final double BATCH = 100;

    /** The quieter half of each topic shows the lump, whatever keys are hot. */
    static Chance in(Topics topics) {
        double sum = 0;
        double all = 0;
        for (int topic = 0; topics.haveWeights() && topic < topics.count(); topic++) {
            double[] weights = IntStream.range(topics.first(topic), topics.end(topic))
                    .mapToDouble(topics::weightOf)
                    .sorted()
                    .toArray();
            int half = (weights.length + 1) / 2;
            double median = weights[half - 1];
            double variance = Arrays.stream(weights, 0, half)
                            .map(weight -> (median - weight) * (median - weight))
                            .sum()
                    / half;
            double total = Arrays.stream(weights).sum();
            sum += total * (median == 0 ? BATCH : Math.min(BATCH, 2 * variance / median));
            all += total;
        }
        return all > 0 ? new Chance(Math.max(1, sum / all)) : NONE;
    }

    /** The standard deviation of so many records. */
    double deviation(double records) {
        return Math.sqrt(lump * records);
    }
}
