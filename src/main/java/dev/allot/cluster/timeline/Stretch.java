package dev.allot.cluster.timeline;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Some partitions over consecutive readings, summed. Readings that lack one of their figures are left out, and so are
 * those from before an offset went back. A reading goes by its index here.
 */
public final class Stretch {
    public final int[] partitions;
    public final List<Moment> moments = new ArrayList<>();

    private final long[] committed;
    private final long[] ends;
    private final float[] delays;
    final Periods periods;

    /** Early in a watch, a delay may only be the time since it began. */
    final boolean knowsDelays;

    Stretch(Timeline timeline, int[] partitions, long since) {
        this.partitions = partitions;
        periods = timeline.periods;
        knowsDelays = timeline.age() > 2 * periods.window();
        long from = Arrays.stream(partitions)
                .mapToLong(at -> timeline.progress[at].comparableSince)
                .reduce(since, Math::max);
        committed = new long[timeline.moments.all.size()];
        ends = new long[committed.length];
        delays = new float[committed.length];
        for (Moment moment : timeline.moments.all) {
            if (moment.millis() >= from && isWhole(moment)) {
                for (int at : partitions) {
                    committed[size()] += moment.committed()[at];
                    ends[size()] += moment.ends()[at];
                    delays[size()] = Math.max(delays[size()], moment.delays()[at]);
                }
                moments.add(moment);
            }
        }
    }

    private boolean isWhole(Moment moment) {
        return Arrays.stream(partitions).allMatch(at -> moment.committed()[at] >= 0 && moment.ends()[at] >= 0);
    }

    public int size() {
        return moments.size();
    }

    public long millis(int reading) {
        return moments.get(reading).millis();
    }

    /** A commit that a reading shows came at some time in so many milliseconds before it. */
    public long gap(int reading) {
        return millis(reading) - moments.get(Math.max(0, reading - 1)).askedAt();
    }

    public long arrived(int from, int to) {
        return ends[to] - ends[from];
    }

    public long lag(int reading) {
        return ends[reading] - committed[reading];
    }

    /** The least that can have waited just after the commit that a reading shows. */
    public long leastLag(int reading) {
        return ends[reading - 1] - committed[reading];
    }

    /** The age of the oldest record that waited, in milliseconds. */
    double delay(int reading) {
        return delays[reading];
    }

    /** The readings from this one on that show a commit. */
    public int[] commitsFrom(int first) {
        return IntStream.range(Math.max(1, first), size())
                .filter(reading -> committed[reading] > committed[reading - 1])
                .toArray();
    }

    /** Whether nothing waited that had come before the reading before. */
    public boolean isCaughtUp(int reading) {
        return reading == 0
                ? lag(0) == 0
                : delays[reading] <= Math.min(gap(reading), periods.window()) + periods.grace();
    }

    /** The last reading at which the partitions were caught up, or -1 if there is none. */
    public int lastCaughtUp() {
        int reading = size() - 1;
        while (reading >= 0 && !isCaughtUp(reading)) {
            reading--;
        }
        return reading;
    }

    /** For each of its partitions, the records a second by which an offset grew between two readings. */
    public double[] rates(Function<Moment, long[]> offsets, int from, int to) {
        long[] before = offsets.apply(moments.get(from));
        long[] after = offsets.apply(moments.get(to));
        double seconds = (millis(to) - millis(from)) / 1e3;
        return Arrays.stream(partitions)
                .mapToDouble(at -> (after[at] - before[at]) / seconds)
                .toArray();
    }

    /**
     * The records a second that were surely read between the first commit and the last. A commit that jumps past records
     * counts for no more than arrived.
     */
    public double provenPace() {
        int[] commits = commitsFrom(0);
        if (commits.length < 2) {
            return 0;
        }
        int from = commits[0];
        int to = commits[commits.length - 1];
        double[] read = rates(Moment::committed, from, to);
        double[] came = rates(Moment::ends, from, to);
        double seconds = (millis(to) - millis(from)) / 1e3;
        double records = seconds
                * IntStream.range(0, read.length)
                        .mapToDouble(at -> Math.min(read[at], came[at]))
                        .sum();
        // The first of them may have been nearly done.
        return Math.max(0, records - 1) / (seconds + gap(from) / 1e3);
    }
}
