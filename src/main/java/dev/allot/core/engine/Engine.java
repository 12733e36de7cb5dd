package dev.allot.core.engine;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.Budget;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.report.Metrics;
import dev.allot.core.report.Migration;
import dev.allot.core.report.Move;
import dev.allot.core.report.Report;
import dev.allot.core.report.Warning;
import dev.allot.core.report.Warnings;
import dev.allot.core.strategy.Protocol;
import dev.allot.core.strategy.RangeStrategy;
import dev.allot.core.strategy.Strategy;
import dev.allot.core.weighted.LowerBound;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The one way from a group to an assignment, for every front end. An instance serves one group, under any number of
 * strategies.
 */
public final class Engine {
    private final Group group;
    private final Rules rules;
    private @Nullable LowerBound lowerBound;

    public Engine(Group group) {
        this.group = group;
        rules = new Rules(group);
    }

    public Group group() {
        return group;
    }

    /** The group as a strategy that keeps rules sees it, with each set of joined topics as one. */
    public Group units() {
        return rules.bundles.units;
    }

    /** The group's partition that weighs most in one of the {@link #units()}. */
    public int heaviestPartitionOf(int unit) {
        return rules.bundles.heaviestPartitionOf(unit);
    }

    /**
     * Applies the rules, solves, checks and expands.
     *
     * @throws RuleConflict if no assignment of the strategy's can keep the rules
     */
    public Assignment assign(Strategy strategy) {
        rules.refuseIfImpossible(strategy);
        Assignment ofUnits = rules.fitting()
                .map(fitting -> fitting.copy(solve(strategy, fitting.group()), new Assignment(units())))
                .orElseGet(() -> solve(strategy, units()));
        group.budget().reserve(Budget.Use.FLOW_NETWORK, 0);
        return rules.bundles.expand(ofUnits);
    }

    private Assignment solve(Strategy strategy, Group toPlace) {
        Assignment exact = strategy.uses().contains(Strategy.Input.RULES)
                ? strategy.assign(toPlace)
                : rules.bundles.contract(strategy.assign(group));
        Integer mostMoves = group.options().maxMoves();
        Assignment placed = mostMoves != null && strategy.uses().contains(Strategy.Input.MAX_MOVES)
                ? MoveCap.apply(toPlace, exact, mostMoves)
                : exact;
        rules.check(placed);
        return placed;
    }

    /** The partitions that have a subscriber and were left out for lack of room, in order. */
    public int[] unassigned(Assignment assignment) {
        return rules.fitting().isEmpty()
                ? new int[0]
                : IntStream.range(0, group.topics().partitionCount())
                        .filter(partition -> assignment.memberOf(partition) == NOBODY && group.hasSubscriber(partition))
                        .toArray();
    }

    public Metrics metrics(Strategy strategy, Assignment assignment) {
        return metrics(strategy, assignment, movesLeft(strategy, assignment));
    }

    private Metrics metrics(Strategy strategy, Assignment assignment, @Nullable Integer movesLeft) {
        Integer pending = movesLeft != null && isStalled(assignment) ? (Integer) 0 : movesLeft;
        return Metrics.of(group, assignment, strategy.protocol(), lowerBound(), pending);
    }

    public Report report(Strategy strategy, Assignment assignment) {
        Integer movesLeft = movesLeft(strategy, assignment);
        Metrics metrics = metrics(strategy, assignment, movesLeft);
        List<Warning> warnings = rules.warnings();
        if (!Objects.equals(movesLeft, metrics.migration().pending())) {
            warnings.add(new Warning(
                    "max-moves-too-low",
                    "%d more moves would help, but no step towards them fits within maxMoves. Raise it to go on."
                            .formatted(movesLeft)));
        }
        Warnings.unsubscribedTopics(group).ifPresent(warnings::add);
        Warnings.unassigned(group.topics(), unassigned(assignment)).ifPresent(warnings::add);
        Warnings.idleMembers(group, assignment, metrics.balance())
                .map(idle -> strategy instanceof RangeStrategy
                        ? Warnings.explainedByRange(idle, units(), rules.bundles.contract(assignment))
                        : idle)
                .ifPresent(warnings::add);
        Warnings.ignoredInput(group, strategy).ifPresent(warnings::add);
        if (lowerBound != null && metrics.load() != null) {
            Warnings.heavyPartition(group, assignment, lowerBound, metrics.load())
                    .ifPresent(warnings::add);
        }
        return new Report(metrics, warnings);
    }

    /** It was allowed to move and changed nothing, so asking again would not either. */
    private boolean isStalled(Assignment assignment) {
        return !Objects.equals(group.options().maxMoves(), 0)
                && IntStream.range(0, group.topics().partitionCount())
                        .allMatch(partition -> assignment.memberOf(partition) == NOBODY
                                || assignment.memberOf(partition)
                                        == group.ownership().owner(partition));
    }

    /** Only under a cap. */
    private @Nullable Integer movesLeft(Strategy strategy, Assignment assignment) {
        if (group.options().maxMoves() == null) {
            return null;
        }
        Group fedBack =
                group.with(assignment.asOwnership()).with(group.options().withoutMoveCap());
        return Migration.moved(fedBack, new Engine(fedBack).assign(strategy));
    }

    /** Each partition that is moved or inherited, in order. The function names a partition's owner that has left. */
    public List<Move> explain(Strategy strategy, Assignment assignment, IntFunction<String> departedOwner) {
        return new MoveReasons(group, rules.bundles, strategy.aims(), assignment).moves(departedOwner);
    }

    /** Whether the caps have no room for everything. */
    public boolean lacksRoom() {
        return rules.lacksRoom();
    }

    /** The partitions that the previous state has where the rules do not allow them. */
    public int[] breaches() {
        return group.joins().isEmpty() && !group.cohorts().haveLimits()
                ? new int[0]
                : rules.breachesIn(Assignment.asHeld(group));
    }

    /** Scores the previous state as it stands: what members hold and still subscribe to. */
    public Metrics scoreCurrent() {
        Assignment held = Assignment.asHeld(group);
        // With partitions unread, the loads would look better than those of any real assignment.
        boolean complete = Arrays.stream(held.counts()).sum() == group.cohorts().partitionsRead(group.topics());
        return Metrics.of(group, held, Protocol.COOPERATIVE, complete ? lowerBound() : null, null);
    }

    /** Only where weights or capacities are given. */
    private @Nullable LowerBound lowerBound() {
        if (lowerBound == null
                && (group.topics().haveWeights()
                        || group.members().stream().anyMatch(member -> member.givenCapacity() != null))) {
            // Without weights a bundle counts as one unit, and the metrics' load counts its partitions.
            lowerBound = group.topics().haveWeights() ? boundOfWeights() : LowerBound.of(rules.partitionsToPlace());
        }
        return lowerBound;
    }

    private LowerBound boundOfWeights() {
        LowerBound bound = LowerBound.of(rules.toPlace());
        if (bound.byOnePartition() == 0) {
            return bound;
        }
        int unit =
                rules.fitting().map(some -> some.originals()[bound.partition()]).orElse(bound.partition());
        return new LowerBound(bound.bySubscriptions(), bound.byOnePartition(), heaviestPartitionOf(unit));
    }
}
