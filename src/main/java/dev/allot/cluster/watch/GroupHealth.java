package dev.allot.cluster.watch;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.allot.api.contract.ComparisonRequest;
import dev.allot.cluster.steer.Steering;
import dev.allot.core.report.Warning;
import dev.allot.diagnose.advice.Recommendation;
import dev.allot.diagnose.advice.Trouble;
import dev.allot.diagnose.imports.ImportedGroup;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one group is doing, and why.
 *
 * @param groupId Its id in Kafka.
 * @param status As in the cluster's overview.
 * @param readAt When it was last read. Absent if it never was.
 * @param stale True if the figures are from an earlier reading, or missing.
 * @param problem Why the group could not be read.
 * @param findings Those that have lasted, worst first. They stay until they have been gone for as long.
 * @param pending Those that the last reading shows, but that have not lasted yet.
 * @param recommendation What to do. It says to wait until findings have lasted, and is absent for a stale or idle
 *     group.
 * @param steering Whether Allot moves its partitions, and what it has done.
 * @param request The group as the last diagnosis saw it: a body for `/assignments`, `/comparisons`, `/simulations` and
 *     `/sizings`.
 * @param warnings What had to be assumed for that request.
 * @param series The figures over the last hour, oldest first.
 */
record GroupHealth(
        String groupId,
        String status,
        @Nullable Instant readAt,
        boolean stale,
        @Nullable String problem,
        @JsonUnwrapped Figures figures,
        List<HeldFinding> findings,
        List<HeldFinding> pending,
        @Nullable Recommendation recommendation,
        Steering steering,
        @Nullable ComparisonRequest request,
        List<Warning> warnings,
        List<SeriesPoint> series) {

    /**
     * A group's figures at one reading.
     *
     * @param at When it was made.
     * @param lag How many records waited.
     * @param lagSeconds The age of the oldest of them.
     * @param arrivalRate The records that had lately arrived each second.
     * @param readRate The records that had lately been committed each second.
     * @param afterGap True if nothing is known between the point before and this one. Draw no line there.
     */
    record SeriesPoint(
            Instant at,
            long lag,
            float lagSeconds,
            float arrivalRate,
            float readRate,
            @Nullable Boolean afterGap) {}

    static GroupHealth of(Verdict verdict, Steering steering) {
        GroupRow row = verdict.row();
        ImportedGroup imported = verdict.imported();
        return new GroupHealth(
                row.groupId(),
                row.status(),
                verdict.readAt(),
                row.stale(),
                row.problem(),
                row.figures(),
                verdict.findings(),
                verdict.pending(),
                advice(verdict, steering),
                steering,
                imported == null ? null : imported.request(),
                imported == null ? List.of() : imported.warnings(),
                verdict.trend().stream()
                        .map(point -> new SeriesPoint(
                                Instant.ofEpochMilli(point.millis()),
                                (long) point.lag(),
                                point.lagSeconds(),
                                point.arrivalRate(),
                                point.readRate(),
                                point.afterGap() ? true : null))
                        .toList());
    }

    private static @Nullable Recommendation advice(Verdict verdict, Steering steering) {
        Recommendation advice = verdict.recommendation();
        if (advice == null) {
            return null;
        }
        List<String> codes = verdict.row().findings();
        boolean isForSteering = !codes.isEmpty()
                && (codes.get(0).equals(Trouble.UNEVEN_LOAD.code())
                        || (codes.contains(Trouble.UNEVEN_LOAD.code())
                                && advice.action().equals("switch")));
        return isForSteering && (steering.isPaused() || steering.mode().equals(Steering.ACT))
                ? advice.leftToSteering(steering.isPaused())
                : advice.beside(verdict.membersNeeded(), steering.moves().size());
    }
}
