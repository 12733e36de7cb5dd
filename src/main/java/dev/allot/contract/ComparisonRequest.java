package dev.allot.whatif;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.allot.contract.AssignmentRequest;
import dev.allot.contract.GroupDescription;
import dev.allot.contract.GroupRequest;
import dev.allot.contract.Inspection;
import dev.allot.contract.Name;
import dev.allot.contract.json.Bulk;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Min;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/**
 * A group to try several strategies on. It is the body of `/assignments`, with `strategies` in place of `strategy`.
 *
 * @param groupId Start from this group's latest result in history. Nothing is recorded.
 * @param strategies The strategies to try. If absent, all but those loaded from Kafka classes.
 * @param dryRun Makes no difference here.
 * @param expectedGeneration Answer 409 unless this is the group's latest generation.
 */
public record ComparisonRequest(
        @Name @Nullable String groupId,

        @JsonDeserialize(using = Bulk.StrategyNames.class) @Nullable
        List<String> strategies,

        @JsonUnwrapped @Valid GroupDescription group,
        @Nullable Boolean dryRun,
        @Min(0) @Nullable Long expectedGeneration)
        implements GroupRequest {

    AssignmentRequest asAssignment() {
        return new AssignmentRequest(groupId, null, group, dryRun, expectedGeneration);
    }

    @Override
    public void check(Inspection inspection) {
        inspection.history(groupId, expectedGeneration);
        inspection.faults(inspection.strategies().faultsOf(strategies, group));
    }
}
