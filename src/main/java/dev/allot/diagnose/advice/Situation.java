package dev.allot.diagnose.advice;

import static dev.allot.core.group.Group.NOBODY;
import static java.util.Objects.requireNonNull;

import dev.allot.api.contract.AssignmentResponse;
import dev.allot.api.contract.Assignor;
import dev.allot.api.contract.Condition;
import dev.allot.api.contract.GroupDescription;
import dev.allot.core.engine.Engine;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Options;
import dev.allot.core.group.Ownership;
import dev.allot.core.group.RuleConflict;
import dev.allot.core.group.Topics;
import dev.allot.core.report.Load;
import dev.allot.core.report.Metrics;
import dev.allot.core.strategy.Strategy;
import dev.allot.core.strategy.WeightedStrategy;
import dev.allot.diagnose.evidence.Evidence;
import dev.allot.diagnose.evidence.PeerGroup;
import dev.allot.diagnose.evidence.Reader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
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
    final Cures cures = new Cures(this);
    final GroupDescription description;

    /** An assignment, with its figures for the group as it really is. */
    record Preview(Assignment assignment, Metrics metrics) {}

    /** The results' loads are in other units once the capacities have been scaled. */
    private final boolean rescaled;

    private @Nullable Topics units;
    private final Map<List<?>, Optional<Preview>> solved = new HashMap<>();

    Situation(GroupDescription description, Group given, boolean knowsOwners, List<AssignmentResponse> results) {
        this.results = results;
        this.description = description;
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
                || platform.kind() == Platform.Kind.FLEET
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
        return solve(strategy, group.members(), group.options()).map(Preview::metrics);
    }

    /** The same with no cap on its moves. */
    Optional<Metrics> best(Assignor assignor) {
        return solve(assignor.strategy, group.members(), Options.NONE).map(Preview::metrics);
    }

    /** Where the load is known, the assignment that evens it out. */
    Optional<Metrics> lightest() {
        return Optional.of(Assignor.ALLOT_WEIGHTED)
                .filter(any -> evidence.knowsLoad())
                .flatMap(this::best)
                .filter(best -> best.load() != null);
    }

    double lowestPeak() {
        return lightest().map(Metrics::load).map(Load::max).orElse(0.0);
    }

    boolean isBlindToCapacities(Assignor assignor) {
        return group.hasCapacities() && !platform.runsInConsumers(assignor);
    }

    /** What an assignor gives in Kafka, where it does not see all that the request says of the members. */
    Optional<Preview> preview(Assignor assignor) {
        boolean seesRacks = assignor != Assignor.UNIFORM && assignor != Assignor.STICKY;
        List<Member> seen = platform.runsInConsumers(assignor)
                ? group.members()
                : group.members().stream()
                        .map(member -> new Member(
                                member.id(),
                                member.instanceId(),
                                member.subscription(),
                                member.generation(),
                                seesRacks ? member.rack() : null))
                        .toList();
        return solve(assignor.strategy, seen, Options.NONE);
    }

    /** What `weighted` gives a group that starts from nothing. */
    Metrics afresh() {
        Engine engine = new Engine(group.with(Ownership.NONE).with(Options.NONE));
        return engine.metrics(new WeightedStrategy(), engine.assign(new WeightedStrategy()));
    }

    private Optional<AssignmentResponse> compared(String strategy) {
        return results.stream()
                .filter(result -> result.strategy().equals(strategy))
                .findFirst();
    }

    private Optional<Preview> solve(String name, List<Member> seen, Options options) {
        boolean isPlain = seen.equals(group.members());
        return solved.computeIfAbsent(List.of(name, isPlain ? List.of() : seen, options), key -> {
            Optional<AssignmentResponse> given =
                    compared(name).filter(any -> isPlain && options.equals(group.options()));
            return given.filter(any -> !rescaled)
                    .map(this::preview)
                    .or(() -> Advice.BUILT_IN_STRATEGIES.stream()
                            .filter(strategy -> strategy.name().equals(name) && canKeepRules(strategy))
                            .findFirst()
                            .flatMap(strategy -> run(strategy, seen, options)))
                    // Its counts and racks are right, even if its loads are in another unit.
                    .or(() -> given.map(this::preview));
        });
    }

    private Preview preview(AssignmentResponse result) {
        Map<String, Integer> members = members().boxed().collect(Collectors.toMap(this::id, member -> member));
        Assignment assignment = new Assignment(group);
        result.assignment()
                .forEachKnown(
                        group.topics(),
                        id -> requireNonNull(members.get(id)),
                        (member, partition) -> assignment.assign(partition, member));
        return new Preview(assignment, result.metrics());
    }

    private boolean canKeepRules(Strategy strategy) {
        return strategy.uses().contains(Strategy.Input.RULES)
                || (group.joins().isEmpty() && !group.cohorts().haveLimits());
    }

    private Optional<Preview> run(Strategy strategy, List<Member> seen, Options options) {
        try {
            Group blind = seen.equals(group.members())
                    ? group
                    : group.reading(group.topics(), seen)
                            .with(group.ownership())
                            .joining(group.joins());
            Assignment made = new Engine(blind.with(options)).assign(strategy);
            Assignment real = new Assignment(group);
            evidence.partitions()
                    .filter(partition -> made.memberOf(partition) != NOBODY)
                    .forEach(partition -> real.assign(partition, made.memberOf(partition)));
            return Optional.of(new Preview(real, new Engine(group.with(options)).metrics(strategy, real)));
        } catch (RuleConflict impossible) {
            return Optional.empty();
        }
    }

    boolean hasOverload() {
        return !evidence.ofAllPeerGroups(peerGroup -> peerGroup.overloaded).isEmpty();
    }

    /** The least that a usual member is known to read. */
    double limit() {
        return evidence.peerGroups().stream()
                .filter(peerGroup -> !peerGroup.overloaded.isEmpty())
                .mapToDouble(PeerGroup::usualPace)
                .min()
                .orElse(0);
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
