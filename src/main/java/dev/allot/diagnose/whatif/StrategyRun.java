package dev.allot.diagnose.whatif;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.AssignmentRequest;
import dev.allot.api.contract.AssignmentResponse;
import dev.allot.api.contract.GroupDescription;
import dev.allot.api.contract.Records;
import dev.allot.assign.assignments.Rebalance;
import dev.allot.assign.history.Past;
import dev.allot.assign.strategies.Choice;
import dev.allot.core.Cancellation;
import dev.allot.core.IntList;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Holdings;
import dev.allot.core.group.Topics;
import dev.allot.core.report.Metrics;
import dev.allot.core.report.Migration;
import dev.allot.core.strategy.Protocol;
import dev.allot.core.strategy.Strategy;
import dev.allot.diagnose.whatif.EventPlanner.PlannedEvent;
import dev.allot.diagnose.whatif.SimulationResponse.SimulatedRebalance;
import dev.allot.diagnose.whatif.SimulationResponse.SimulationResult;
import dev.allot.diagnose.whatif.SimulationResponse.SimulationStep;
import dev.allot.diagnose.whatif.SimulationResponse.SimulationTotals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One strategy's way through the planned events. It carries a past from step to step, just as history would. */
final class StrategyRun {
    /**
     * The group between two rebalances.
     *
     * @param held by member: how many partitions it reads
     * @param orphans the partitions that have no reader: those of topics that have lost their last one, and those that
     *     the caps leave out
     */
    private record StableGroup(Group group, int[] held, int[] orphans, Metrics metrics) {}

    /**
     * A wait, and the rebalance that ends it if there is one. Both costs are in partitions times milliseconds.
     *
     * @param stalledMs what an eager group loses on top of {@code waitedMs}
     */
    private record PlayedPhase(
            long waitedMs, long stalledMs, @Nullable SimulatedRebalance rebalance) {}

    private record PlayedEvent(Event event, List<PlayedPhase> phases) {}

    private final SimulationRequest request;
    private final Choice choice;
    private final BiFunction<AssignmentRequest, @Nullable Past, Rebalance> prepare;
    private final AtomicLong explained;
    private final @Nullable SimulatedRebalance start;
    private final List<PlayedEvent> playedEvents = new ArrayList<>();

    private @Nullable Past past;
    private final BitSet topicsEverRead = new BitSet();
    private StableGroup now;

    StrategyRun(
            SimulationRequest request,
            Choice choice,
            BiFunction<AssignmentRequest, @Nullable Past, Rebalance> prepare,
            AtomicLong explained) {
        this.explained = explained;
        this.request = request;
        this.choice = choice;
        this.prepare = prepare;
        if (request.group().previous() == null) {
            now = rebalance(request.group());
            start = lastRebalance();
        } else {
            start = null;

            Rebalance given = prepare.apply(AssignmentRequest.of(request.group()), null);
            given.refuseIfUnhonoured(choice);
            now = stableGroup(
                    given.group(), Assignment.asHeld(given.group()).counts(), Map.of(), given.currentMetrics());
        }
    }

    void play(PlannedEvent plannedEvent) {
        List<PlayedPhase> phases = new ArrayList<>();
        plannedEvent.phases().forEach(phase -> phases.add(play(phase)));
        playedEvents.add(new PlayedEvent(plannedEvent.event(), phases));
    }

    /** Eager members let go of everything when a rebalance begins, however long it then stalls. */
    private PlayedPhase play(Phase phase) {
        long waitedMs = phase.waitMs() * now.orphans.length;
        long stalledMs = phase.stalledMs() * now.metrics.balance().partitions();
        for (Map.Entry<String, Long> absent : phase.absentMs().entrySet()) {
            int partitions = now.held[now.group.indexOf(absent.getKey())];
            waitedMs += absent.getValue() * partitions;
            stalledMs -= Math.max(0, absent.getValue() - (phase.waitMs() - phase.stalledMs())) * partitions;
        }
        if (phase.group() == null) {
            return new PlayedPhase(waitedMs, stalledMs, null);
        }
        now = rebalance(phase.group());
        return new PlayedPhase(waitedMs, stalledMs, lastRebalance());
    }

    private StableGroup rebalance(GroupDescription group) {
        Cancellation.check();
        Holdings previous = past == null ? request.group().previous() : null;
        Rebalance rebalance =
                prepare.apply(AssignmentRequest.of(group.with(group.topics(), group.members(), previous)), past);
        AssignmentResponse response = rebalance.step(choice, explained);
        past = rebalance.leadingTo(response);
        Holdings assignment = response.assignment();
        int[] counts = new int[assignment.holders().size()];
        Arrays.setAll(counts, member -> assignment.end(member) - assignment.first(member));
        return stableGroup(
                rebalance.group(), counts, requireNonNullElse(response.unassigned(), Map.of()), response.metrics());
    }

    private SimulatedRebalance lastRebalance() {
        AssignmentResponse response = requireNonNull(past).response();
        return new SimulatedRebalance(
                request.wantsAssignments() ? response.assignment() : null,
                request.wantsAssignments() ? response.unassigned() : null,
                response.triggers(),
                0,
                response.metrics(),
                response.members(),
                response.moves());
    }

    private StableGroup stableGroup(Group group, int[] held, Map<String, List<Integer>> unassigned, Metrics metrics) {
        Topics topics = group.topics();
        IntList orphans = new IntList();
        for (int topic = 0; topic < topics.count(); topic++) {
            if (group.cohorts().subscriberCount(topic) > 0) {
                topicsEverRead.set(topic);
                for (int number : unassigned.getOrDefault(topics.get(topic).name(), List.of())) {
                    orphans.add(topics.first(topic) + number);
                }
            } else if (topicsEverRead.get(topic)) {
                IntStream.range(topics.first(topic), topics.end(topic)).forEach(orphans::add);
            }
        }
        return new StableGroup(group, held, orphans.toArray(), metrics);
    }

    /** The result for the strategy that was played, or for one that differs from it only in its protocol. */
    SimulationResult resultOf(Strategy strategy) {
        Protocol protocol = strategy.protocol();
        List<SimulationStep> steps =
                playedEvents.stream().map(played -> stepOf(played, protocol)).toList();
        List<Migration> migrations = steps.stream()
                .flatMap(step -> step.rebalances().stream())
                .map(rebalance -> rebalance.metrics().migration())
                .toList();
        boolean eager = protocol == Protocol.EAGER;
        long inherited = migrations.stream().mapToLong(Migration::inherited).sum();
        long paused = migrations.stream().mapToLong(Migration::paused).sum();
        SimulationTotals totals = new SimulationTotals(
                migrations.size(),
                migrations.stream()
                        // A cooperative move takes one generation to revoke and one to assign (KIP-429).
                        .mapToInt(migration -> eager || migration.moved() == 0 ? 1 : 2)
                        .sum(),
                migrations.stream().mapToLong(Migration::moved).sum(),
                inherited,
                paused,
                steps.stream().mapToLong(SimulationStep::unreadPartitionMs).sum(),
                now.group.topics().byName(now.orphans),
                now.metrics.balance(),
                now.metrics.locality(),
                now.metrics.load(),
                now.metrics.hosts());
        return new SimulationResult(strategy.name(), start, steps, totals);
    }

    /** The protocol decides only what is paused, and for how long. */
    private SimulationStep stepOf(PlayedEvent played, Protocol protocol) {
        boolean eager = protocol == Protocol.EAGER;
        List<SimulatedRebalance> rebalances = new ArrayList<>();
        long inAll = 0;
        for (PlayedPhase phase : played.phases) {
            long unreadMs = phase.waitedMs + (eager ? phase.stalledMs : 0);
            if (phase.rebalance != null) {
                SimulatedRebalance made = phase.rebalance;
                Migration migration = made.metrics().migration();
                int paused = migration.moved() + (eager ? migration.kept() : 0);
                unreadMs += migration.inherited() * request.heartbeatInterval()
                        + paused * (eager ? request.eagerPause() : request.heartbeatInterval());
                Metrics metrics = Records.with(made.metrics(), "migration", Records.with(migration, "paused", paused));
                rebalances.add(new SimulatedRebalance(
                        made.assignment(),
                        made.unassigned(),
                        made.triggers(),
                        unreadMs,
                        metrics,
                        made.members(),
                        made.moves()));
            }
            inAll += unreadMs;
        }
        return new SimulationStep(played.event, rebalances, inAll);
    }
}
