package dev.allot.rebalance;

import static java.util.Objects.requireNonNull;

import dev.allot.contract.AssignmentRequest;
import dev.allot.contract.AssignmentResponse;
import dev.allot.contract.GroupTopic;
import dev.allot.core.Budget;
import dev.allot.core.Cancellation;
import dev.allot.core.engine.Engine;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Holdings;
import dev.allot.core.group.RuleConflict;
import dev.allot.core.report.MemberShare;
import dev.allot.core.report.Metrics;
import dev.allot.core.report.Report;
import dev.allot.core.report.Warning;
import dev.allot.core.strategy.Protocol;
import dev.allot.core.strategy.Strategy;
import dev.allot.history.Past;
import dev.allot.refusal.Fault;
import dev.allot.refusal.Reason;
import dev.allot.refusal.Refusal;
import dev.allot.strategies.Choice;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A request joined with its group's past, ready for any strategy. */
public final class Rebalance {
    private static final Logger LOG = LoggerFactory.getLogger(Rebalance.class);

    /** A record, and its stored form where it is recorded. */
    private static final int BYTES_PER_EXPLANATION = 96;

    public record Answer(AssignmentResponse response, long strategyNanos) {}

    private final AssignmentRequest request;
    private final Baseline baseline;
    private final Group group;
    private final Engine engine;
    /** For the strategy that goes on with the weights of the past, once it has run. */
    private @Nullable Engine reweighted;

    /** Those that hold whatever the strategy. */
    private final List<Warning> groupWarnings = new ArrayList<>();

    private final int mostDeparted;
    /** The moves and members that its answers have explained so far. */
    private final AtomicLong explained = new AtomicLong();

    Rebalance(AssignmentRequest request, Baseline baseline, Optional<Warning> unknownTopics, int mostDeparted) {
        this.request = request;
        this.baseline = baseline;

        this.mostDeparted = mostDeparted;
        group = baseline.group();
        engine = new Engine(group);
        unknownTopics.ifPresent(groupWarnings::add);

        groupWarnings.addAll(baseline.warnings());
    }

    public Group group() {
        return group;
    }

    public Answer run(Choice choice) {
        Strategy strategy = choice.strategy();
        refuseIfUnhonoured(choice);
        Engine engine = engineFor(strategy);
        long start = System.nanoTime();
        Assignment assignment = guarded(strategy, () -> engine.assign(strategy));
        long nanos = System.nanoTime() - start;
        return new Answer(describe(choice, engine, assignment), nanos);
    }

    /**
     * An answer with no plan, triggers or warnings, for one step of many.
     *
     * @param explained the moves and members that all the steps have explained so far
     */
    public AssignmentResponse step(Choice choice, AtomicLong explained) {
        Strategy strategy = choice.strategy();
        refuseIfUnhonoured(choice);
        Assignment assignment = guarded(strategy, () -> engine.assign(strategy));
        Metrics metrics = guarded(strategy, () -> engine.metrics(strategy, assignment));
        boolean explain = explains(metrics, explained);
        return new AssignmentResponse(
                strategy.name(),
                strategy.protocol().label(),
                null,
                null,
                null,
                baseline.source(),
                assignment.toHoldings(),
                group.topics().byName(engine.unassigned(assignment)),
                null,
                metrics,
                explain ? MemberShare.of(group, assignment, metrics.load() != null) : null,
                explain ? engine.explain(strategy, assignment, baseline.departedOwners()) : null,
                List.of(),
                List.of());
    }

    public void refuseIfUnhonoured(Choice choice) {
        List<Fault> unhonoured = choice.unhonoured(request.group());
        if (!unhonoured.isEmpty()) {
            throw Refusal.invalid(unhonoured);
        }
    }

    /** Makes room for an explanation, if one is wanted. */
    private boolean explains(Metrics metrics, AtomicLong explained) {
        if (request.group().explain() == null) {
            return false;
        }
        long more = (long) metrics.migration().moved() + metrics.migration().inherited() + group.memberCount();
        group.budget().reserve(Budget.Use.EXPLANATIONS, BYTES_PER_EXPLANATION * explained.addAndGet(more));
        return true;
    }

    private Engine engineFor(Strategy strategy) {
        Past past = baseline.past();
        if (past == null || !CarriedWeights.applyTo(strategy, group.topics(), past)) {
            return engine;
        }
        reweighted = new Engine(group.reweighted(CarriedWeights.onto(group.topics(), past)));
        return reweighted;
    }

    private AssignmentResponse describe(Choice choice, Engine engine, Assignment assignment) {
        Strategy strategy = choice.strategy();
        Holdings target = assignment.toHoldings();
        Report report = guarded(strategy, () -> engine.report(strategy, assignment));
        List<Warning> warnings = new ArrayList<>(groupWarnings);
        warnings.addAll(report.warnings());
        choice.warning().ifPresent(warnings::add);
        if (engine.equals(reweighted)) {
            warnings.add(CarriedWeights.WARNING);
        }
        boolean explain = explains(report.metrics(), explained);
        return new AssignmentResponse(
                strategy.name(),
                strategy.protocol().label(),
                request.groupId(),
                null,
                null,
                baseline.source(),
                target,
                group.topics().byName(engine.unassigned(assignment)),
                strategy.protocol() == Protocol.COOPERATIVE ? baseline.plan(assignment, target) : null,
                report.metrics(),
                explain
                        ? MemberShare.of(
                                engine.group(), assignment, report.metrics().load() != null)
                        : null,
                explain ? engine.explain(strategy, assignment, baseline.departedOwners()) : null,
                Triggers.of(request.group(), engine.group().topics(), baseline, strategy.name()),
                warnings);
    }

    public Metrics currentMetrics() {
        return engine.scoreCurrent();
    }

    /** The past that the group's next rebalance starts from. */
    public Past leadingTo(AssignmentResponse response) {
        List<GroupTopic> carried = reweighted != null && response.warnings().contains(CarriedWeights.WARNING)
                ? CarriedWeights.toStore(reweighted.group().topics())
                : null;
        return new Past(request, response, baseline.departedAfter(mostDeparted), carried);
    }

    /** A faulty strategy gives an error, never a wrong answer. */
    private static <T> T guarded(Strategy strategy, Supplier<T> work) {
        try {
            return work.get();
        } catch (Refusal | CancellationException ours) {
            throw ours;
        } catch (RuleConflict e) {
            throw Refusal.invalid(e.pointer(), requireNonNull(e.getMessage()));
        } catch (RuntimeException | LinkageError | StackOverflowError e) {
            Cancellation.check();
            LOG.error("The strategy {} failed", strategy.name(), e);
            throw Reason.STRATEGY_FAILED.refusal(
                    "The %s strategy gave no valid assignment. The service's log says why.".formatted(strategy.name()));
        }
    }
}
