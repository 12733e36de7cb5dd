package dev.allot.whatif;

import dev.allot.assignments.Assigner;
import dev.allot.assignments.Rebalance;
import dev.allot.contract.AssignmentResponse;
import dev.allot.core.report.Metrics;
import dev.allot.history.Past;
import dev.allot.limits.Share;
import dev.allot.strategies.Choice;
import dev.allot.web.ProblemType;
import dev.allot.web.Refusal;
import dev.allot.whatif.ComparisonResponse.CurrentState;
import dev.allot.whatif.ComparisonResponse.SkippedStrategy;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

@Service
class Comparer {
    private final Assigner assigner;
    private final Lineup lineup;

    Comparer(Assigner assigner, Lineup lineup) {
        this.assigner = assigner;
        this.lineup = lineup;
    }

    ComparisonResponse compare(ComparisonRequest request, @Nullable Past past, Share share) {
        List<Choice> choices = lineup.of(request.strategies());

        lineup.admit(
                choices.size() * Lineup.size(request.topics(), request.members().size()), share);
        Rebalance rebalance = assigner.prepare(request.group(), past, share);

        List<AssignmentResponse> results = new ArrayList<>();
        List<Candidate> candidates = new ArrayList<>();
        List<SkippedStrategy> skipped = new ArrayList<>();
        for (Choice choice : choices) {
            try {
                AssignmentResponse response = rebalance.run(choice).response();
                results.add(response);
                candidates.add(new Candidate(choice.strategy(), response.metrics()));
            } catch (Refusal refusal) {
                // The request is valid by now, so a strategy can find fault only with the options.
                if (refusal.type() != ProblemType.INVALID_REQUEST) {
                    throw refusal;
                }
                skipped.add(new SkippedStrategy(
                        choice.strategy().name(), refusal.problem().detail()));
            }
        }
        if (results.isEmpty()) {
            throw Refusal.invalid(
                    "/options",
                    "No strategy can honour these options. "
                            + skipped.get(skipped.size() - 1).reason());
        }
        Metrics current = request.previous() != null || past != null ? rebalance.currentMetrics() : null;
        return new ComparisonResponse(
                current == null ? null : new CurrentState(current),
                results,
                skipped.isEmpty() ? null : skipped,
                Advice.of(rebalance.group(), current, candidates));
    }
}
