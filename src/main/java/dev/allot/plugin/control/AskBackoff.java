package dev.allot.plugin.control;

import java.time.Duration;

/**
 * Keeps a member from asking for a rebalance again and again, where the leader cannot help it or a hot spot comes and
 * goes. Each ask doubles the wait before the next: 1, 2, 4 and up to 128 windows. An ask that took no partition from
 * the member multiplies the wait by eight as well. The wait is forgotten once the member has kept up for ten windows,
 * and does not apply to a load that is a quarter higher than at the earlier asks.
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

    /**
     * Whether a member that is falling behind may ask now.
     *
     * @param need the work that arrives for it, as a multiple of what it gets through
     */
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
