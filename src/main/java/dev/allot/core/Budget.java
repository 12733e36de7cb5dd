package dev.allot.core;

import java.util.function.Supplier;

/** What one request may spend, in time and in memory. Each method may throw to end the work. */
public interface Budget {
    Budget UNLIMITED = new Budget() {
        @Override
        public void reserve(Use use, long bytes) {}

        @Override
        public <T> T inTime(Supplier<T> work) {
            return work.get();
        }
    };

    /** What memory is for. Things that are alive at the same time need a use each, or one would replace the other. */
    enum Use {
        /** The body as it is read, then the group and its answer. */
        REQUEST,
        HISTORY,
        /** A strategy's own tables. */
        SOLVER,
        /** The latest flow network. A strategy may make several in turn, beside its own tables. */
        FLOW_NETWORK,
        /** Answers that pile up when a request asks for several. */
        RESULTS,
        EXPLANATIONS
    }

    /** Replaces what is reserved for a use. Call it before allocating. It may wait for room. */
    void reserve(Use use, long bytes);

    /** Says that the work ahead may take far longer than its size suggests. It may wait for a processor. */
    default void expectSearch() {}

    /** Gives up the processor while it waits for another thread. */
    default <T> T waitFor(Supplier<T> other) {
        return other.get();
    }

    /**
     * Waits for a processor, and interrupts work that takes too long, which {@link Cancellation#check()} notices. The
     * work must do no I/O.
     */
    <T> T inTime(Supplier<T> work);
}
