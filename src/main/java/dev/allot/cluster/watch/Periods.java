package dev.allot.cluster.watch;

import java.time.Duration;

/**
 * How long the watch waits for things, in milliseconds. A trouble shows after the shortest stretch and is raised after
 * the hold, which leaves some of the window to spare.
 *
 * @param window how far back its snapshots reach
 * @param shortest the least stretch of snapshots that shows the members' pace
 * @param hold how long a finding must last before it is raised, and be gone before it is cleared
 */
record Periods(long window, long shortest, long hold) {

    static Periods of(Duration window) {
        return new Periods(window.toMillis(), window.toMillis() / 5, window.toMillis() * 2 / 5);
    }

    /** For one verdict at the end of a sample, with no time for findings to last. */
    static Periods ofOneSample(Duration sample) {
        return new Periods(sample.toMillis() * 10, sample.toMillis() * 4 / 5, 0);
    }
}
