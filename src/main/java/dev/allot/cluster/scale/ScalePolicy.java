package dev.allot.cluster.scale;

import dev.allot.diagnose.sizing.Sizing;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What an autoscaler asks for.
 *
 * @param targetUtilization the share of its time that the busiest member should need
 * @param catchUp the time in which a backlog should be worked off
 * @param memberRate the records a second that one member can read, if the caller knows
 */
public record ScalePolicy(
        int membersPerReplica,
        double targetUtilization,
        Duration catchUp,
        @Nullable Double memberRate) {
    public static final ScalePolicy DEFAULT = new ScalePolicy(1, Sizing.HEADROOM, Duration.ofMinutes(10), null);

    /** A group is left alone up to here, halfway from the target to full use. The gap keeps the count from flapping. */
    double mostUtilization() {
        return (1 + targetUtilization) / 2;
    }

    int replicasFor(int members) {
        return (members + membersPerReplica - 1) / membersPerReplica;
    }
}
