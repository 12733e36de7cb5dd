package dev.allot.cluster.steer;

import java.util.Optional;
import java.util.function.Supplier;

/**
 * Limits the search for steps that are only shown, and not made, to a fifth of the cluster thread's time. So an
 * incident in many groups at once delays no reading.
 */
public final class Previews {
    private static final long SAVED_NANOS = 5_000_000_000L;

    private long nextAt = System.nanoTime() - SAVED_NANOS;

    <T> Optional<T> ifThereIsTime(Supplier<T> search) {
        long began = System.nanoTime();
        if (began - nextAt < 0) {
            return Optional.empty();
        }
        T result = search.get();
        // Time that was left unused can be made up for, up to a second of work.
        nextAt = Math.max(nextAt, began - SAVED_NANOS) + 5 * (System.nanoTime() - began);
        return Optional.of(result);
    }
}
