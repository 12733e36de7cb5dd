package dev.allot.cluster.timeline;

/** Who reads for a group, as far as its readings have shown. */
public enum Presence {
    /** It has no members, and may have stopped. But it may also call {@code assign()}, or run on a schedule. */
    UNKNOWN,
    MEMBERS,
    /** It commits without members, so its readers call {@code assign()}. */
    ASSIGNING,
    STOPPED,
    /** Twice its members have come, worked off what had gathered, and left. So it is taken to run on a schedule. */
    BETWEEN_RUNS,
    /** It has no members, and its offsets have expired or been deleted. */
    GONE
}
