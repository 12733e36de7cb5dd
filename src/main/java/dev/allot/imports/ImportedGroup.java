package dev.allot.imports;

import dev.allot.contract.AssignmentRequest;
import dev.allot.core.report.Warning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka group, ready to post.
 *
 * @param groupId Its id in Kafka. Absent for the output of Kafka 2.0 to 2.2, which does not show it.
 * @param request A valid body for `/assignments`, `/comparisons` and `/simulations`, with lag as weights.
 * @param warnings What had to be assumed.
 */
record ImportedGroup(@Nullable String groupId, AssignmentRequest request, List<Warning> warnings) {}
