package dev.allot.diagnose.advice;

import dev.allot.api.contract.AssignmentResponse;
import dev.allot.api.contract.GroupDescription;
import dev.allot.core.group.Group;
import dev.allot.core.strategy.RangeStrategy;
import dev.allot.core.strategy.RoundRobinStrategy;
import dev.allot.core.strategy.SpreadStrategy;
import dev.allot.core.strategy.StickyStrategy;
import dev.allot.core.strategy.Strategy;
import dev.allot.core.strategy.WeightedStrategy;
import dev.allot.diagnose.evidence.Evidence;
import java.util.List;

/** What is wrong with a group, what to do about it, and the evidence for both. docs/advice.md states the rules. */
public record Advice(List<Finding> findings, Recommendation recommendation, Evidence evidence) {
    /** Advice can run these by itself. The command line, which has no Spring context, offers the same ones. */
    public static final List<Strategy> BUILT_IN_STRATEGIES = List.of(
            new RangeStrategy(),
            new RoundRobinStrategy(),
            StickyStrategy.eager(),
            StickyStrategy.cooperative(),
            new SpreadStrategy(),
            new WeightedStrategy());

    /** For a group that says who holds what. It runs only the strategies that its findings need. */
    public static Advice of(GroupDescription description, Group group) {
        return of(description, group, true, List.of());
    }

    /** It recommends only among the results, unless there are none. */
    public static Advice of(
            GroupDescription description, Group group, boolean knowsOwners, List<AssignmentResponse> results) {
        Situation situation = new Situation(description, group, knowsOwners, results);
        Findings findings = new Findings(situation);
        StateFindings.find(situation, findings);
        List<Shortage> shortages = PaceFindings.find(situation, findings);
        BacklogFindings.find(situation, findings);
        BalanceFindings.find(situation, findings);
        DoubtFindings.find(situation, findings);
        return new Advice(findings.list(), new Adviser(situation, findings).recommend(shortages), situation.evidence);
    }
}
