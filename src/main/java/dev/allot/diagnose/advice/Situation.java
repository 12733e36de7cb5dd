package dev.allot.diagnose.advice;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.api.contract.AssignmentResponse;
import dev.allot.api.contract.Assignor;
import dev.allot.api.contract.Condition;
import dev.allot.api.contract.GroupDescription;
import dev.allot.core.engine.Engine;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Options;
import dev.allot.core.group.RuleConflict;
import dev.allot.core.group.Topics;
import dev.allot.core.report.Metrics;
import dev.allot.core.strategy.Strategy;
import dev.allot.diagnose.evidence.Evidence;
import dev.allot.diagnose.evidence.Reader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The evidence on a group, beside what it runs and what each strategy would make of it. */
final class Situation {
    /** A figure is markedly worse than another from this ratio on. */
    static final double MARKED = 1.15;

    final Evidence evidence;
    final Group group;
    final Assignment held;
    final Platform platform;
    final Words words;

    /** Null if the request does not say who holds what. */
    final @Nullable Metrics now;

    final List<AssignmentResponse> results;

    /** The results' loads are in other units once the capacities have been scaled. */
    private final boolean rescaled;

    private @Nullable Topics units;
    private final Map<List<?>, Optional<Metrics>> solved = new HashMap<>();

    Situation(GroupDescription description, Group given, boolean knowsOwners, List<AssignmentResponse> results) {
        this.results = results;
        evidence = new Evidence(description, given);
        group = evidence.group;
        held = evidence.held;
        rescaled = !group.members().equals(given.members());
        now = knowsOwners ? new Engine(group).scoreCurrent() : null;
        platform = Platform.of(description.running(), evidence);
        words = new Words(evidence.seconds, evidence.hasTwoReadings());
    }

    /** Whether uneven counts are what its assignor, or the weights in its history, call for. */
    boolean isBalancedByLoad() {
        return platform.assignor() == Assignor.ALLOT_WEIGHTED
                || results.stream()
                        .flatMap(result -> result.warnings().stream())
                        .anyMatch(warning -> warning.code().equals("weights-from-history"));
    }

    /** Whether it is known who holds every partition, so that other assignments can be held against this one. */
    boolean isWhole() {
        return evidence.observed.rebalancing() == null && evidence.where(Condition.NOT_SHOWN).length == 0;
    }

    /** The topics, with each set that stays together as one. */
    Topics units() {
        if (units == null) {
            units = new Engine(group.joining(platform.joins(group))).units().topics();
        }
        return units;
    }

    IntStream members() {
        return IntStream.range(0, group.memberCount());
    }

    boolean mayRecommend(String strategy) {
        return results.isEmpty()
                ? result(strategy).isPresent()
                : compared(strategy).isPresent();
    }

    /** What a strategy gives under the request's options. Nothing if it cannot keep the rules. */
    Optional<Metrics> result(String strategy) {
        return solve(strategy, group.options());
    }

    /** The same with no cap on its moves. */
    Optional<Metrics> best(Assignor assignor) {
        return solve(assignor.strategy, Options.NONE);
    }

    private Optional<Metrics> compared(String strategy) {
        return results.stream()
                .filter(result -> result.strategy().equals(strategy))
                .map(AssignmentResponse::metrics)
                .findFirst();
    }

    private Optional<Metrics> solve(String name, Options options) {
        return solved.computeIfAbsent(
                List.of(name, options),
                key -> compared(name)
                        .filter(given -> !rescaled && options.equals(group.options()))
                        .or(() -> Advice.BUILT_IN_STRATEGIES.stream()
                                .filter(strategy -> strategy.name().equals(name) && canKeepRules(strategy))
                                .findFirst()
                                .flatMap(strategy -> run(strategy, options)))
                        // As a last resort take the compared result, whose counts and racks are right even if its loads
                        // are in another unit.
                        .or(() -> compared(name).filter(given -> options.equals(group.options()))));
    }

    private boolean canKeepRules(Strategy strategy) {
        return strategy.uses().contains(Strategy.Input.RULES)
                || (group.joins().isEmpty() && !group.cohorts().haveLimits());
    }

    private Optional<Metrics> run(Strategy strategy, Options options) {
        try {
            Engine engine = new Engine(group.with(options));
            return Optional.of(engine.metrics(strategy, engine.assign(strategy)));
        } catch (RuleConflict impossible) {
            return Optional.empty();
        }
    }

    String id(int member) {
        return group.members().get(member).id();
    }

    String name(int partition) {
        return group.topics().nameOf(partition);
    }

    /** A member's id, or the partition that stands for an unknown one. */
    String name(Reader reader) {
        if (reader.member() != NOBODY) {
            return id(reader.member());
        }
        return reader.partitions().length == 1 ? name(reader.partitions()[0]) : words.say("unit.group");
    }
}
