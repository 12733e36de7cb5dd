package dev.allot.cluster.scale;

import dev.allot.cluster.timeline.Moment;
import dev.allot.cluster.timeline.Rates;
import dev.allot.cluster.timeline.Stretch;
import dev.allot.cluster.timeline.Timeline;
import java.util.Arrays;

/**
 * The traffic that has surely lasted until now. It is the lower of the last two spans of time, less what chance could
 * add. With many records, two readings show a rise. Few records need longer spans, so several lengths are tried.
 */
final class LastingTraffic {
    /** How many standard deviations are allowed for chance. */
    private static final double CHANCE = 1.5;

    private LastingTraffic() {}

    /** By partition, in records a second. NaN is unknown. */
    static double[] of(Timeline timeline) {
        Rates rates = new Rates(timeline);
        Moment now = timeline.before(0);
        long tenth = timeline.periods.window() / 10;
        double[] best = rates.evenArrivals(timeline.before(1), now);
        double surest = -1;
        double most = Double.POSITIVE_INFINITY;
        // A group that gets bursts must show its traffic for longer.
        for (long span = hasBursts(timeline) ? 3 * tenth / 2 : 1; span <= 5 * tenth; ) {
            Moment middle = timeline.before(span);
            long later = now.millis() - middle.millis();
            Moment first = timeline.before(later + Math.max(span, later / 2));
            if (first.millis() == middle.millis()) {
                break;
            }
            double[] one = rates.evenArrivals(first, middle);
            double[] other = rates.evenArrivals(middle, now);
            double[] lower = timeline.all()
                    .mapToDouble(at -> Math.min(one[at], other[at]))
                    .toArray();
            double sure = Math.min(most, bound(Math.min(sum(one), sum(other)), now.millis() - first.millis(), -CHANCE));
            if (sure > surest) {
                surest = sure;
                best = Arrays.stream(lower)
                        .map(rate -> rate == 0 ? 0 : rate * sure / sum(lower))
                        .toArray();
            }
            most = Math.min(most, bound(sum(other), later, 2 * CHANCE));
            span = 2 * Math.max(span, later);
        }
        // Until there are two spans, nothing has lasted.
        return surest < 0 ? Arrays.stream(best).map(rate -> Double.NaN).toArray() : best;
    }

    /** Whether, earlier in the window, one reading brought far more than is usual, and a later one did not. */
    private static boolean hasBursts(Timeline timeline) {
        Stretch all = timeline.stretch(
                timeline.all().filter(timeline::showsPace).toArray(), timeline.now() - timeline.periods.window());
        double highest = 0;
        for (int reading = 1; reading < all.size(); reading++) {
            long millis = all.millis(reading) - all.millis(reading - 1);
            double rate = all.arrived(reading - 1, reading) * 1e3 / Math.max(1, millis);
            if (highest > 2 * bound(rate, millis, 2 * CHANCE)) {
                return true;
            }
            highest = Math.max(highest, bound(rate, millis, -2 * CHANCE));
        }
        return false;
    }

    /** A rate that was counted over so many milliseconds, moved by so many standard deviations. */
    private static double bound(double rate, long millis, double deviations) {
        double seconds = Math.max(1, millis) / 1e3;
        return Math.max(0, rate + deviations * Math.sqrt(rate * seconds + (deviations > 0 ? 1 : 0)) / seconds);
    }

    private static double sum(double[] rates) {
        return Arrays.stream(rates).sum();
    }
}
