package dev.allot.api.contract;

import dev.allot.api.limits.Limits;
import dev.allot.api.refusal.Fault;
import dev.allot.api.refusal.Faults;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The checks that a request's {@link CrossChecked} records share. Fields are named from the record at hand. */
public final class Inspection {
    private final KnownStrategies strategies;
    private final Limits limits;
    private final Faults readingFaults;
    /** Members mostly repeat a few patterns, and each check compiles one. */
    private final Map<String, Optional<String>> faultOfPattern = new HashMap<>();

    private final List<Fault> found = new ArrayList<>();

    public Inspection(KnownStrategies strategies, Limits limits, Faults readingFaults) {
        this.readingFaults = readingFaults;
        this.strategies = strategies;
        this.limits = limits;
    }

    List<Fault> of(CrossChecked value) {
        found.clear();
        value.check(this);
        return found;
    }

    public KnownStrategies strategies() {
        return strategies;
    }

    public void fault(String field, String detail) {
        found.add(new Fault("/" + field, detail, null));
    }

    public void faults(List<Fault> faults) {
        found.addAll(faults);
    }

    public void pattern(@Nullable String pattern) {
        if (pattern != null) {
            faultOfPattern
                    .computeIfAbsent(pattern, first -> Patterns.fault(pattern, limits.patternSize()))
                    .ifPresent(detail -> fault("pattern", detail));
        }
    }

    public void history(@Nullable String groupId, @Nullable Long expectedGeneration) {
        if (Objects.equals(groupId, ".") || Objects.equals(groupId, "..")) {
            fault("groupId", "Choose another id: no URL can carry '.' or '..'.");
        } else if (groupId == null && expectedGeneration != null && !readingFaults.has("/groupId")) {
            fault("expectedGeneration", "Only a group in history has generations. Add 'groupId', or remove this.");
        }
    }

    <T> void unique(
            String list, @Nullable List<T> items, String field, Function<T, @Nullable String> valueOf, String detail) {
        Set<String> taken = new HashSet<>(items == null ? 0 : 2 * items.size());
        for (int index = 0; items != null && index < items.size(); index++) {
            String value = items.get(index) == null ? null : valueOf.apply(items.get(index));
            if (value != null && !taken.add(value)) {
                fault(list + "/" + index + "/" + field, detail.formatted(value));
            }
        }
    }
}
