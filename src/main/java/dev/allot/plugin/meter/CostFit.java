package dev.allot.plugin.meter;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * What a record of each partition takes, when only whole batches were timed. The model is
 *
 * <pre>a batch's time = a fixed time + the sum over its partitions of records × cost</pre>
 *
 * <p>All costs start out equal. Each round shares every batch's time among its partitions in proportion to records ×
 * the cost so far, and takes a partition's shares ÷ its records as its new cost. This is the Richardson–Lucy iteration.
 *
 * <p>Say that 10 records of A took 10 ms, and 10 of A with 10 of B took 40 ms. The first round splits the 40 ms evenly,
 * which gives A 1.5 ms a record and B 2 ms. Later rounds approach the exact answer, 1 ms and 3 ms.
 *
 * <p>Between rounds, a straight line through all batches gives the fixed time. A richer model always fits a little
 * better, so the fixed time and the differences between partitions are kept only as far as they explain the batches
 * better than chance would.
 */
final class CostFit {
    private static final int MOST_ROUNDS = 100;
    private static final int MOST_STEPS = 1_000_000;
    private static final int FEWEST_RECORDS = 3;

    /** A fixed time must lower the error by this many times the noise, which is about three standard deviations. */
    private static final double FIXED_TIME_EVIDENCE = 9;

    private final List<Batch> batches;
    private final Map<TopicPartition, Integer> indexes = new HashMap<>();

    /** By batch: its partitions' indexes. */
    private final int[][] parts;

    private final double[] records;
    private final double[] costs;
    private double fixed;

    /** The error that chance alone causes in one batch. */
    private final double noise;

    /** The error, with a charge for the partitions' differences if it keeps them. */
    private final double score;

    static CostFit of(List<Batch> batches) {
        CostFit plain = new CostFit(batches, false);
        CostFit withFixed = new CostFit(batches, true);
        return plain.score - withFixed.score > FIXED_TIME_EVIDENCE * withFixed.noise ? withFixed : plain;
    }

    private CostFit(List<Batch> batches, boolean withFixed) {
        this.batches = batches;
        parts = batches.stream()
                .map(batch -> Arrays.stream(batch.partitions())
                        .mapToInt(partition -> indexes.computeIfAbsent(partition, key -> indexes.size()))
                        .toArray())
                .toArray(int[][]::new);
        records = new double[indexes.size()];
        int steps = 1;
        for (int batch = 0; batch < parts.length; batch++) {
            for (int at = 0; at < parts[batch].length; at++, steps++) {
                records[parts[batch][at]] += batches.get(batch).counts()[at];
            }
        }
        double total = batches.stream().mapToDouble(Batch::nanos).sum();
        costs = new double[records.length];
        Arrays.fill(costs, total / Arrays.stream(records).sum());
        for (int round = withFixed ? 5 : 0; round > 0; round--) {
            fitLine();
        }
        double[] alike = costs.clone();
        double fixedIfAlike = fixed;
        double errorIfAlike = error();
        for (int round = Math.min(MOST_ROUNDS, MOST_STEPS / steps); round > 0; round--) {
            shareOut();
            if (withFixed) {
                fitLine();
            }
        }
        double error = error();
        // With few batches the fit looks better than it is. So the noise starts from a prior of 20%, weighted as two
        // batches.
        noise = (error + 2 * 0.2 * 0.2 * total / parts.length) / (2 + Math.max(0, parts.length - costs.length));
        // Each extra cost lowers the error by about one noise even if all partitions are alike. Twice that is put down
        // to chance, and the differences between the costs shrink by that share of the improvement.
        double byChance = 2 * (costs.length - 1) * noise;
        double real = errorIfAlike - error > byChance ? 1 - byChance / (errorIfAlike - error) : 0;
        Arrays.setAll(costs, index -> alike[index] + real * (costs[index] - alike[index]));
        fixed = fixedIfAlike + real * (fixed - fixedIfAlike);
        score = Math.min(errorIfAlike, error + byChance);
    }

    private void shareOut() {
        double[] shares = new double[costs.length];
        for (int batch = 0; batch < parts.length; batch++) {
            double ratio = batches.get(batch).nanos() / (fixed + variable(batch));
            for (int at = 0; at < parts[batch].length; at++) {
                shares[parts[batch][at]] += ratio * batches.get(batch).counts()[at];
            }
        }
        Arrays.setAll(costs, index -> costs[index] * shares[index] / Math.max(1, records[index]));
    }

    /**
     * Sets the fixed time and scales all costs, by least squares. A longer batch may be further off, so it weighs less.
     */
    private void fitLine() {
        double weights = 0;
        double sumX = 0;
        double sumY = 0;
        double sumXx = 0;
        double sumXy = 0;
        for (int batch = 0; batch < parts.length; batch++) {
            double x = variable(batch);
            double y = batches.get(batch).nanos();
            double weight = 1 / (fixed + x);
            weights += weight;
            sumX += weight * x;
            sumY += weight * y;
            sumXx += weight * x * x;
            sumXy += weight * x * y;
        }
        double spread = sumXx - sumX * sumX / weights;
        // Batches of one size cannot tell the two apart.
        if (spread > 1e-6 * sumXx) {
            double steepest = sumY / sumX;
            double slope = Math.min(steepest, Math.max(steepest / 1000, (sumXy - sumX * sumY / weights) / spread));
            fixed = (sumY - slope * sumX) / weights;
            Arrays.setAll(costs, index -> costs[index] * slope);
        }
    }

    /** The part of a batch's expected time that depends on its records. Never 0, so that it can divide. */
    private double variable(int batch) {
        double nanos = 1;
        for (int at = 0; at < parts[batch].length; at++) {
            nanos += costs[parts[batch][at]] * batches.get(batch).counts()[at];
        }
        return nanos;
    }

    /** The Poisson deviance, which is what the iteration lowers. */
    private double error() {
        double error = 0;
        for (int batch = 0; batch < parts.length; batch++) {
            double expected = fixed + variable(batch);
            double nanos = Math.max(1, batches.get(batch).nanos());
            error += 2 * (nanos * Math.log(nanos / expected) - nanos + expected);
        }
        return error;
    }

    /** The time that some of the fitted batches took, as a multiple of what the model expects. NaN for no batches. */
    double timeOverExpected(List<Batch> some) {
        return some.stream().mapToDouble(Batch::nanos).sum()
                / some.stream().mapToDouble(this::expected).sum();
    }

    /**
     * The variance that chance adds to each nanosecond of work in batches like these, whose error is in proportion to
     * their length.
     */
    double variance(List<Batch> some) {
        double squares = 0;
        double total = 0;
        for (Batch batch : some) {
            squares += batch.nanos() * batch.nanos();
            total += batch.nanos();
        }
        double meanBatch = batches.stream().mapToDouble(Batch::nanos).average().orElse(0);
        return total == 0 ? 0 : noise / meanBatch * squares / total;
    }

    private double expected(Batch batch) {
        double nanos = fixed;
        for (int at = 0; at < batch.counts().length; at++) {
            nanos += batch.counts()[at] * costs[indexes.getOrDefault(batch.partitions()[at], 0)];
        }
        return nanos;
    }

    double nanosPerBatch() {
        return fixed;
    }

    /** NaN for a partition with too few records. */
    double[] nanosPerRecord(List<TopicPartition> partitions) {
        return partitions.stream()
                .map(indexes::get)
                .mapToDouble(index -> index == null || records[index] < FEWEST_RECORDS ? Double.NaN : costs[index])
                .toArray();
    }
}
