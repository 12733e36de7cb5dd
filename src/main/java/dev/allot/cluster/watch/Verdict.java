package dev.allot.cluster.watch;

import dev.allot.cluster.scale.Outlook;
import dev.allot.diagnose.advice.Recommendation;
import dev.allot.diagnose.imports.ImportedGroup;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the watch made of a group at its last reading. It never changes, so any thread may serve it.
 *
 * @param imported null for a group that has never been read
 * @param outlook the same
 * @param membersNeeded by the default policy. Null for an idle group, and where it is not known.
 * @param backlogs null while it is stale
 */
record Verdict(
        GroupRow row,
        @Nullable Instant readAt,
        List<HeldFinding> findings,
        List<HeldFinding> pending,
        @Nullable Recommendation recommendation,
        @Nullable ImportedGroup imported,
        List<Trend.Point> trend,
        @Nullable Outlook outlook,
        @Nullable Integer membersNeeded,
        @Nullable Backlogs backlogs) {

    Verdict asStale(@Nullable String why) {
        return new Verdict(row.asStale(why), readAt, findings, pending, null, imported, trend, outlook, null, null);
    }
}
