package dev.allot.diagnose.whatif;

import dev.allot.api.contract.AssignmentResponse;
import dev.allot.api.contract.ComparisonRequest;
import dev.allot.api.contract.GroupDescription;
import dev.allot.assign.assignments.Assigner;
import dev.allot.assign.assignments.MemoryEstimate;
import dev.allot.assign.assignments.Rebalance;
import dev.allot.assign.history.History;
import dev.allot.assign.history.Past;
import dev.allot.assign.strategies.Choice;
import dev.allot.core.Budget;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.report.MemberShare;
import dev.allot.core.report.Metrics;
import dev.allot.diagnose.advice.Advice;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** The use case of /comparisons. */
@Service
public class Comparer {
    private final Assigner assigner;
    private final SelectedStrategies selected;
    private final History history;

    public Comparer(Assigner assigner, SelectedStrategies selected, History history) {
        this.assigner = assigner;
        this.selected = selected;
        this.history = history;
    }

    public ComparisonResponse compare(ComparisonRequest request, Budget budget) {
        MemoryEstimate.reserve(request.group(), 0, budget);
        Past past = history.read(request.asAssignment(), budget).orElse(null);
        return budget.inTime(() -> compare(request, past, budget));
    }

    /** The findings and the advice alone, for a group that says who holds what. It reads no history. */
    public Advice diagnose(GroupDescription group, Budget budget) {
        return budget.inTime(() -> Advice.of(group, assigner.resolve(group, budget)));
    }

    private ComparisonResponse compare(ComparisonRequest request, @Nullable Past past, Budget budget) {
        GroupDescription group = request.group();
        List<Choice> choices = selected.of(request.strategies(), request.strategy());
        selected.admit(
                choices.size()
                        * SelectedStrategies.size(
                                group.topics(), group.members().size()),
                budget);
        Rebalance rebalance = assigner.prepare(request.asAssignment(), past, budget);
        SelectedStrategies.Runs<AssignmentResponse> runs =
                SelectedStrategies.run(choices, choice -> rebalance.run(choice).response());
        Metrics current = group.previous() != null || past != null ? rebalance.currentMetrics() : null;
        Advice advice = Advice.of(group, rebalance.group(), current != null, runs.results());
        return new ComparisonResponse(
                current == null ? null : describe(rebalance.group(), current, group.explain() != null),
                advice.findings(),
                runs.results(),
                runs.skipped(),
                advice.recommendation());
    }

    private static ComparisonResponse.CurrentState describe(Group group, Metrics current, boolean explain) {
        Assignment held = Assignment.asHeld(group);
        boolean withLoad = group.topics().haveWeights() || group.hasCapacities();
        return new ComparisonResponse.CurrentState(
                held.toHoldings(), current, explain ? MemberShare.of(group, held, withLoad) : null);
    }
}
