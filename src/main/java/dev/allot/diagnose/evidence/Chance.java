package dev.allot.diagnose.evidence;

import dev.allot.core.group.Topics;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * How far a partition's count of records varies by chance. A producer of records without keys fills a batch for one
 * partition before it picks the next (KIP-794), so the count varies as a number of batches does. For example, 10,000
 * records that come singly have a standard deviation of 100, and in batches of 100 one of 1,000.
 *
 * @param batchSize how many records reach a partition together
 */
record Chance(double batchSize) {
    static final Chance NONE = new Chance(1);

    /** About what a producer's default batch of 16 KB holds of records of 150 bytes. */
    private static final double DEFAULT_BATCH = 100;

    /**
     * Estimates the batch size as the variance of the counts over their median. Only the quieter half of each topic is
     * used, because a hot key would pass for chance.
     */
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
            sum += total * (median == 0 ? DEFAULT_BATCH : Math.min(DEFAULT_BATCH, 2 * variance / median));
            all += total;
        }
        return all > 0 ? new Chance(Math.max(1, sum / all)) : NONE;
    }

    /** The standard deviation of so many records. */
    double deviation(double records) {
        return Math.sqrt(batchSize * records);
    }
}
