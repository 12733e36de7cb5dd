package dev.allot.diagnose.whatif;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Names for replacements: {@code c1~1}, then {@code c1~2}. None was used before, so none has a past. */
final class FreshNames {
    private final Set<@Nullable String> used = new HashSet<>();
    private final Map<String, Integer> replacements = new HashMap<>();

    void avoid(@Nullable String name) {
        used.add(name);
    }

    String after(String name) {
        String fresh;
        do {
            fresh = name + "~" + replacements.merge(name, 1, Integer::sum);
        } while (!used.add(fresh));
        return fresh;
    }
}
