package dev.allot.traffic.offsets;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;

/** Collects the parts of an Admin call, so that one dead broker or forbidden topic does not spoil the others. */
public final class Answers {
    private Answers() {}

    /** Leaves out what failed or did not come in time. It throws only if nothing came at all. */
    public static <K, V> Map<K, V> within(Duration limit, Map<K, ? extends Future<V>> parts)
            throws ExecutionException, InterruptedException {
        List<Throwable> failures = new ArrayList<>();
        Map<K, V> answers = within(limit, parts, (key, failure) -> failures.add(failure));
        if (answers.isEmpty() && !failures.isEmpty()) {
            throw new ExecutionException(failures.stream()
                    .filter(failure -> !(failure instanceof TimeoutException))
                    .findFirst()
                    .orElse(failures.get(0)));
        }
        return answers;
    }

    /** Tells of each part that failed or did not come in time. */
    public static <K, V> Map<K, V> within(
            Duration limit, Map<K, ? extends Future<V>> parts, BiConsumer<K, Throwable> failed)
            throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        Map<K, V> answers = new HashMap<>();
        for (Map.Entry<K, ? extends Future<V>> part : parts.entrySet()) {
            try {
                answers.put(part.getKey(), part.getValue().get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS));
            } catch (ExecutionException refused) {
                failed.accept(part.getKey(), requireNonNullElse(refused.getCause(), refused));
            } catch (TimeoutException late) {
                failed.accept(part.getKey(), late);
            }
        }
        return answers;
    }
}
