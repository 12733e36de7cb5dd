package dev.allot.offsets;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Collects the parts of an Admin call, so that one dead broker or forbidden topic does not spoil the others. */
public final class Answers {
    private Answers() {}

    /** Leaves out what failed or did not come in time. It throws only if nothing came at all. */
    public static <K, V> Map<K, V> within(Duration limit, Map<K, ? extends Future<V>> parts)
            throws ExecutionException, InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        Map<K, V> answers = new HashMap<>();
        ExecutionException failure = null;
        for (Map.Entry<K, ? extends Future<V>> part : parts.entrySet()) {
            try {
                answers.put(part.getKey(), part.getValue().get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS));
            } catch (ExecutionException refused) {
                failure = refused;
            } catch (TimeoutException late) {
                failure = failure == null ? new ExecutionException(late) : failure;
            }
        }
        if (failure != null && answers.isEmpty()) {
            throw failure;
        }
        return answers;
    }
}
