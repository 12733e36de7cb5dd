package dev.allot.assign.strategies;

import dev.allot.api.contract.AssignmentRequest;
import dev.allot.api.contract.GroupDescription;
import dev.allot.api.contract.KnownStrategies;
import dev.allot.api.refusal.Fault;
import dev.allot.api.refusal.Refusal;
import dev.allot.core.strategy.Strategy;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/** All strategy beans, by name and alias. Letter case, {@code -}, {@code _} and spaces around a name do not count. */
@Component
public class Catalog implements KnownStrategies {
    private final List<Strategy> strategies;
    private final Map<String, Choice> byKey = new HashMap<>();
    private final Choice fallback;

    public Catalog(List<Strategy> strategies, @Value("${allot.default-strategy}") String defaultName) {
        this.strategies =
                strategies.stream().sorted(Comparator.comparing(Strategy::name)).toList();
        for (Strategy strategy : this.strategies) {
            register(strategy.name(), new Choice(strategy, false));
            Choice.aliases(strategy).forEach(alias -> register(alias, new Choice(strategy, true)));
        }
        fallback = find(defaultName)
                .orElseThrow(() -> new IllegalArgumentException("allot.default-strategy: " + unknown(defaultName)));
    }

    private void register(String name, Choice choice) {
        Choice taken = byKey.putIfAbsent(key(name), choice);
        if (taken != null && !taken.strategy().equals(choice.strategy())) {
            throw new IllegalArgumentException("Two strategies answer to the name '%s'. Rename one.".formatted(name));
        }
    }

    private static String key(String name) {
        return name.strip().toLowerCase(Locale.ROOT).replace("-", "").replace("_", "");
    }

    /** In name order. */
    public List<Strategy> all() {
        return strategies;
    }

    @Override
    public Optional<Choice> find(String name) {
        return Optional.ofNullable(byKey.get(key(name)));
    }

    /** For a name that was checked when the request was read. */
    public Choice get(String name) {
        return find(name).orElseThrow();
    }

    @Override
    public String unknown(String name) {
        return "There is no strategy '%s'. Use one of: %s."
                .formatted(name, strategies.stream().map(Strategy::name).collect(Collectors.joining(", ")));
    }

    /**
     * The request's own choice, else the members' vote, else the group's last strategy, else the default.
     *
     * @param last the name in the group's latest generation
     */
    public Choice choose(AssignmentRequest request, @Nullable String last) {
        return stated(request)
                .orElseGet(() -> last == null
                        ? fallback
                        : find(last)
                                .orElseThrow(() -> Refusal.invalid(
                                        "/strategy", "The group's last strategy is gone. " + unknown(last))));
    }

    private Optional<Choice> stated(AssignmentRequest request) {
        String name = request.strategy();
        return name == null
                ? Vote.winner(request.group().members(), this::get)
                : Optional.of(find(name).orElseThrow(() -> Refusal.invalid("/strategy", unknown(name))));
    }

    @Override
    public List<Fault> faultsOf(AssignmentRequest request) {
        try {
            return stated(request)
                    .or(() -> Optional.ofNullable(request.groupId() == null ? fallback : null))
                    .map(choice -> choice.unhonoured(request.group()))
                    .orElse(List.of());
        } catch (Refusal noChoice) {
            return noChoice.faults;
        }
    }

    @Override
    public List<Fault> faultsOf(@Nullable List<String> names, GroupDescription group) {
        return names == null
                        || names.stream()
                                .anyMatch(name -> get(name).unhonoured(group).isEmpty())
                ? List.of()
                : get(names.get(0)).unhonoured(group);
    }
}
