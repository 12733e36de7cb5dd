package dev.allot.steer;

/** Slows steering down when its steps do not help. Some must fail, since a move is also how costs are found out. */
final class Backoff {
    private static final int TRIES = 6;
    private static final int MOST_DOUBLINGS = 6;

    private final long window;

    /** The least overload since the group last kept up. */
    private double best = Double.POSITIVE_INFINITY;

    private int failures;
    private long until;
    private long overloadedAt;

    Backoff(long window) {
        this.window = window;
    }

    void sawOverload(long now) {
        if (now - Math.max(overloadedAt, until) > 3 * window) {
            best = Double.POSITIVE_INFINITY;
            failures = 0;
        }
        overloadedAt = now;
    }

    /** A step that only takes back the harm of the one before is no progress. */
    void judge(double before, double after, long now) {
        best = Math.min(best, before);
        if (after < 0.8 * best) {
            best = after;
            failures = Math.max(0, failures - 1);
        } else if (++failures >= TRIES) {
            until = now + (window << Math.min(MOST_DOUBLINGS, failures - TRIES + 1));
        }
    }

    /** In milliseconds. */
    long waitLeft(long now) {
        return Math.max(0, until - now);
    }
}
