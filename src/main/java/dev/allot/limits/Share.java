package dev.allot.limits;

/** One request's part of the memory budget. Code reserves its estimate before it allocates. Not for several threads. */
public final class Share implements AutoCloseable {
    /** The request attribute that holds it. */
    public static final String ATTRIBUTE = "allot.share";

    /** A request this small is never kept waiting. The number of server threads bounds their sum. */
    private static final long FREE_BYTES = 512 << 10;

    public enum Use {
        /** The body as it is read, then the group and its answer. */
        REQUEST,
        HISTORY,
        SOLVER,
        /** Answers that pile up when a request asks for several. */
        RESULTS
    }

    private final Admission admission;
    private final long[] bytesByUse = new long[Use.values().length];
    private long reserved;

    Share(Admission admission) {
        this.admission = admission;
    }

    /** Replaces what is reserved for a use. It may wait, and may refuse the request. */
    @SuppressWarnings("EnumOrdinal") // The ordinal only indexes an array of this class.
    public void reserve(Use use, long bytes) {
        bytesByUse[use.ordinal()] = bytes;
        long total = 0;
        for (long part : bytesByUse) {
            total += part;
        }
        resize(total <= FREE_BYTES ? 0 : total);
    }

    @Override
    public void close() {
        resize(0);
    }

    private void resize(long bytes) {
        if (bytes != reserved) {
            admission.resize(reserved, bytes);
            reserved = bytes;
        }
    }
}
