package dev.allot.cluster.watch;

import java.nio.ByteBuffer;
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

    /** Each point as its fields in order. Thousands of these are in memory at once, so they are packed. */
    record Memory(byte[] points) {}

    Memory memory() {
        ByteBuffer out = ByteBuffer.allocate(points.size() * (Long.BYTES + 4 * Float.BYTES + 1));
        points.forEach(point -> out.putLong(point.millis)
                .putFloat(point.lag)
                .putFloat(point.lagSeconds)
                .putFloat(point.arrivalRate)
                .putFloat(point.readRate)
                .put((byte) (point.afterGap ? 1 : 0)));
        return new Memory(out.array());
    }

    /** Puts the stored points before its own. */
    void recall(Memory memory) {
        long first = points.isEmpty() ? Long.MAX_VALUE : points.get(0).millis;
        ByteBuffer in = ByteBuffer.wrap(memory.points);
        for (int at = 0; in.hasRemaining(); ) {
            Point point =
                    new Point(in.getLong(), in.getFloat(), in.getFloat(), in.getFloat(), in.getFloat(), in.get() == 1);
            if (point.millis < first) {
                points.add(at++, point);
            }
        }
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
