package dev.allot.cluster.timeline;

import dev.allot.traffic.load.Weights;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** How fast records arrive for a group and are committed by it, in records a second. NaN stands for unknown. */
public record Rates(Timeline timeline) {
    /** By partition, from the given moment until now. */
    public double[] arrivals(Moment from) {
        return between(Moment::ends, from, timeline.before(0));
    }

    /** By partition. Where a figure is missing from one of the two moments, the nearest inside them is taken. */
    public double[] between(Function<Moment, long[]> offsets, Moment from, Moment to) {
        List<Moment> moments = timeline.moments.all.stream()
                .filter(moment -> moment.millis() >= from.millis() && moment.millis() <= to.millis())
                .toList();
        return timeline.all().mapToDouble(at -> rate(at, offsets, moments)).toArray();
    }

    private static double rate(int partition, Function<Moment, long[]> offsets, List<Moment> moments) {
        int last = moments.size() - 1;
        long end = offsets.apply(moments.get(last))[partition];
        for (int first = 0; first < last && end >= 0; first++) {
            long begin = offsets.apply(moments.get(first))[partition];
            if (begin >= 0 && begin <= end) {
                return (end - begin)
                        * 1e3
                        / (moments.get(last).millis() - moments.get(first).millis());
            }
        }
        return Double.NaN;
    }

    /** The same as {@link #between} for log ends, without the differences between partitions that chance explains. */
    public double[] evenArrivals(Moment from, Moment to) {
        double seconds = (to.millis() - from.millis()) / 1e3;
        double[] counts = Arrays.stream(between(Moment::ends, from, to))
                .map(rate -> rate * seconds)
                .toArray();
        return timeline.shape().ranges().stream()
                .flatMapToDouble(range -> Arrays.stream(Weights.rates(range.of(counts), seconds)))
                .toArray();
    }

    /** For the whole group, lately. */
    public double arrivalRate() {
        return timeline.moments.all.size() < 2
                ? Double.NaN
                : Arrays.stream(arrivals(timeline.before(timeline.periods.shortest())))
                        .sum();
    }

    /**
     * For the whole group, lately. It is measured from one commit to another where it can be, so that it does not drop
     * to zero between rare commits. A partition without a commit adds nothing.
     */
    public double readRate() {

        long span = Math.max(timeline.periods.shortest(), timeline.rhythm.usual());
        Moment from = timeline.before(span);
        Moment to = timeline.before(0);
        List<Moment> commits = timeline.moments.commits();
        if (!commits.isEmpty() && commits.get(commits.size() - 1).millis() >= from.millis()) {
            Moment last = commits.get(commits.size() - 1);
            for (Moment earlier : commits) {
                if (last.millis() - earlier.millis() >= 0.8 * span) {
                    from = earlier;
                    to = last;
                }
            }
        }
        return timeline.moments.all.size() < 2
                ? Double.NaN
                : Arrays.stream(between(Moment::committed, from, to))
                        .filter(Double::isFinite)
                        .sum();
    }
}
