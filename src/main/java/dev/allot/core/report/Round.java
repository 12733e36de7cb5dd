package dev.allot.core.report;

import dev.allot.core.group.Holdings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step of a handover. Everybody finishes a round before the next begins.
 *
 * @param releaseOthers When true, each member stops whatever it reads outside its assignment. `revoke` then lists what
 *     that is expected to be.
 * @param fence The workers in the baseline that are no longer members. They must have stopped before this round, and so
 *     must any other worker that is not in `members`.
 * @param revoke The partitions that each member stops reading.
 * @param assign The partitions that each member starts reading, or goes on reading.
 */
public record Round(
        @Nullable Boolean releaseOthers, @Nullable List<String> fence, Holdings revoke, Holdings assign) {}
