package dev.allot.cluster.timeline;

import java.time.Duration;

/** How long Allot waits for things, in milliseconds. All these times follow from the window. */
public record Periods(long window) {
    public static Periods of(Duration window) {
        return new Periods(window.toMillis());
    }

    /** For a sample that is judged once, at its end. The window has room for all its readings. */
    public static Periods ofOneSample(Duration sample) {
        return new Periods(5 * Math.max(15_000, sample.toMillis()));
    }

    /** The least time for which a trouble must have shown before it is found. By default that is a minute. */
    public long shortest() {
        return window / 5;
    }

    /** How long a finding must last before it is raised, and be gone before it is cleared. */
    public long hold() {
        return window * 2 / 5;
    }

    /**
     * How long records may wait for a commit where Allot does not know what is usual. With the hold, a group that has
     * stopped is critical within three windows.
     */
    long firstPatience() {
        return 3 * window - hold() - shortest();
    }

    /** How far a reader that keeps up may trail, because of the batch that it has in hand. */
    long grace() {
        return window / 150;
    }

    /** After this time without any event, the past no longer matters. By default that is an hour. */
    public long longTime() {
        return 12 * window;
    }
}
