package dev.allot.assign.history;

import java.time.Duration;
import java.util.Collection;
import java.util.Map;

/**
 * What replicas of Allot keep for each other, and for their successors. A shelf has values by key, and each value has
 * one author at a time. Every call throws a {@link Refusal} if the store cannot be reached.
 */
public interface Shelves {
    /** Without Redis there is one replica, and nothing outlives it. */
    Shelves NONE = new Shelves() {
        @Override
        public Map<String, byte[]> all(String shelf) {
            return Map.of();
        }

        @Override
        public Map<String, byte[]> exchange(String shelf, Map<String, byte[]> values, String author, Duration lease) {
            return Map.of();
        }

        @Override
        public void remove(String shelf, Collection<String> keys) {}
    };

    /** A shelf that nobody writes to is dropped after this time. */
    Duration LIFETIME = Duration.ofDays(8);

    Map<String, byte[]> all(String shelf);

    /**
     * Stores each value, unless another author's lease on its key still runs. It returns the stored values of those
     * keys. A lease of zero leaves the key to whoever comes next.
     */
    Map<String, byte[]> exchange(String shelf, Map<String, byte[]> values, String author, Duration lease);

    void remove(String shelf, Collection<String> keys);
}
