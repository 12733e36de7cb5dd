package dev.allot.diagnose.evidence;

/** What a reader's figures prove, whenever it may have committed. */
enum PaceVerdict {
    /** No more waits than arrives between two commits. */
    KEEPS_UP,
    /** It has a backlog, which is shrinking. */
    CATCHES_UP,
    /** It has an old backlog, which neither grows nor shrinks measurably. */
    LEVEL_BACKLOG,
    BEHIND,
    /** It committed nothing, though it should have. */
    SILENT,
    /** Rare commits could explain its lag, and so could a trouble. */
    IN_DOUBT
}
