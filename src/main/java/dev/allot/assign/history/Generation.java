package dev.allot.assign.history;

import dev.allot.api.contract.AssignmentRequest;
import dev.allot.api.contract.AssignmentResponse;
import dev.allot.api.contract.GroupTopic;
import dev.allot.core.Budget;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One recorded assignment of a group.
 *
 * @param groupId The group.
 * @param generation Its number, from 1.
 * @param createdAt When it was recorded.
 * @param request What was asked, with its lists sorted.
 * @param response What was answered.
 * @param weightedTopics The request's topics with the weights that were used, where those came from history.
 */
public record Generation(
        String groupId,
        long generation,
        Instant createdAt,
        AssignmentRequest request,
        AssignmentResponse response,
        @Nullable List<GroupTopic> weightedTopics) {
    /** Fills in a recorded answer as if it had been asked with {@code explain}, as far as that can still be done. */
    public interface Explainer {
        Generation explain(Generation generation, @Nullable Generation earlier, Budget budget);
    }
}
