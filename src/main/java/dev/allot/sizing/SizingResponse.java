package dev.allot.sizing;

import dev.allot.core.report.Warning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What each number of members would achieve.
 *
 * @param sizes Only the counts at which the peak falls, ascending.
 * @param current The same for as many members as the request has, if it has any.
 * @param targetLoad What one member is to carry, as it was given or as the readings show it.
 * @param targetRate The same for each second, with `sampleSeconds`.
 * @param membersNeeded The fewest whose peak is within `targetLoad`. Where there is none, a warning says why.
 * @param mostUseful The count past which the peak falls no more, even if that is above `maxMembers`.
 * @param warnings What deserves a look.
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
     * @param peak The highest load in an assignment that was found for them.
     * @param peakRate The same for each second, with `sampleSeconds`.
     * @param lowerBound No assignment can have a lower peak.
     * @param idleMembers How many of them get no partition.
     */
    public record Size(int members, double peak, @Nullable Double peakRate, double lowerBound, int idleMembers) {}
}
