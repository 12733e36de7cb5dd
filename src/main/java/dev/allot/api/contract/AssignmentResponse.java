package dev.allot.api.contract;

import dev.allot.core.group.Holdings;
import dev.allot.core.report.MemberShare;
import dev.allot.core.report.Metrics;
import dev.allot.core.report.Move;
import dev.allot.core.report.Round;
import dev.allot.core.report.Warning;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Who should read what, how to get there, and what it costs. In this answer and in all others, a field that has no
 * value is left out.
 *
 * @param strategy The canonical name of the strategy that was used.
 * @param protocol `eager`: everybody stops everything, then starts its assignment. `cooperative`: follow the plan.
 * @param groupId As in the request.
 * @param generation Present when the result was recorded. It starts again at 1 if history is lost or deleted, so it is
 *     no fencing token.
 * @param replayed True when the request was a retry and this is the recorded answer.
 * @param baseline Where the previous state came from: `request` for the field `previous`, `history` for the group's
 *     latest generation, or `none`.
 * @param assignment The final state: partitions by member id and topic. Every member appears, an idle one as `{}`.
 * @param unassigned With `options.allowUnassigned`: the partitions, by topic, that the caps have no room for. Absent if
 *     there are none.
 * @param plan For cooperative strategies: the rounds that lead to the assignment without ever giving a partition two
 *     readers. With the baseline `request` the state is known, so the plan is exact and an empty round is left out. Its
 *     first round revokes every claim except what an owner keeps, and assigns what no member claims. Its second assigns
 *     the rest. If `previous` names a static member by an earlier id, its partitions count as kept, but the plan fences
 *     the old id and assigns them to the new one. With the baseline `history` or `none` an earlier plan may be half
 *     done, so this one assumes nothing. Its first round has `releaseOthers`, and its second assigns each member its
 *     whole assignment.
 * @param metrics How good the assignment is, and what it costs to get there.
 * @param members With `explain`: what each member ends with, by id.
 * @param moves With `explain`: each partition that is moved or inherited, with the reason.
 * @param before With `explain`: who owned what before, once conflicting claims are settled. A static member goes by its
 *     present id.
 * @param triggers What changed since the baseline.
 * @param warnings What deserves a look, one entry for each code.
 */
public record AssignmentResponse(
        String strategy,
        String protocol,
        @Nullable String groupId,
        @Nullable Long generation,
        @Nullable Boolean replayed,
        String baseline,
        Holdings assignment,
        @Nullable Map<String, List<Integer>> unassigned,
        @Nullable List<Round> plan,
        Metrics metrics,
        @Nullable Map<String, MemberShare> members,
        @Nullable List<Move> moves,
        @Nullable Holdings before,
        List<Trigger> triggers,
        List<Warning> warnings) {

    public AssignmentResponse recordedAs(long generation) {
        return Records.with(this, "generation", generation);
    }

    public AssignmentResponse asReplay() {
        return Records.with(this, "replayed", true);
    }
}
