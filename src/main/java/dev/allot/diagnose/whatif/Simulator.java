package dev.allot.diagnose.whatif;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.GroupDescription;
import dev.allot.api.contract.Records;
import dev.allot.api.limits.Limits;
import dev.allot.assign.assignments.Assigner;
import dev.allot.assign.assignments.MemoryEstimate;
import dev.allot.assign.assignments.Resolver;
import dev.allot.assign.strategies.Choice;
import dev.allot.core.Budget;
import dev.allot.diagnose.whatif.EventPlanner.PlannedEvent;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.springframework.stereotype.Service;

/** The use case of /simulations. */
@Service
public class Simulator {
    private final Assigner assigner;
    private final SelectedStrategies selected;
    private final Limits limits;

    public Simulator(Assigner assigner, SelectedStrategies selected, Limits limits) {
        this.assigner = assigner;
        this.selected = selected;
        this.limits = limits;
    }

    public SimulationResponse simulate(SimulationRequest request, Budget budget) {
        return budget.inTime(() -> play(request, budget));
    }

    private SimulationResponse play(SimulationRequest given, Budget budget) {
        List<Choice> choices = selected.of(given.strategies());
        AtomicLong size = new AtomicLong();
        LongConsumer admit = more -> selected.admit(size.addAndGet(more * choices.size()), budget);
        // While a member restarts, the others' caps may have no room for its work, which then waits.
        GroupDescription start = given.group().allowingUnassigned();
        SimulationRequest request = Records.with(given, "group", start);
        admit.accept(SelectedStrategies.size(start.topics(), start.members().size()));
        MemoryEstimate.reserve(start, 0, budget);

        Resolver resolver = new Resolver(start, limits, budget);
        List<PlannedEvent> plannedEvents = new EventPlanner(
                        new SimulatedGroup(start, limits, admit), resolver, limits, request.sessionTimeout())
                .play(requireNonNullElse(request.events(), List.of()));

        return new Simulation(
                        request, plannedEvents, (step, past) -> assigner.prepare(step, past, resolver.at(step.group())))
                .under(choices);
    }
}
