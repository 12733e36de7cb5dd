package dev.allot.core.group;

import static dev.allot.core.group.Group.NOBODY;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.ToIntFunction;

/**
 * Finds each partition's owner and former owner from what the members say they hold. Claims can conflict, because a
 * member that missed a rebalance comes back still claiming what it had before.
 *
 * <p>As in Kafka's sticky assignors, the claim with the highest generation wins (KIP-341). The runner-up becomes the
 * former owner. If the highest claims have the same generation, the partition has no owner (KAFKA-12984).
 */
public final class Claims {
    private final Group group;
    private final int[] owners;
    private final BitSet tied = new BitSet();
    private int[] formerOwners = new int[0];

    /**
     * Judges the claims.
     *
     * @param memberOf the member that a holder's id stands for, or {@link Group#NOBODY} if it has left
     */
    public Claims(Group group, Holdings claimed, ToIntFunction<String> memberOf) {
        this.group = group;
        owners = nobodyForEachPartition();
        claimed.forEachKnown(group.topics(), memberOf, this::judge);
        tied.stream().forEach(partition -> owners[partition] = NOBODY);
    }

    private void judge(int claimant, int partition) {
        int owner = owners[partition];
        if (owner < 0) {
            owners[partition] = claimant == NOBODY ? Ownership.DEPARTED : claimant;
        } else if (claimant != NOBODY && claimant != owner) {
            contest(partition, owner, claimant);
        }
    }

    private void contest(int partition, int owner, int claimant) {
        int rank = Long.compare(generation(claimant), generation(owner));
        if (rank == 0) {
            tied.set(partition);
            // Should a later claim outrank both, the former owner must not depend on the order of the input.
            owners[partition] = Math.min(owner, claimant);
        } else if (rank > 0) {
            tied.clear(partition);
            owners[partition] = claimant;
            setFormerOwner(partition, owner);
        } else {
            int former = formerOwner(partition);
            if (former == NOBODY
                    || generation(claimant) > generation(former)
                    || (generation(claimant) == generation(former) && claimant < former)) {
                setFormerOwner(partition, claimant);
            }
        }
    }

    /** Makes members the former owners of what they once held, where a partition has none yet. */
    public void remember(Holdings onceHeld, ToIntFunction<String> memberOf) {
        onceHeld.forEachKnown(group.topics(), memberOf, (member, partition) -> {
            if (member != NOBODY && member != owners[partition] && formerOwner(partition) == NOBODY) {
                setFormerOwner(partition, member);
            }
        });
    }

    public Ownership ownership() {
        return new Ownership(owners, formerOwners);
    }

    /** The partitions that have no owner because their highest claimants tie. */
    public BitSet tiedPartitions() {
        return (BitSet) tied.clone();
    }

    private long generation(int member) {
        return group.members().get(member).generation();
    }

    private int formerOwner(int partition) {
        return formerOwners.length == 0 ? NOBODY : formerOwners[partition];
    }

    private void setFormerOwner(int partition, int member) {
        if (formerOwners.length == 0) {
            formerOwners = nobodyForEachPartition();
        }
        formerOwners[partition] = member;
    }

    private int[] nobodyForEachPartition() {
        int[] members = new int[group.topics().partitionCount()];
        Arrays.fill(members, NOBODY);
        return members;
    }
}
