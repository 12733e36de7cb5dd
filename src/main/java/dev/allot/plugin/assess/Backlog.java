package dev.allot.plugin.assess;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Compares what arrives in a saturated member's partitions with what it reads, both as work: records × cost. A stretch
 * of time is cut into thirds, and the member is falling behind only if more work arrived than it did in each of them.
 *
 * <p>For a member that does 10 seconds of work in each third, arrivals of 12, 12 and 12 are an overload. Arrivals of
 * 30, 5 and 5 are a burst, from which it is already recovering. An old backlog does not count, and neither does an
 * outage.
 */
final class Backlog {
    private static final int MOST_READINGS = 100;

    /** A backlog that has grown by less is not worth a rebalance. */
    private static final double LEAST_SECONDS = 1;

    /** In standard deviations, of records that arrive at random and of batches whose time varies. */
    private static final double BEYOND_CHANCE = 3;

    /** Both by partition. An end that could not be read is NaN. */
    private record BacklogReading(long nanos, double[] ends, double[] read) {}

    /**
     * A stretch over which the member fell behind.
     *
     * @param need the work that arrived, as a multiple of what it did
     * @param arrived by partition: the work that arrived
     */
    record Overload(long from, long to, double need, double[] arrived) {
        /** For how many seconds a record waited at that time, at least. */
        double delayAt(long nanos) {
            return (nanos - from) / 1e9 * (1 - 1 / need);
        }
    }

    private final List<BacklogReading> readings = new ArrayList<>();

    void add(long nanos, double[] ends, double[] read) {
        if (readings.size() == MOST_READINGS) {
            readings.remove(0);
        }
        readings.add(new BacklogReading(nanos, ends, read));
    }

    /** Whether it may be falling behind, going by the last few readings. */
    boolean mayBeGrowing(double[] costs) {
        BacklogReading last = readings.get(readings.size() - 1);
        BacklogReading first = readings.get(Math.max(0, readings.size() - 5));
        return readings.size() > 1 && work(arrivals(first, last), costs) >= work(reads(first, last), costs);
    }

    /**
     * The stretches up to now over which it fell behind, with the shortest first. A slight overload takes a long one.
     */
    List<Overload> overloads(long shortestNanos, double[] costs, double noise) {
        List<Overload> overloads = new ArrayList<>();
        int last = readings.size() - 1;
        double length = shortestNanos;
        for (int first = last - 3; first >= 0; first--) {
            long nanos = readings.get(last).nanos - readings.get(first).nanos;
            if (nanos >= length) {
                overload(first, last, costs, noise).ifPresent(overloads::add);
                length = 1.25 * nanos;
            }
        }
        return overloads;
    }

    private Optional<Overload> overload(int first, int last, double[] costs, double noise) {
        double[][] arrived = new double[3][];
        double[] seconds = new double[3];
        for (int third = 0; third < 3; third++) {
            BacklogReading from = readings.get(first + Math.round(third * (last - first) / 3f));
            BacklogReading to = readings.get(first + Math.round((third + 1) * (last - first) / 3f));
            arrived[third] = arrivals(from, to);
            seconds[third] = (to.nanos - from.nanos) / 1e9;
            double done = work(reads(from, to), costs);
            // A member that reads nothing is stuck, which no rebalance mends.
            if (done <= 0 || work(arrived[third], costs) <= done) {
                return Optional.empty();
            }
        }
        double[] steady = new double[costs.length];
        double variance = 0;
        for (int at = 0; at < steady.length; at++) {
            double count = withoutBursts(new double[] {arrived[0][at], arrived[1][at], arrived[2][at]}, seconds);
            steady[at] = count * costs[at];
            variance += count * costs[at] * costs[at];
        }
        double done = work(reads(readings.get(first), readings.get(last)), costs);
        double total = Arrays.stream(steady).sum();
        Overload overload = new Overload(readings.get(first).nanos, readings.get(last).nanos, total / done, steady);
        return total - done > BEYOND_CHANCE * Math.sqrt(variance + noise * done)
                        && overload.delayAt(overload.to) >= LEAST_SECONDS
                ? Optional.of(overload)
                : Optional.empty();
    }

    /**
     * One partition's records over the three thirds. A burst in just one third is unlikely to recur in the same
     * partition, so each count is capped at the median rate plus what chance could add. Counts of 100, 100 and 900 give
     * about 330.
     */
    private static double withoutBursts(double[] counts, double[] seconds) {
        double[] rates = new double[3];
        Arrays.setAll(rates, third -> counts[third] / seconds[third]);
        Arrays.sort(rates);
        double total = 0;
        for (int third = 0; third < 3; third++) {
            double usual = rates[1] * seconds[third];
            total += Math.min(counts[third], usual + BEYOND_CHANCE * Math.sqrt(usual + 1));
        }
        return total;
    }

    private static double[] arrivals(BacklogReading from, BacklogReading to) {
        return differences(from.ends, to.ends);
    }

    private static double[] reads(BacklogReading from, BacklogReading to) {
        return differences(from.read, to.read);
    }

    private static double[] differences(double[] from, double[] to) {
        double[] differences = new double[to.length];
        Arrays.setAll(differences, at -> to[at] > from[at] ? to[at] - from[at] : 0);
        return differences;
    }

    private static double work(double[] records, double[] costs) {
        double work = 0;
        for (int at = 0; at < records.length; at++) {
            work += records[at] * costs[at];
        }
        return work;
    }
}
