package dev.allot.plugin.traffic;

import dev.allot.traffic.load.Weights;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** How fast one topic's logs grew in the last window. One thread adds readings, and any may ask. */
final class Growth {
    private record LogEnds(long nanos, double[] ends) {}

    private final long windowNanos;
    private final Deque<LogEnds> readings = new ArrayDeque<>();
    private volatile double @Nullable [] rates;

    Growth(Duration window) {
        windowNanos = window.toNanos();
    }

    /** The logs' ends by partition number, with NaN for those that could not be read. */
    void add(long nanos, double[] ends) {
        LogEnds base = readings.peekFirst();
        readings.addLast(new LogEnds(nanos, ends));
        if (base == null) {
            return;
        }
        while (nanos - readings.getFirst().nanos >= windowNanos) {
            base = readings.removeFirst();
        }
        double[] from = base.ends;
        double[] counts = new double[ends.length];
        Arrays.setAll(counts, number -> Math.max(0, ends[number] - (number < from.length ? from[number] : 0)));
        double seconds = (nanos - base.nanos) / 1e9;
        rates = Weights.updated(rates, Weights.rates(counts, seconds), seconds);
    }

    /** Records a second, by partition number. Null until there are two readings. */
    double @Nullable [] rates() {
        return rates;
    }
}
