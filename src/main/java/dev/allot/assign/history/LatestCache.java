package dev.allot.assign.history;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * Keeps something that was decoded from each group's latest generation, in a twentieth of the heap. The store alone
 * says which generation is the latest, so a value counts only for the token that it was made for.
 */
final class LatestCache<T> {
    record Versioned<T>(String token, T value) {}

    private final Cache<String, Versioned<T>> byGroup;

    LatestCache(ToLongFunction<T> bytes) {
        byGroup = Caffeine.newBuilder()
                .maximumWeight(Runtime.getRuntime().maxMemory() / 20)
                .weigher((String groupId, Versioned<T> latest) ->
                        (int) Math.min(Integer.MAX_VALUE, bytes.applyAsLong(latest.value)))
                .expireAfterAccess(Duration.ofMinutes(10))
                .executor(Runnable::run)
                .build();
    }

    /** Of many callers that miss at once, one loads. */
    Optional<Versioned<T>> get(String groupId, String token, Supplier<Optional<Versioned<T>>> load) {
        Versioned<T> known = byGroup.getIfPresent(groupId);
        return Optional.ofNullable(
                known != null && known.token.equals(token)
                        ? known
                        : byGroup.asMap()
                                .compute(
                                        groupId,
                                        (id, now) -> now != null && now.token.equals(token)
                                                ? now
                                                : load.get().orElse(null)));
    }

    void put(String groupId, String token, T value) {
        byGroup.put(groupId, new Versioned<>(token, value));
    }
}
