package dev.allot.assign.assignments;

import static java.util.Objects.requireNonNull;

import dev.allot.api.contract.AssignmentRequest;
import dev.allot.api.contract.AssignmentResponse;
import dev.allot.api.contract.GroupTopic;
import dev.allot.api.contract.Records;
import dev.allot.api.refusal.Fault;
import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import dev.allot.assign.history.Past;
import dev.allot.assign.strategies.Choice;
import dev.allot.core.Budget;
import dev.allot.core.Cancellation;
import dev.allot.core.engine.Engine;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Holdings;
import dev.allot.core.group.RuleConflict;
import dev.allot.core.report.MemberShare;
import dev.allot.core.report.Metrics;
import dev.allot.core.report.Migration;
import dev.allot.core.report.Report;
import dev.allot.core.report.Warning;
import dev.allot.core.strategy.Protocol;
import dev.allot.core.strategy.Strategy;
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

    /** What one explained move or member takes: its object, and its stored form if the answer is recorded. */
    private static final int BYTES_PER_EXPLANATION = 96;

    public record Answer(AssignmentResponse response, long strategyNanos) {}

    private final AssignmentRequest request;
    private final Baseline baseline;
    private final Group group;
    private final Engine engine;
    /** The engine with the weights from history. It is set once a strategy has run with those. */
    private @Nullable Engine reweighted;

    /** The warnings that hold whatever the strategy. */
    private final List<Warning> groupWarnings = new ArrayList<>();

    private final int mostDeparted;
    private @Nullable Holdings owners;

    /** The moves and members that its answers have explained so far. */
    private final AtomicLong explained = new AtomicLong();

    Rebalance(AssignmentRequest request, Baseline baseline, List<Warning> ofRequest, int mostDeparted) {
        this.request = request;
        this.baseline = baseline;

        this.mostDeparted = mostDeparted;
        group = baseline.group();
        engine = new Engine(group);
        groupWarnings.addAll(ofRequest);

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
     * An answer for one step of many. It has no plan or warnings, and its triggers only say who joined and left.
     *
     * @param explained the moves and members that all the steps have explained so far
     */
    public AssignmentResponse step(Choice choice, AtomicLong explained) {
        Strategy strategy = choice.strategy();
        refuseIfUnhonoured(choice);
        Assignment assignment = guarded(strategy, () -> engine.assign(strategy));
        Metrics metrics = guarded(strategy, () -> engine.metrics(strategy, assignment));
        AssignmentResponse response = new AssignmentResponse(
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
                null,
                null,
                null,
                Triggers.ofMembership(baseline),
                List.of());
        return request.group().explain() == null
                ? response
                : explained(response, strategy, engine, assignment, explained);
    }

    public void refuseIfUnhonoured(Choice choice) {
        List<Fault> unhonoured = choice.unhonoured(request.group());
        if (!unhonoured.isEmpty()) {
            throw Refusal.invalid(unhonoured);
        }
    }

    /** Explains a recorded answer. It gives nothing if the baseline is not the one that the answer started from. */
    Optional<AssignmentResponse> explain(AssignmentResponse recorded, Strategy strategy) {
        Assignment assignment = new Assignment(group);
        recorded.assignment()
                .forEachKnown(
                        group.topics(), group::indexOf, (member, partition) -> assignment.assign(partition, member));
        Migration then = recorded.metrics().migration();
        return Migration.of(group, assignment, strategy.protocol(), then.pending())
                        .equals(then)
                ? Optional.of(withOwners(explained(recorded, strategy, engine, assignment, explained)))
                : Optional.empty();
    }

    private AssignmentResponse explained(
            AssignmentResponse response,
            Strategy strategy,
            Engine engine,
            Assignment assignment,
            AtomicLong explained) {
        Metrics metrics = response.metrics();
        long more = (long) metrics.migration().moved() + metrics.migration().inherited() + group.memberCount();
        group.budget().reserve(Budget.Use.EXPLANATIONS, BYTES_PER_EXPLANATION * explained.addAndGet(more));
        return Records.with(
                Records.with(response, "members", MemberShare.of(engine.group(), assignment, metrics.load() != null)),
                "moves",
                engine.explain(strategy, assignment, baseline.departedOwners()));
    }

    /** Adds {@code before}. All strategies' answers share one object for it. */
    private AssignmentResponse withOwners(AssignmentResponse response) {
        if (owners == null) {
            owners = baseline.owners();
        }
        return Records.with(response, "before", owners);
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
        } else if (strategy.aims().contains(Strategy.Aim.LOAD)
                && !group.topics().haveWeights()
                && !group.hasCapacities()
                && group.topics().count() > 0) {
            warnings.add(new Warning(
                    "no-weights",
                    "No topic has weights, so %s balances by count. Give weights to balance by load."
                            .formatted(strategy.name())));
        }
        AssignmentResponse response = new AssignmentResponse(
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
                null,
                null,
                null,
                Triggers.of(request.group(), engine.group().topics(), baseline, strategy.name()),
                warnings);
        return request.group().explain() == null
                ? response
                : withOwners(explained(response, strategy, engine, assignment, explained));
    }

    public Metrics currentMetrics() {
        return engine.scoreCurrent();
    }

    /** The past that the group's next rebalance starts from. */
    public Past leadingTo(AssignmentResponse response) {
        List<GroupTopic> carried = reweighted != null && response.warnings().contains(CarriedWeights.WARNING)
                ? CarriedWeights.toStore(reweighted.group().topics())
                : null;
        Integer pending = response.metrics().migration().pending();
        return new Past(
                request, response, baseline.departedAfter(mostDeparted, pending != null && pending > 0), carried);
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
