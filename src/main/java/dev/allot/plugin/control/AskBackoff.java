package dev.allot.plugin.control;

import java.time.Duration;

/**
 * Keeps a member from asking again and again, where the leader cannot help it or a hot spot flaps. Each ask doubles the
 * wait before the next, and one that took nothing from the member multiplies it by eight. The wait is forgotten once the
 * member has kept up for a while, and does not hold for a load that is much higher than the last time.
 */
final class AskBackoff {
    private static final int LONGEST_WINDOWS = 128;
    private static final int CALM_WINDOWS = 10;
    private static final double MARKED_RISE = 1.25;

    private final long window;

    /** In windows; 0 before the first ask. */
    private int wait;

    private long lastAsk;
    private long lastBehind;
    private double highestNeed;

    AskBackoff(Duration window) {
        this.window = window.toNanos();
    }

    /** The member is falling behind, with this multiple of the work that it gets through. */
    boolean allows(long now, double need) {
        if (now - lastBehind > CALM_WINDOWS * window) {
            wait = 0;
            highestNeed = 0;
        }
        lastBehind = now;
        return wait == 0 || now - lastAsk >= wait * window || need > MARKED_RISE * highestNeed;
    }

    void asked(long now, double need) {
        lastAsk = now;
        highestNeed = Math.max(highestNeed, need);
        wait = Math.min(LONGEST_WINDOWS, Math.max(1, 2 * wait));
    }

    void askTookNothing() {
        wait = Math.min(LONGEST_WINDOWS, 8 * wait);
    }
}
