package dev.allot.cluster.steer;

/**
 * Slows steering down when its steps do not help. Some steps must fail, since moving a partition is also how its cost
 * is found out. So the first five failures cost nothing. The sixth starts a wait of 2 windows, and each further one
 * doubles that, up to 64.
 */
final class StepBackoff {
    private static final int TRIES = 6;
    private static final int MOST_DOUBLINGS = 6;

    private final long window;

    /** The least strain that this run of steps has reached. */
    private double best = Double.POSITIVE_INFINITY;

    private int failures;
    private long until;
    private long steppedAt;

    StepBackoff(long window) {
        this.window = window;
    }

    /** A step that comes long after the last, or after the wait for it, begins a new run. */
    void begin(long now) {
        if (now - Math.max(steppedAt, until) > 6 * window) {
            best = Double.POSITIVE_INFINITY;
            failures = 0;
        }
        steppedAt = now;
    }

    /** A step that only takes back the harm of the one before is no progress. */
    void judge(double after, long now) {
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
