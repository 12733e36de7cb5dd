package dev.allot.api.limits;

/**
 * The kinds of computation. Each has its own turns at the processors, so that quick work never queues behind slow work.
 * They are declared quickest first.
 */
enum Lane {
    TINY,
    MODEST,
    /** Small, but with a time that its size does not tell. */
    OPEN_ENDED,
    LARGE;

    private static final long TINY_BYTES = 128 << 10;

    /** Estimated memory stands for size. */
    static Lane of(long bytes, boolean openEnded) {
        if (bytes > RequestBudget.FREE_BYTES) {
            return LARGE;
        }
        return openEnded ? OPEN_ENDED : bytes > TINY_BYTES ? MODEST : TINY;
    }

    boolean isQuickerThan(Lane other) {
        return compareTo(other) < 0;
    }
}
