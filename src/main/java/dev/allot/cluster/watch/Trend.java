package dev.allot.cluster.watch;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A group's figures over the last hour, with fewer points for the older part. */
final class Trend {
    private static final long HOUR = Duration.ofHours(1).toMillis();
    private static final int MOST_POINTS = 180;

    /** Small, as thousands of groups each have many. */
    record Point(long millis, float lag, float lagSeconds, float arrivalRate, float readRate, boolean afterGap) {
        Point afterAGap() {
            return new Point(millis, lag, lagSeconds, arrivalRate, readRate, true);
        }
    }

    private final List<Point> points = new ArrayList<>();
    private final long longestStep;
    private boolean wasInterrupted;
    private boolean hasBegun;

    /** Points that are further apart than this have a gap between them, even if no reading failed. */
    Trend(long longestStep) {
        this.longestStep = longestStep;
    }

    /** Each point as its fields in order, which takes a third of the room that their names would. */
    record Memory(List<List<Number>> points) {}

    Memory memory() {
        return new Memory(points.stream()
                .map(point -> List.<Number>of(
                        point.millis,
                        point.lag,
                        point.lagSeconds,
                        point.arrivalRate,
                        point.readRate,
                        point.afterGap ? 1 : 0))
                .toList());
    }

    /** Puts the stored points before its own. */
    void recall(Memory memory) {
        long first = points.isEmpty() ? Long.MAX_VALUE : points.get(0).millis;
        points.addAll(
                0,
                memory.points.stream()
                        .map(point -> new Point(
                                point.get(0).longValue(),
                                point.get(1).floatValue(),
                                point.get(2).floatValue(),
                                point.get(3).floatValue(),
                                point.get(4).floatValue(),
                                point.get(5).intValue() == 1))
                        .filter(point -> point.millis < first)
                        .toList());
    }

    /** Notes that a reading is missing. */
    void interrupt() {
        wasInterrupted = true;
    }

    /** A reading that lacks a figure makes no point, and leaves a gap. */
    void add(long millis, Figures figures) {
        if (figures.lag() == null
                || figures.lagSeconds() == null
                || figures.arrivalRate() == null
                || figures.readRate() == null) {
            // A first reading has no rates, which is no gap.
            wasInterrupted |= hasBegun;
            return;
        }
        points.add(new Point(
                millis,
                figures.lag().floatValue(),
                figures.lagSeconds().floatValue(),
                figures.arrivalRate().floatValue(),
                figures.readRate().floatValue(),
                !points.isEmpty() && (wasInterrupted || millis - points.get(points.size() - 1).millis > longestStep)));
        wasInterrupted = false;
        hasBegun = true;
        points.removeIf(point -> point.millis < millis - HOUR);
        while (points.size() > MOST_POINTS) {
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
        int dropped = points.get(closest).lag < points.get(closest + 1).lag ? closest : closest + 1;
        if (points.remove(dropped).afterGap) {
            points.set(dropped, points.get(dropped).afterAGap());
        }
    }

    private long gapAround(int pair) {
        return points.get(pair + 2).millis - points.get(pair - 1).millis;
    }

    List<Point> points() {
        return List.copyOf(points);
    }
}
