package dev.allot.diagnose.whatif;

import dev.allot.api.contract.GroupTopic;
import dev.allot.api.limits.Limit;
import dev.allot.api.limits.Limits;
import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import dev.allot.assign.hosted.HostedStrategy;
import dev.allot.assign.strategies.Catalog;
import dev.allot.assign.strategies.Choice;
import dev.allot.core.Budget;
import dev.allot.core.strategy.Strategy;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The strategies that one call runs, and the room for all their answers. */
@Component
public class SelectedStrategies {
    /** An assignment takes 8 bytes for each partition, and a plan, where there is one, at most as much again. */
    private static final int BYTES_PER_UNIT = 12;

    /** What any rebalance takes, however small its group, in units of one partition. */
    private static final int UNITS_PER_REBALANCE = 100;

    private final Catalog catalog;
    private final Limits limits;

    public SelectedStrategies(Catalog catalog, Limits limits) {
        this.catalog = catalog;
        this.limits = limits;
    }

    /** Hosted code may never return, so it runs only when asked for by name. */
    List<Choice> of(@Nullable List<String> names) {
        if (names == null) {
            return catalog.all().stream()
                    .filter(strategy -> !(strategy instanceof HostedStrategy))
                    .map(strategy -> new Choice(strategy, false))
                    .toList();
        }
        Map<Strategy, Choice> distinct = new LinkedHashMap<>();
        names.stream().map(catalog::get).forEach(choice -> distinct.putIfAbsent(choice.strategy(), choice));
        return List.copyOf(distinct.values());
    }

    /** The named strategies and then another one, unless that is among them. */
    List<Choice> of(@Nullable List<String> names, @Nullable String another) {
        List<Choice> choices = new ArrayList<>(of(names));
        if (another != null
                && choices.stream()
                        .map(Choice::strategy)
                        .noneMatch(catalog.get(another).strategy()::equals)) {
            choices.add(catalog.get(another));
        }
        return choices;
    }

    record Runs<T>(List<T> results, @Nullable List<ComparisonResponse.SkippedStrategy> skipped) {}

    /** Skips the strategies that cannot honour the group, unless that is all of them. */
    static <T> Runs<T> run(List<Choice> choices, Function<Choice, T> work) {
        List<T> results = new ArrayList<>();
        List<ComparisonResponse.SkippedStrategy> skipped = new ArrayList<>();
        for (Choice choice : choices) {
            try {
                results.add(work.apply(choice));
            } catch (Refusal refusal) {
                if (refusal.reason != Reason.INVALID_REQUEST || skipped.size() == choices.size() - 1) {
                    throw refusal;
                }
                skipped.add(new ComparisonResponse.SkippedStrategy(
                        choice.strategy().name(), refusal.faults.get(0).detail()));
            }
        }
        return new Runs<>(results, skipped.isEmpty() ? null : skipped);
    }

    /** The size of one rebalance. */
    static long size(List<GroupTopic> topics, int members) {
        return UNITS_PER_REBALANCE
                + topics.stream().mapToLong(topic -> topic.partitions() + 1L).sum()
                + members;
    }

    /** Checks the limit and reserves memory, given the sum of the sizes of all the call's rebalances. */
    void admit(long size, Budget budget) {
        Limit.WHAT_IF.check(limits, size);
        budget.reserve(Budget.Use.RESULTS, BYTES_PER_UNIT * size);
    }
}
