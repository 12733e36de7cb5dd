package dev.allot.diagnose.whatif;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.AssignmentRequest;
import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import dev.allot.assign.assignments.Rebalance;
import dev.allot.assign.history.Past;
import dev.allot.assign.strategies.Choice;
import dev.allot.core.strategy.StickyStrategy;
import dev.allot.diagnose.whatif.EventPlanner.PlannedEvent;
import dev.allot.diagnose.whatif.SimulationResponse.SimulationResult;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** One call's planned events, played under each strategy. */
final class Simulation {
    private final SimulationRequest request;
    private final List<PlannedEvent> plannedEvents;
    private final BiFunction<AssignmentRequest, @Nullable Past, Rebalance> prepare;

    private final AtomicLong explained = new AtomicLong();

    /** The two sticky strategies give the same assignments, so they are played once. */
    private @Nullable StrategyRun sticky;

    private @Nullable Refusal refusalAtEvent;

    Simulation(
            SimulationRequest request,
            List<PlannedEvent> plannedEvents,
            BiFunction<AssignmentRequest, @Nullable Past, Rebalance> prepare) {
        this.request = request;
        this.plannedEvents = plannedEvents;
        this.prepare = prepare;
    }

    SimulationResponse under(List<Choice> choices) {
        try {
            SelectedStrategies.Runs<SimulationResult> runs = SelectedStrategies.run(
                    choices, choice -> strategyRunOf(choice).resultOf(choice.strategy()));
            return new SimulationResponse(runs.results(), runs.skipped());
        } catch (Refusal last) {
            // If every strategy fails, a refusal that names an event says more than one at the start.
            throw last.reason == Reason.INVALID_REQUEST ? requireNonNullElse(refusalAtEvent, last) : last;
        }
    }

    private StrategyRun strategyRunOf(Choice choice) {
        if (choice.strategy() instanceof StickyStrategy) {
            if (sticky == null) {
                sticky = play(choice);
            }
            return sticky;
        }
        return play(new Choice(choice.strategy().forOneGroup(), choice.byKafkaClass()));
    }

    private StrategyRun play(Choice choice) {
        StrategyRun strategyRun = new StrategyRun(request, choice, prepare, explained);
        for (int index = 0; index < plannedEvents.size(); index++) {
            PlannedEvent plannedEvent = plannedEvents.get(index);
            try {
                strategyRun.play(plannedEvent);
            } catch (Refusal refusal) {
                if (refusal.reason != Reason.INVALID_REQUEST) {
                    throw refusal;
                }
                String pointer = "/events/" + index;
                refusalAtEvent = Refusal.invalid(
                        pointer,
                        "At %s (%s): %s"
                                .formatted(
                                        pointer,
                                        plannedEvent.event().type(),
                                        refusal.faults.get(0).detail()));
                throw refusalAtEvent;
            }
        }
        return strategyRun;
    }
}
