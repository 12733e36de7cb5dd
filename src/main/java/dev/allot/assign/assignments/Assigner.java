package dev.allot.assign.assignments;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.AssignmentRequest;
import dev.allot.api.contract.AssignmentResponse;
import dev.allot.api.contract.GroupDescription;
import dev.allot.api.contract.Records;
import dev.allot.api.limits.Limits;
import dev.allot.assign.history.Departed;
import dev.allot.assign.history.Generation;
import dev.allot.assign.history.History;
import dev.allot.assign.history.HistorySettings;
import dev.allot.assign.history.Past;
import dev.allot.assign.strategies.Catalog;
import dev.allot.core.Budget;
import dev.allot.core.group.Group;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** The use case of /assignments: a request and its group's past in, an answer out. */
@Service
public class Assigner implements Generation.Explainer {
    private final Catalog catalog;
    private final History history;
    private final Limits limits;
    private final int mostDeparted;

    public Assigner(Catalog catalog, History history, Limits limits, HistorySettings settings) {
        this.catalog = catalog;
        this.history = history;
        this.limits = limits;
        mostDeparted = settings.departedMembers();
    }

    /** The answer, with the time that the strategy took, which is 0 for a replay. */
    public Rebalance.Answer assign(AssignmentRequest request, Budget budget) {
        MemoryEstimate.reserve(request.group(), 0, budget);
        AtomicLong strategyNanos = new AtomicLong();
        boolean recording = request.groupId() != null && request.dryRun() == null;
        History.Transition step = past -> budget.inTime(() -> {
            Rebalance rebalance = prepare(request, past, budget);
            Rebalance.Answer answer = rebalance.run(catalog.choose(
                    request, past == null ? null : past.response().strategy()));
            strategyNanos.set(answer.strategyNanos());
            return recording
                    ? rebalance.leadingTo(answer.response())
                    : new Past(request, answer.response(), Departed.NONE, null);
        });
        AssignmentResponse response = recording
                ? history.record(requireNonNull(request.groupId()), request, budget, step)
                : step.from(history.read(request, budget).orElse(null)).response();
        return new Rebalance.Answer(response, strategyNanos.get());
    }

    @Override
    public Generation explain(Generation generation, @Nullable Generation earlier, Budget budget) {
        GroupDescription asked = generation.request().group();
        GroupDescription group = asked.with(
                requireNonNullElse(generation.weightedTopics(), asked.topics()), asked.members(), asked.previous());
        Past past = earlier == null ? null : new Past(earlier.request(), earlier.response(), Departed.NONE, null);
        MemoryEstimate.reserve(group, 0, budget);
        return budget.inTime(() -> catalog.find(generation.response().strategy())
                .flatMap(choice -> prepare(AssignmentRequest.of(group), past, budget)
                        .explain(generation.response(), choice.strategy()))
                .map(response -> Records.with(generation, "response", response))
                .orElse(generation));
    }

    /** A description in the core's terms, without any history. */
    public Group resolve(GroupDescription group, Budget budget) {
        return prepare(AssignmentRequest.of(group), null, budget).group();
    }

    /** Joins a request with its past. The calls that ask "what if" start from here too. */
    public Rebalance prepare(AssignmentRequest request, @Nullable Past past, Budget budget) {
        return prepare(request, past, new Resolver(request.group(), limits, budget));
    }

    public Rebalance prepare(AssignmentRequest request, @Nullable Past past, Resolver resolver) {
        Baseline baseline = new Baseline(request.group().previous(), resolver.group(), past);
        return new Rebalance(request, baseline, resolver.warnings(), mostDeparted);
    }
}
