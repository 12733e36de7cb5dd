package dev.allot.cluster.scale;

import dev.allot.cluster.kafka.Snapshot;
import dev.allot.cluster.timeline.Rates;
import dev.allot.cluster.timeline.Stretch;
import dev.allot.cluster.timeline.Timeline;
import dev.allot.diagnose.evidence.Evidence;
import dev.allot.diagnose.evidence.PeerGroup;
import dev.allot.diagnose.evidence.Reader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What each partition of a group asks of its reader: now, and at most over the last few windows.
 *
 * @param topics the size of each, in the order of the partitions
 * @param owners for each partition, an index into the members, or -1
 * @param now traffic that has lasted. A burst is not in it, unless it left a backlog.
 * @param highestByWindow oldest first. The last is that of the window that began at the given time.
 */
record Demand(
        SortedMap<String, Integer> topics,
        String assignor,
        int[] owners,
        Work now,
        List<Work> highestByWindow,
        long windowBegan) {

    /** The highest demand is remembered for so many windows, and part of one more. */
    static final int WINDOWS = 3;

    /** By partition: records a second, and records that wait. */
    record Work(float[] rates, float[] backlogs) {
        Work(double[] rates, double[] backlogs) {
            this(new float[rates.length], new float[rates.length]);
            for (int at = 0; at < rates.length; at++) {
                this.rates[at] = (float) rates[at];
                this.backlogs[at] = (float) backlogs[at];
            }
        }

        double load(int partition, ScalePolicy policy) {
            return rates[partition]
                    + (double) backlogs[partition] / policy.catchUp().toSeconds();
        }

        double rate() {
            return IntStream.range(0, rates.length).mapToDouble(at -> rates[at]).sum();
        }

        Work max(Work other) {
            Work higher = new Work(rates.clone(), backlogs.clone());
            for (int at = 0; at < rates.length; at++) {
                higher.rates[at] = Math.max(rates[at], other.rates[at]);
                higher.backlogs[at] = Math.max(backlogs[at], other.backlogs[at]);
            }
            return higher;
        }
    }

    /** Takes in the latest reading. While its rates are not known, the demand stays as it was. */
    static @Nullable Demand after(@Nullable Demand before, Timeline timeline, Evidence evidence) {
        Snapshot.Shape shape = timeline.shape();
        SortedMap<String, Integer> topics = new TreeMap<>();
        shape.topics()
                .forEach(topic -> topics.put(topic.name(), topic.partitions().size()));
        Demand last = before != null && before.topics.equals(topics) ? before : null;
        long window = timeline.periods.window();
        double[] mean = new Rates(timeline).evenArrivals(timeline.before(window), timeline.before(0));
        double[] lasting = LastingTraffic.of(timeline);
        if (topics.isEmpty()
                || Stream.of(mean, lasting).flatMapToDouble(Arrays::stream).anyMatch(Double::isNaN)) {
            return last;
        }
        double[] backlogs = backlogs(timeline, evidence, mean);
        double[] rates = timeline.all()
                .mapToDouble(at -> backlogs[at] > 0 ? Math.max(mean[at], lasting[at]) : lasting[at])
                .toArray();
        Work now = new Work(rates, backlogs);
        Work highest = now.max(new Work(mean, backlogs));
        List<Work> byWindow = new ArrayList<>(last == null ? List.of() : last.highestByWindow);
        boolean beginsWindow = last == null || timeline.now() - last.windowBegan >= window;
        byWindow.add(beginsWindow ? highest : highest.max(byWindow.remove(byWindow.size() - 1)));
        return new Demand(
                topics,
                shape.assignor().isEmpty() && last != null ? last.assignor : shape.assignor(),
                shape.owners().stream().mapToInt(owner -> owner).toArray(),
                now,
                List.copyOf(byWindow.subList(Math.max(0, byWindow.size() - WINDOWS - 1), byWindow.size())),
                last == null || beginsWindow ? timeline.now() : last.windowBegan);
    }

    /**
     * The backlogs that more members would share. Those are of members that read as fast as they can and are not slow.
     * Nobody can share a single partition, so each counts for at most twice the sum of its member's others, if that has any.
     */
    private static double[] backlogs(Timeline timeline, Evidence evidence, double[] rates) {
        double[] backlogs = new double[rates.length];
        long tenth = timeline.periods.window() / 10;
        for (PeerGroup peers : evidence.peerGroups()) {
            for (Reader reader : peers.saturated()) {
                if (peers.slow.contains(reader)) {
                    continue;
                }
                for (int at : reader.partitions()) {
                    // The lowest lag leaves out what only waits for a commit.
                    Stretch lately = timeline.stretch(
                            new int[] {at}, timeline.before(2 * tenth).millis());
                    long lowest = IntStream.range(0, lately.size())
                            .mapToLong(lately::lag)
                            .min()
                            .orElse(0);
                    backlogs[at] = lowest > rates[at] * tenth / 1e3 ? lowest : 0;
                }
                double all = Arrays.stream(reader.partitions())
                        .mapToDouble(at -> backlogs[at])
                        .sum();
                Arrays.stream(reader.partitions())
                        .filter(at -> reader.partitions().length > 1)
                        .forEach(at -> backlogs[at] = Math.min(backlogs[at], 2 * (all - backlogs[at])));
            }
        }
        return backlogs;
    }

    boolean hasAllItsWindows() {
        return highestByWindow.size() > WINDOWS;
    }

    Work highest() {
        return highestByWindow.stream().reduce(Work::max).orElseThrow();
    }

    /** Over the last window, and part of one more. */
    Work highestLately() {
        return highestByWindow
                .get(highestByWindow.size() - 1)
                .max(highestByWindow.get(Math.max(0, highestByWindow.size() - 2)));
    }

    /** Over the last window that ended at least a window ago, or else the first. */
    Work highestEarlier() {
        return highestByWindow.get(Math.max(0, highestByWindow.size() - 3));
    }

    String nameOf(int partition) {
        int number = partition;
        for (Map.Entry<String, Integer> topic : topics.entrySet()) {
            if (number < topic.getValue()) {
                return topic.getKey() + "-" + number;
            }
            number -= topic.getValue();
        }
        throw new IndexOutOfBoundsException(partition);
    }
}
