package dev.allot.plugin;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * A member's partitions by topic, as a view of its old ones with some topics replaced. Most members of a large group
 * give up a few partitions of hundreds, and copying the rest would take up to half of the assignor's time.
 */
final class PatchedAssignment extends AbstractMap<Uuid, Set<Integer>> {
    private final Map<Uuid, Set<Integer>> old;

    /** An empty set stands for a topic that is gone. */
    private final Map<Uuid, Set<Integer>> changed = new HashMap<>(4);

    private int size;

    PatchedAssignment(Map<Uuid, Set<Integer>> old) {
        this.old = old;
        size = old.size();
    }

    void give(Uuid topic, int number) {
        Set<Integer> numbers = changeable(topic);
        size += numbers.isEmpty() ? 1 : 0;
        numbers.add(number);
    }

    /** It must have the partition. */
    void take(Uuid topic, int number) {
        Set<Integer> numbers = changeable(topic);
        numbers.remove(number);
        size -= numbers.isEmpty() ? 1 : 0;
    }

    private Set<Integer> changeable(Uuid topic) {
        return changed.computeIfAbsent(topic, key -> new HashSet<>(old.getOrDefault(topic, Set.of())));
    }

    @Override
    public @Nullable Set<Integer> get(@Nullable Object topic) {
        Set<Integer> numbers = changed.get(topic);
        return numbers == null ? old.get(topic) : numbers.isEmpty() ? null : numbers;
    }

    @Override
    public boolean containsKey(@Nullable Object topic) {
        return get(topic) != null;
    }

    @Override
    public Set<Map.Entry<Uuid, Set<Integer>>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return size;
            }

            @Override
            public Iterator<Map.Entry<Uuid, Set<Integer>>> iterator() {
                return Stream.concat(
                                old.entrySet().stream().filter(entry -> !changed.containsKey(entry.getKey())),
                                changed.entrySet().stream()
                                        .filter(entry -> !entry.getValue().isEmpty()))
                        .iterator();
            }
        };
    }
}
