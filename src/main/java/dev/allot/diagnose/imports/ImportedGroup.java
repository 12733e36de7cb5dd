package dev.allot.diagnose.imports;

import dev.allot.api.contract.ComparisonRequest;
import dev.allot.core.report.Warning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka group, ready to post.
 *
 * @param groupId Its id in Kafka. Absent where the text does not show it.
 * @param request A valid body for `/assignments`, `/comparisons` and `/simulations`. Only two readings give it weights.
 * @param warnings What had to be assumed, or could not be seen. About the group: `unknown-group`, `no-members`,
 *     `rebalancing` and `inferred-running`. About its members: `assumed-subscriptions`, `separate-subscriptions`,
 *     `idle-members-missing`, `assumed-idle-members`, `assumed-members`, `assumed-static-members`, `changed-ids` and
 *     `owners-unknown`. About its partitions: `partition-counts-lower-bound`, `rows-left-out`, `unowned-topic` and
 *     `changed-owners`. About their figures: `missing-lag`, `missing-consumption`, `missing-traffic` and `no-traffic`.
 */
public record ImportedGroup(@Nullable String groupId, ComparisonRequest request, List<Warning> warnings) {}
