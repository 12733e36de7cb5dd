package dev.allot.api.contract;

import dev.allot.api.limits.Limit;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.NotNull;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a series of readings showed of a member.
 *
 * @param id The member's id.
 * @param error The share by which its `consumed` may be off, now that its commits have been timed. Absent if it
 *     committed too seldom for that.
 * @param steady Whether its records arrived throughout the sample, and not in a burst.
 * @param busy True if it never caught up during the sample.
 * @param pace How the watch has found it to be doing, in the words of `observed.pace`.
 */
@Counted(Limit.MEMBERS)
public record TimedMember(
        @NotNull @Name String id,
        @DecimalMin("0") @DecimalMax("1") @Nullable Double error,
        @NotNull Boolean steady,
        @Nullable Boolean busy,
        @Name @Nullable String pace) {

    public TimedMember {
        busy = Objects.equals(busy, true) ? true : null;
    }
}
