package dev.allot.cluster.watch;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A group's figures over the last hour, with fewer points for the older part. */
final class Trend {
    private static final long HOUR = Duration.ofHours(1).toMillis();
    private static final int MOST_POINTS = 180;

    /** Small, as thousands of groups each have many. */
    record Point(long millis, float lag, float lagSeconds, float arrivalRate, float readRate) {}

    private final List<Point> points = new ArrayList<>();

    /** A reading without rates makes no point. */
    void add(long millis, Figures figures) {
        if (figures.arrivalRate() == null || figures.readRate() == null) {
            return;
        }
        points.add(new Point(
                millis,
                requireNonNull(figures.lag()).floatValue(),
                requireNonNull(figures.lagSeconds()).floatValue(),
                figures.arrivalRate().floatValue(),
                figures.readRate().floatValue()));
        points.removeIf(point -> point.millis < millis - HOUR);
        if (points.size() > MOST_POINTS) {
            thinOut();
        }
    }

    /**
     * Drops one point from the older two thirds. Of the pair where points are densest, the one with more lag stays, so
     * that peaks survive.
     */
    private void thinOut() {
        int closest = 1;
        for (int at = 2; at < MOST_POINTS * 2 / 3; at++) {
            closest = gapAround(at) < gapAround(closest) ? at : closest;
        }
        points.remove(points.get(closest).lag < points.get(closest + 1).lag ? closest : closest + 1);
    }

    private long gapAround(int pair) {
        return points.get(pair + 2).millis - points.get(pair - 1).millis;
    }

    List<Point> points() {
        return List.copyOf(points);
    }
}
