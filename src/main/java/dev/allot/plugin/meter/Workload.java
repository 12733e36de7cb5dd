package dev.allot.plugin.meter;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What a consumer's recent batches say about its load. The costs are fitted when they are first needed.
 *
 * <p>Some time is spent once a batch, whatever its size: a commit, a bulk insert, or Spring's {@code idleBetweenPolls}.
 * A consumer that does so may never wait, and yet have room, since its batches just grow with the traffic. So each
 * record is charged only the share of that time which it would bear in a full batch. With 100 ms a batch and
 * {@code max.poll.records=500}, a batch of 50 records counts 10 ms of the 100.
 */
public final class Workload {
    public static final Workload NONE = new Workload(List.of(), List.of(), 1, false);

    /** A consumer that works less than this is idle or hands its work to other threads, so its timings are no costs. */
    private static final double LEAST_MEASURABLE_SHARE = 0.05;

    /** A consumer that is falling behind still waits now and then, for a fetch. */
    private static final double SATURATED = 0.85;

    /** One batch. */
    public record TimedBatch(double seconds, double secondsPerRecord) {}

    /** A member whose pace differs by more than this share from the earlier windows' has changed. */
    private static final double SAME_PACE = 0.15;

    /** The slices of a little over the last window. Older ones are in {@link #earlier}. */
    private final List<Slice> slices;

    private final List<Slice> earlier;
    private final int fullBatch;
    private final boolean warm;
    private @Nullable List<Batch> batches;
    private @Nullable CostFit fit;

    Workload(List<Slice> slices, List<Slice> earlier, int fullBatch, boolean warm) {
        this.slices = slices;
        this.earlier = earlier;
        this.fullBatch = fullBatch;
        this.warm = warm;
    }

    /** The share of its time that its records needed, from 0 to 1. */
    public double busyShare() {
        return busyShare(slices, fit().nanosPerBatch());
    }

    /** Whether it hardly waited in the last slice. This is cheap, and holds whenever {@link #isSaturated()} does. */
    public boolean neverWaits() {
        return busyShare(lastSlice(), 0) >= SATURATED;
    }

    /** Whether it could have taken little more in the last slice. */
    public boolean isSaturated() {
        return neverWaits() && busyShare(lastSlice(), fit().nanosPerBatch()) >= SATURATED;
    }

    private List<Slice> lastSlice() {
        return slices.subList(Math.max(0, slices.size() - 1), slices.size());
    }

    private double busyShare(List<Slice> some, double nanosPerBatch) {
        double spare = nanosPerBatch * (sum(some, Slice::batches) - sum(some, Slice::records) / fullBatch);
        double needed = Math.max(0, sum(some, Slice::worked) - spare) + sum(some, Slice::blocked);
        return some.isEmpty() ? 0 : Math.min(1, needed / sum(some, Slice::length));
    }

    /**
     * Seconds a record, by partition, with NaN where too few were seen. All are NaN if it has hardly anything to do.
     * Empty if it is too early to tell, or if the work is done elsewhere.
     */
    public double[] costs(List<TopicPartition> partitions) {
        double worked = sum(slices, Slice::worked);
        if (!warm || worked < sum(slices, Slice::blocked)) {
            return new double[0];
        }
        if (worked <= LEAST_MEASURABLE_SHARE * sum(slices, Slice::length)) {
            return partitions.stream().mapToDouble(partition -> Double.NaN).toArray();
        }
        double shared = fit().nanosPerBatch() / fullBatch;
        return Arrays.stream(fit().nanosPerRecord(partitions))
                .map(own -> (own + shared) / 1e9)
                .toArray();
    }

    /** The variance that chance adds to the time of each second of work, in seconds. */
    public double noise() {
        return fit().variance(batches()) / 1e9;
    }

    /** The batches that took longer than this, stalls aside, with the longest first. */
    public List<TimedBatch> batchesOver(double seconds) {
        if (slices.stream()
                .flatMap(slice -> slice.sample().stream())
                .noneMatch(batch -> batch.nanos() > seconds * 1e9)) {
            return List.of();
        }
        return batches().stream()
                .map(batch -> new TimedBatch(batch.nanos() / 1e9, batch.nanosPerRecord() / 1e9))
                .filter(timed -> timed.seconds > seconds)
                .sorted(Comparator.comparingDouble(TimedBatch::seconds).reversed())
                .toList();
    }

    private synchronized List<Batch> batches() {
        if (batches == null) {
            batches = Stalls.without(slices, all());
        }
        return batches;
    }

    /**
     * One window has too few batches to tell partitions apart, so earlier ones count too unless the pace has changed.
     */
    private synchronized CostFit fit() {
        if (fit == null) {
            List<Batch> before = Stalls.without(earlier, all());
            CostFit pooled = CostFit.of(
                    Stream.concat(before.stream(), batches().stream()).toList());
            double change = Math.abs(Math.log(pooled.timeOverExpected(batches()) / pooled.timeOverExpected(before)));
            fit = change > SAME_PACE && change > 3 * chance(CostFit.of(before)) ? CostFit.of(batches()) : pooled;
        }
        return fit;
    }

    /** The share by which the recent batches' time may be off, going by an earlier fit. */
    private double chance(CostFit before) {
        return Math.sqrt(before.variance(batches())
                / batches().stream().mapToDouble(Batch::nanos).sum());
    }

    private List<Slice> all() {
        return Stream.concat(earlier.stream(), slices.stream()).toList();
    }

    private static double sum(List<Slice> some, ToLongFunction<Slice> figure) {
        return (double) some.stream().mapToLong(figure).sum();
    }
}
