package dev.allot.assign.fleet;

import dev.allot.api.contract.CrossChecked;
import dev.allot.api.contract.GroupOptions;
import dev.allot.api.contract.Inspection;
import dev.allot.api.contract.json.Bulk;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/**
 * What a fleet has to run.
 *
 * @param work The names of the items, such as tenants, shards or `orders-3`. Workers stop those that are not listed.
 * @param options As `weighted` takes them. `maxMoves` is the most items that one step moves for balance, and by default
 *     a tenth of them, but at least 8. The default `tolerance` is 0.05, or more where the loads are noisy. What the
 *     workers have no room for always stays without an owner. If this is absent, the options stay as they are.
 * @param restore True adds these items and removes none. Use it when `workKnown` is false, since another worker may have a
 *     newer list.
 */
record Work(
        @NotNull @JsonDeserialize(using = Bulk.ItemNames.class)
        List<String> work,

        @Valid @Nullable GroupOptions options,
        @Nullable Boolean restore)
        implements CrossChecked {

    @Override
    public void check(Inspection inspection) {}
}
