package dev.allot.cluster.scale;

import dev.allot.cluster.kafka.Snapshot;
import dev.allot.cluster.timeline.Moment;
import dev.allot.cluster.timeline.Rates;
import dev.allot.cluster.timeline.Stretch;
import dev.allot.cluster.timeline.Timeline;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/** What each partition of a group asks of its reader: now, and at most over the last few windows. */
final class Demand {
    /** The highest demand is remembered for so many windows, and part of one more. */
    static final int WINDOWS = 3;

    /** By partition: records a second, and records that wait. */
    record Work(double[] rates, double[] backlogs) {

        Work(int size) {
            this(new double[size], new double[size]);
        }

        double load(int partition, ScalePolicy policy) {
            return rates[partition] + backlogs[partition] / policy.catchUp().toSeconds();
        }

        void raiseTo(Work other) {
            Arrays.setAll(rates, at -> Math.max(rates[at], other.rates[at]));
            Arrays.setAll(backlogs, at -> Math.max(backlogs[at], other.backlogs[at]));
        }
    }

    final List<TopicPartition> partitions;

    private final long window;
    private final Deque<Work> highestByWindow = new ArrayDeque<>();
    private long windowBegan;

    /** Traffic that has lasted. A burst is not in it, unless it left a backlog. */
    Work now;

    /** By partition: the records a second that arrived just now. */
    double[] latest;

    Demand(List<TopicPartition> partitions, long window) {
        this.partitions = partitions;
        this.window = window;
        now = new Work(partitions.size());
        latest = now.rates;
    }

    /**
     * Takes in the latest reading, unless its rates are not known. The backlogs of the partitions that are left out do
     * not count, because more members would not shrink them.
     */
    boolean see(Timeline timeline, IntPredicate leftOut) {
        Rates rates = new Rates(timeline);
        Moment[] marks = new Moment[4];
        marks[0] = timeline.before(0);
        for (int step = 1; step < marks.length; step++) {
            marks[step] = timeline.before(Math.max(1, timeline.now() - marks[step - 1].millis()) + window / 10);
        }
        double[] mean = rates.evenArrivals(timeline.before(window), marks[0]);
        if (Arrays.stream(mean).anyMatch(Double::isNaN)) {
            return false;
        }
        double[][] slices = IntStream.range(1, marks.length)
                .mapToObj(step -> rates.evenArrivals(marks[step], marks[step - 1]))
                .toArray(double[][]::new);
        latest = slices[0];
        now = new Work(mean.length);
        Work highest = new Work(mean.length);
        for (int at = 0; at < mean.length; at++) {
            int partition = at;
            // The lowest lag leaves out what only waits for a commit.
            Stretch lately = timeline.stretch(new int[] {at}, marks[2].millis());
            long lowest = IntStream.range(0, lately.size())
                    .mapToLong(lately::lag)
                    .min()
                    .orElse(0);
            boolean hasBacklog = !leftOut.test(at) && lowest > mean[at] * window / 1e4;
            double lasting = Stream.of(slices)
                    .mapToDouble(slice -> Double.isNaN(slice[partition]) ? mean[partition] : slice[partition])
                    .min()
                    .orElseThrow();
            highest.rates[at] = Math.max(lasting, mean[at]);
            now.rates[at] = hasBacklog ? highest.rates[at] : lasting;
            now.backlogs[at] = hasBacklog ? lowest : 0;
        }
        leaveOutLoneBacklogs(timeline.shape());
        highest.raiseTo(now);
        if (highestByWindow.isEmpty() || timeline.now() - windowBegan >= window) {
            windowBegan = timeline.now();
            highestByWindow.addLast(highest);
        }
        if (highestByWindow.size() > WINDOWS + 1) {
            highestByWindow.removeFirst();
        }
        highestByWindow.getLast().raiseTo(highest);
        return true;
    }

    /**
     * More members cannot share the backlog of a single partition. So each backlog counts for at most twice the sum of
     * the backlogs in its member's other partitions.
     */
    private void leaveOutLoneBacklogs(Snapshot.Shape shape) {
        for (int[] held : shape.held()) {
            double all = Arrays.stream(held).mapToDouble(at -> now.backlogs[at]).sum();
            for (int at : held) {
                now.backlogs[at] = Math.min(now.backlogs[at], 2 * (all - now.backlogs[at]));
            }
        }
    }

    boolean hasAllItsWindows() {
        return highestByWindow.size() > WINDOWS;
    }

    Work highest() {
        Work highest = new Work(partitions.size());
        highestByWindow.forEach(highest::raiseTo);
        return highest;
    }
}
