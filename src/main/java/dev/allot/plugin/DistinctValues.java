package dev.allot.plugin;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers the distinct values that it is shown. A repeat of the last one, the usual case, is not even hashed. */
final class DistinctValues<T> {
    private final List<T> all = new ArrayList<>();
    private final Map<T, Integer> indexes = new HashMap<>();
    private int last = -1;

    int indexOf(T value) {
        if (last < 0 || !all.get(last).equals(value)) {
            last = indexes.computeIfAbsent(value, key -> all.size());
            if (last == all.size()) {
                all.add(value);
            }
        }
        return last;
    }

    List<T> all() {
        return all;
    }
}
