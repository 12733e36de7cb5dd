package dev.allot.cluster.watch;

import dev.allot.cluster.scale.Scaler;
import dev.allot.cluster.steer.Steering;
import dev.allot.diagnose.advice.Recommendation;
import dev.allot.diagnose.imports.ImportedGroup;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the watch made of a group at its last reading. It never changes, so any thread may serve it.
 *
 * @param imported null for a group that has never been read
 * @param membersNeeded by the default policy. Null for an idle group.
 */
record Verdict(
        GroupRow row,
        @Nullable Instant readAt,
        List<HeldFinding> findings,
        List<HeldFinding> pending,
        @Nullable Recommendation recommendation,
        @Nullable ImportedGroup imported,
        List<Trend.Point> trend,
        Scaler scaler,
        @Nullable Integer membersNeeded,
        Steering steering) {

    Verdict asStale(@Nullable String why) {
        return new Verdict(
                row.asStale(why), readAt, findings, pending, null, imported, trend, scaler, null, steering.asStale());
    }
}
