package dev.allot.api.contract;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.allot.core.group.Options;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.Min;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Settings that a strategy must honour or refuse.
 *
 * @param tolerance For `weighted`: loads within this share of the best that can be found are good enough; 0.05 if
 *     absent.
 * @param maxMoves For the sticky strategies, `spread` and `weighted`: the most partitions that may be taken from
 *     members that are still in the group. There is no cap if it is absent. Joined partitions count as one, and those
 *     whose owner has left cost nothing. Feed each answer back until `metrics.migration.pending` is 0. Under a
 *     `groupId`, raise `expectedGeneration` to ask for the next step. A move is forced when its owner no longer
 *     subscribes or is over its cap, or to make room under the caps. If even the fewest forced moves are too many, the
 *     answer is a 400 that says how many are needed.
 * @param allowUnassigned For the strategies that honour caps: when `maxPartitions` leaves no room for everything, list
 *     what does not fit in `unassigned`, and do not answer 400. As few partitions as possible are left out, and those
 *     that have no owner come first.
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
