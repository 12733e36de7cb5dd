package dev.allot.diagnose.whatif;

import dev.allot.api.contract.AssignmentResponse;
import dev.allot.core.group.Holdings;
import dev.allot.core.report.MemberShare;
import dev.allot.core.report.Metrics;
import dev.allot.diagnose.advice.Finding;
import dev.allot.diagnose.advice.Recommendation;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Several strategies' answers for one group.
 *
 * @param current The previous state as it stands, where there is one.
 * @param findings What is wrong with the group as it stands, worst first. A healthy group has none.
 * @param results What `/assignments` would answer for each strategy.
 * @param skipped The strategies that could not honour the options or keep the rules. If that is all of them, the call
 *     answers 400 instead.
 * @param recommendation What to do, and why.
 */
public record ComparisonResponse(
        @Nullable CurrentState current,
        List<Finding> findings,
        List<AssignmentResponse> results,
        @Nullable List<SkippedStrategy> skipped,
        Recommendation recommendation) {

    /**
     * The previous state, before any rebalance.
     *
     * @param metrics These cover the partitions that a member holds and still subscribes to. They have no `load` while
     *     some partition is unread.
     * @param assignment The partitions that a member holds and still subscribes to, by member id and topic.
     * @param members With `explain`: what each member has, by id.
     */
    public record CurrentState(
            Holdings assignment, Metrics metrics, @Nullable Map<String, MemberShare> members) {}

    /**
     * A strategy that was not run.
     *
     * @param strategy Its name.
     * @param reason Why not.
     */
    public record SkippedStrategy(String strategy, String reason) {}
}
