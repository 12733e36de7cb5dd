package dev.allot.api.contract;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.allot.api.contract.json.Bulk;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Min;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/**
 * A group to try several strategies on. It is any body of `/assignments`, and may add `strategies`. Nothing is
 * recorded, and a `strategy` is tried beside the others.
 *
 * @param strategies The strategies to try. If it is absent, all are tried except loaded Kafka classes, which run only
 *     when they are named.
 */
@Extends(AssignmentRequest.class)
public record ComparisonRequest(
        @Name @Nullable String groupId,
        @Name @Nullable String strategy,

        @JsonDeserialize(using = Bulk.StrategyNames.class) @Nullable
        List<String> strategies,

        @JsonUnwrapped @Valid GroupDescription group,
        @Nullable Boolean dryRun,
        @Min(0) @Nullable Long expectedGeneration)
        implements GroupRequest {

    /** Just a group, with no history. */
    public static ComparisonRequest of(GroupDescription group) {
        return new ComparisonRequest(null, null, null, group, null, null);
    }

    public AssignmentRequest asAssignment() {
        return new AssignmentRequest(groupId, null, group, dryRun, expectedGeneration);
    }

    @Override
    public void check(Inspection inspection) {
        inspection.history(groupId, expectedGeneration);
        inspection.faults(inspection.strategies().faultsOf(strategies, group));
        if (strategy != null && inspection.strategies().find(strategy).isEmpty()) {
            inspection.fault("strategy", inspection.strategies().unknown(strategy));
        }
    }
}
