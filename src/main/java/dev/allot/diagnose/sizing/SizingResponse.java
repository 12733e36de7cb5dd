package dev.allot.diagnose.sizing;

import dev.allot.core.report.Warning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What each number of members would achieve.
 *
 * @param sizes The counts at which the peak falls, ascending. With 12 equal partitions they are 1, 2, 3, 4, 6 and 12,
 *     so a fifth member buys nothing.
 * @param current The same for as many members as the request has, if it has any.
 * @param targetLoad What one member is to carry, as it was given or as the readings show it.
 * @param targetRate The same for each second, with `sampleSeconds`.
 * @param membersNeeded The fewest members whose peak is within `targetLoad`, for a new group under `weighted`, or under
 *     `sticky` without weights. A running group stops moving within its `tolerance` of that peak, so leave 5% of room
 *     or lower the tolerance. Where there is a target but no such count, a warning says why.
 * @param mostUseful The count past which the peak falls no more, even if that is above `maxMembers`.
 * @param warnings What deserves a look. `heavy-partition` means that one partition alone is more than the target, and
 *     `too-few-members` that the target takes more than `maxMembers`. `members-differ` means that the given members are
 *     not alike, have limits or do not read everything, which the sizes ignore. `target-from-readings` means that no
 *     target was given, so the readings set one.
 */
public record SizingResponse(
        List<Size> sizes,
        @Nullable Size current,
        @Nullable Double targetLoad,
        @Nullable Double targetRate,
        @Nullable Integer membersNeeded,
        int mostUseful,
        List<Warning> warnings) {
    /**
     * One number of members.
     *
     * @param members How many.
     * @param peak The highest load in an assignment that was found for them. With more than 48 weighted partitions,
     *     most counts get only a quick estimate, which `weighted` meets or beats.
     * @param peakRate The same for each second, with `sampleSeconds`.
     * @param lowerBound No assignment can have a lower peak.
     * @param idleMembers How many of them get no partition.
     */
    public record Size(int members, double peak, @Nullable Double peakRate, double lowerBound, int idleMembers) {}
}
