package dev.allot.assign.fleet;

/**
 * Where and when the store took an event. All times are milliseconds on the store's clock, and every period of a fleet
 * follows from the lease.
 *
 * @param position counts the fleet's events from 1
 * @param grantsFrom when every lease that the store may have forgotten has ended
 */
record Stamp(long position, long at, long grantsFrom, long lease) {
    /** Until then, what workers say they hold is believed, and nothing is granted. */
    boolean isRecovering() {
        return at < grantsFrom;
    }

    /** Between two heartbeats. */
    long interval() {
        return lease / 5;
    }

    /** A lease that begins now is over by then, even on a clock that runs 5% slow. */
    long leaseEnd() {
        return at + withMargin(lease);
    }

    static long withMargin(long lease) {
        return lease + lease / 19;
    }

    /** A worker that is silent for this long is planned without, so that its heirs are ready when its lease ends. */
    long silence() {
        return lease * 2 / 3;
    }

    /** If nobody at all is heard for this long, the fault is more likely ours than the workers'. */
    long outage() {
        return 2 * interval();
    }
}
