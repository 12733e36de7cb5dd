package dev.allot.contract;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.allot.core.group.Options;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.Min;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Settings that a strategy must honour or refuse.
 *
 * @param tolerance For `weighted`: loads within this share of the best that can be found are good enough; 0.05 if absent.
 * @param maxMoves For the sticky strategies, `spread` and `weighted`: the most partitions that may be taken from
 *     members that are still in the group. Joined partitions count as one. No cap if absent.
 * @param allowUnassigned For the strategies that honour caps: when `maxPartitions` leaves no room for everything, list what does not fit in `unassigned`,
 *     and do not answer 400. As few partitions as possible are left out, and those that have no owner come first.
 */
@JsonTypeName("Options")
public record GroupOptions(
        @DecimalMin("0") @Nullable Double tolerance,
        @Min(0) @Nullable Integer maxMoves,
        @Nullable Boolean allowUnassigned) {
    public static final GroupOptions NONE = new GroupOptions(null, null, null);

    public GroupOptions {
        allowUnassigned = Objects.equals(allowUnassigned, true) ? true : null;
    }

    public Options resolve() {
        return new Options(tolerance, maxMoves, allowUnassigned != null);
    }
}
