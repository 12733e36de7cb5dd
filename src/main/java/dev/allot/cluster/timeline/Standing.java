package dev.allot.cluster.timeline;

import dev.allot.cluster.kafka.Snapshot;
import dev.allot.diagnose.evidence.PaceVerdict;

/** When a group last did well, and when it was last rebalanced. */
final class Standing {
    /** The last reading at which it kept up, or worked off its backlog. */
    long keptUpAt;

    /** The same, where a backlog that stays level is enough. */
    long heldItsGroundAt;

    /** The last reading that showed a rebalance, or other owners than the one before. */
    long rebalancedAt = Progress.NEVER;

    /** The same for the rebalance before. */
    long earlierRebalanceAt = Progress.NEVER;

    private long levelSince;

    Standing(long now) {
        keptUpAt = now;
        heldItsGroundAt = now;
        levelSince = now;
    }

    void see(Snapshot.Shape before, Snapshot.Shape after, long now) {
        if (after.rebalancing()
                || before.rebalancing()
                || !after.members().equals(before.members())
                || (after.partitions().equals(before.partitions())
                        && !after.owners().equals(before.owners()))) {
            earlierRebalanceAt = before.rebalancing() ? earlierRebalanceAt : rebalancedAt;
            rebalancedAt = now;
        }
    }

    /** Returns whether a backlog has stayed level for the given time. */
    boolean see(Paces paces, long now, long lasting) {
        boolean isUnstuck = paces.stuck().findAny().isEmpty();
        levelSince = paces.overall() == PaceVerdict.LEVEL_BACKLOG ? levelSince : now;
        boolean staysLevel = now - levelSince >= lasting;
        keptUpAt = isUnstuck && paces.overall().copes() ? now : keptUpAt;
        heldItsGroundAt = isUnstuck && staysLevel ? now : Math.max(keptUpAt, heldItsGroundAt);
        return staysLevel;
    }
}
