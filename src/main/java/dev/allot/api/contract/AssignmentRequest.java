package dev.allot.api.contract;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Min;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A consumer group to assign. The following holds for every call that takes a group. Ids and names are 1 to 255
 * characters, any but control characters, and are never trimmed or case-folded. A null field counts as absent, but a
 * null in a list or a map is a fault, except as a replica's rack. An unknown field, a repeated key and a fraction where
 * a count belongs are faults too.
 *
 * @param groupId Record the result under this group, and start from the group's latest result. Without it nothing is
 *     stored. It cannot be `.` or `..`, which no URL can carry.
 * @param strategy A name from `GET /strategies`, or a Kafka class name. Letter case, `-` and `_` are ignored. If it is
 *     absent, the members vote with their `strategies`. With no votes a group in history keeps its last strategy, and
 *     any other gets the default, `range`.
 * @param dryRun Read history, but record nothing. A dry run is never taken for a retry.
 * @param expectedGeneration Answer 409 unless this is the group's latest generation. 0 means that it has none. It needs
 *     a `groupId`. A request that differs from the latest only in this field is no retry, so raise it to ask for
 *     another step.
 */
public record AssignmentRequest(
        @Name @Nullable String groupId,
        @Name @Nullable String strategy,
        @JsonUnwrapped @Valid GroupDescription group,
        @Nullable Boolean dryRun,
        @Min(0) @Nullable Long expectedGeneration)
        implements GroupRequest {

    public AssignmentRequest {
        dryRun = Objects.equals(dryRun, true) ? true : null;
    }

    /** Just a group, with no history. */
    public static AssignmentRequest of(GroupDescription group) {
        return new AssignmentRequest(null, null, group, null, null);
    }

    public AssignmentRequest with(GroupDescription other) {
        return new AssignmentRequest(groupId, strategy, other, dryRun, expectedGeneration);
    }

    @Override
    public void check(Inspection inspection) {
        inspection.history(groupId, expectedGeneration);
        inspection.faults(inspection.strategies().faultsOf(this));
    }
}
