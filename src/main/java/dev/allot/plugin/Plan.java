package dev.allot.plugin;

import dev.allot.core.engine.Engine;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Options;
import dev.allot.core.group.RuleConflict;
import dev.allot.core.report.Migration;
import dev.allot.core.strategy.Strategy;
import dev.allot.plugin.config.Log;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Where a group's partitions are to end up. */
record Plan(Group group, Assignment assignment) {

    static Plan of(Group group, Strategy strategy) {
        try {
            return new Plan(group, new Engine(group).assign(strategy));
        } catch (RuleConflict tooFewMoves) {
            // The joins fit and no member has a cap, so the conflict can only be with allot.max.moves. An exception
            // here would kill the group.
            Log.LOGGER.warn("allot.max.moves is ignored in this rebalance, because changed subscriptions force more.");
            Group uncapped = group.with(group.options().withoutMoveCap());
            return new Plan(uncapped, new Engine(uncapped).assign(strategy));
        }
    }

    /**
     * Kafka's {@code ConsumerCoordinator} lets an assignor's exception escape from {@code poll}. That kills the
     * consumer that leads, and then each one that takes its place. So a fault in the planning is logged, and the group
     * keeps its owners.
     */
    static Plan withoutFail(Group group, Supplier<Plan> planning) {
        try {
            return despiteInterrupts(planning);
        } catch (RuntimeException | StackOverflowError | LinkageError fault) {
            Log.LOGGER.error(
                    "Allot could not balance this rebalance. Members keep their partitions, and the rest are dealt out.",
                    fault);
            return despiteInterrupts(() -> of(group.with(Options.NONE), new KeepOwners()));
        }
    }

    /**
     * The solvers stop when their thread is interrupted, but Kafka needs an answer. The interrupt is kept for Kafka.
     */
    private static Plan despiteInterrupts(Supplier<Plan> planning) {
        boolean interrupted = Thread.interrupted();
        try {
            while (true) {
                try {
                    return planning.get();
                } catch (CancellationException stopped) {
                    if (!Thread.interrupted()) {
                        throw stopped;
                    }
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    int moved() {
        return Migration.moved(group, assignment);
    }

    /** Whether the other has the same members, subscriptions and partitions, so that the assignment suits it too. */
    boolean fits(Group other) {
        return group.indexById().equals(other.indexById())
                && group.topics().names().equals(other.topics().names())
                && IntStream.range(0, group.topics().count())
                        .allMatch(topic ->
                                group.topics().size(topic) == other.topics().size(topic))
                && IntStream.range(0, group.memberCount())
                        .allMatch(member -> group.members()
                                .get(member)
                                .subscription()
                                .equals(other.members().get(member).subscription()));
    }
}
