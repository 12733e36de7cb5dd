package dev.allot.assign.fleet;

import dev.allot.api.contract.CrossChecked;
import dev.allot.api.contract.Inspection;
import dev.allot.api.contract.Name;
import dev.allot.api.contract.json.Bulk;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/**
 * A worker says that it is alive, and what it holds.
 *
 * @param sequence Higher than in the worker's last heartbeat.
 * @param holds Every item that the worker has not finished stopping, with its load, or null if that is not known. The
 *     best load is the share of the worker's time that the item takes.
 * @param had What the worker stopped because its lease ended, with the last loads. It gets those back where it can.
 * @param draining True if it is about to stop. Its items are handed over, and it gets no others.
 * @param address Where others can reach it. Allot only passes this on.
 * @param instanceId A name that outlasts a restart. The newest worker with that name takes over from the others.
 * @param capacity Its speed relative to the others; 1 if absent. Leave it out if loads are shares of its time.
 * @param maxPartitions It never gets more items than this.
 * @param host The machine that it shares with other workers.
 * @param pattern It gets only the items whose whole name matches this RE2 pattern.
 */
record Heartbeat(
        @NotNull @Min(0) Long sequence,
        @JsonDeserialize(using = Bulk.Loads.class) @Nullable Map<String, @Nullable Double> holds,
        @JsonDeserialize(using = Bulk.Loads.class) @Nullable Map<String, @Nullable Double> had,
        @Nullable Boolean draining,
        @Name @Nullable String address,
        @Name @Nullable String instanceId,
        @DecimalMin("1e-100") @DecimalMax("1e100") @Nullable Double capacity,
        @Min(0) @Nullable Integer maxPartitions,
        @Name @Nullable String host,
        @Nullable String pattern)
        implements CrossChecked {

    @Override
    public void check(Inspection inspection) {
        inspection.pattern(pattern);
    }
}
