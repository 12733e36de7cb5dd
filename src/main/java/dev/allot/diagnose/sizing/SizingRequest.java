package dev.allot.diagnose.sizing;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.allot.api.contract.GroupDescription;
import dev.allot.api.contract.GroupRequest;
import dev.allot.api.contract.Inspection;
import dev.allot.api.contract.MayOmit;
import jakarta.validation.Valid;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.Min;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A group to find the right size for. Only `topics` is needed: it is sized for members that are alike and read
 * everything.
 *
 * @param targetLoad What one member can carry: in the unit of the weights, or in partitions without them. Joined
 *     partitions count as one. If it is absent and the readings show members at their limit, it is 80% of what such a
 *     member reads, or more where the heaviest partition needs that and one member can read it.
 * @param targetRate The same for each second, in place of `targetLoad`. It needs `sampleSeconds`.
 * @param membersPerHost The counts go up in steps of this; 1 if absent.
 * @param maxMembers The largest count to list; 1000 if absent. It cannot be below `membersPerHost`.
 */
public record SizingRequest(
        @JsonUnwrapped @MayOmit("members") @Valid GroupDescription group,
        @DecimalMin("1e-100") @Nullable Double targetLoad,
        @DecimalMin("1e-100") @DecimalMax("1e100") @Nullable Double targetRate,
        @Min(1) @Nullable Integer membersPerHost,
        @Min(1) @Nullable Integer maxMembers)
        implements GroupRequest {

    public SizingRequest {
        group = group.members() == null ? group.with(group.topics(), List.of(), group.previous()) : group;
    }

    /** In the unit of the weights. */
    @Nullable
    Double target() {
        return targetRate == null || group.sampleSeconds() == null
                ? targetLoad
                : (Double) (targetRate * group.sampleSeconds());
    }

    int step() {
        return requireNonNullElse(membersPerHost, 1);
    }

    int most() {
        return requireNonNullElse(maxMembers, Math.max(1000, step()));
    }

    @Override
    public void check(Inspection inspection) {
        if (targetRate != null && (targetLoad != null || group.sampleSeconds() == null)) {
            inspection.fault(
                    "targetRate",
                    "A rate needs the time between the readings in sampleSeconds, and takes no targetLoad beside it.");
        }
        if (most() > 0 && most() < step()) {
            inspection.fault(
                    "maxMembers",
                    "One host already has %d members. Raise this to that, or lower membersPerHost.".formatted(step()));
        }
    }
}
