package dev.allot.assign.fleet;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A fleet's items, indexed so that a heartbeat touches only those of its worker. */
final class Items {
    private final Map<String, Item> byName = new HashMap<>();
    private final Map<String, Set<String>> byHolder = new HashMap<>();
    private final Map<String, Set<String>> byTarget = new HashMap<>();

    @Nullable
    Item get(String name) {
        return byName.get(name);
    }

    int size() {
        return byName.size();
    }

    List<Item> all() {
        return List.copyOf(byName.values());
    }

    /** In the order of their names, as is {@link #boundFor}, so that all replicas decide alike. */
    List<Item> heldBy(String worker) {
        return find(byHolder, worker);
    }

    List<Item> boundFor(String worker) {
        return find(byTarget, worker);
    }

    private List<Item> find(Map<String, Set<String>> index, String worker) {
        List<Item> found = new ArrayList<>();
        index.getOrDefault(worker, Set.of()).forEach(name -> found.add(requireNonNull(byName.get(name))));
        return found;
    }

    /** An item that is neither work nor held is forgotten. */
    void put(Item item) {
        Item old =
                item.listed() || !item.holders().isEmpty() ? byName.put(item.name(), item) : byName.remove(item.name());
        reindex(byHolder, item.name(), old == null ? List.of() : old.holders(), item.holders());
        reindex(byTarget, item.name(), old == null ? List.of() : targetOf(old), targetOf(item));
    }

    private static List<String> targetOf(Item item) {
        return item.target() == null ? List.of() : List.of(item.target());
    }

    private static void reindex(Map<String, Set<String>> index, String name, List<String> from, List<String> to) {
        if (from.equals(to)) {
            return;
        }
        for (String worker : from) {
            requireNonNull(index.get(worker)).remove(name);
            index.remove(worker, Set.of());
        }
        to.forEach(worker ->
                index.computeIfAbsent(worker, first -> new TreeSet<>()).add(name));
    }
}
