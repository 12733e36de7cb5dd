package dev.allot.imports;

import dev.allot.contract.ComparisonRequest;
import dev.allot.core.report.Warning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka group, ready to post.
 *
 * @param groupId Its id in Kafka. Absent where the text does not show it.
 * @param request A valid body for `/assignments`, `/comparisons` and `/simulations`. Only two readings give it weights.
 * @param warnings What had to be assumed.
 */
public record ImportedGroup(@Nullable String groupId, ComparisonRequest request, List<Warning> warnings) {}
