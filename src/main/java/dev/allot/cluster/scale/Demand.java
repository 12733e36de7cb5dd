package dev.allot.cluster.scale;

import dev.allot.cluster.kafka.Snapshot;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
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
     * Takes in the latest snapshots. The backlogs of the partitions that are left out do not count, because more
     * members would not shrink them.
     */
    void see(List<Snapshot> snapshots, IntPredicate leftOut) {
        Snapshot last = snapshots.get(snapshots.size() - 1);
        Snapshot[] marks = IntStream.rangeClosed(0, 3)
                .mapToObj(step -> Snapshot.before(snapshots, step * window / 10))
                .toArray(Snapshot[]::new);
        double[] mean = Snapshot.arrivalRates(snapshots.get(0), last);
        latest = Snapshot.arrivalRates(marks[1], last);
        double[] before = Snapshot.arrivalRates(marks[2], marks[1]);
        double[] earliest = Snapshot.arrivalRates(marks[3], marks[2]);
        List<Snapshot> lately = snapshots.subList(snapshots.indexOf(marks[2]), snapshots.size());

        now = new Work(last.size());
        Work highest = new Work(last.size());
        for (int at = 0; at < last.size(); at++) {
            int partition = at;
            // The lowest lag leaves out what only waits for a commit.
            long lowest =
                    lately.stream().mapToLong(each -> each.lag(partition)).min().orElseThrow();
            boolean hasBacklog = !leftOut.test(at) && lowest > mean[at] * window / 1e4;
            double lasting = Math.min(latest[at], Math.min(before[at], earliest[at]));
            highest.rates[at] = Math.max(lasting, mean[at]);
            now.rates[at] = hasBacklog ? highest.rates[at] : lasting;
            now.backlogs[at] = hasBacklog ? lowest : 0;
        }
        leaveOutLoneBacklogs(last.shape());
        highest.raiseTo(now);
        if (highestByWindow.isEmpty() || last.millis() - windowBegan >= window) {
            windowBegan = last.millis();
            highestByWindow.addLast(highest);
        }
        if (highestByWindow.size() > WINDOWS + 1) {
            highestByWindow.removeFirst();
        }
        highestByWindow.getLast().raiseTo(highest);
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
