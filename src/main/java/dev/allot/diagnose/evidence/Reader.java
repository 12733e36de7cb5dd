package dev.allot.diagnose.evidence;

import dev.allot.api.contract.TimedMember;
import org.jspecify.annotations.Nullable;

/**
 * One member, or some partitions of a group whose members are unknown. Its stuck partitions are left out.
 *
 * @param member its index, or {@link Group#NOBODY}
 * @param speed its capacity, where the usual member has 1
 * @param timing what a series of readings showed of it, if there was one
 * @param watched how a watch has found it to be doing, if one has
 */
public record Reader(
        int member,
        int[] partitions,
        RecordCounts records,
        double speed,
        @Nullable TimedMember timing,
        @Nullable PaceVerdict watched) {
    /** What it read, scaled to the usual member. For one that is behind, that is all it can do. */
    public double pace() {
        return records.consumed() / speed;
    }

    double traffic() {
        return records.arrived() / speed;
    }

    public boolean gotABurst() {
        return timing != null && !timing.steady();
    }

    boolean neverCaughtUp() {
        return timing != null && timing.busy() != null;
    }

    @Nullable
    Double timedError() {
        return timing == null ? null : timing.error();
    }
}
