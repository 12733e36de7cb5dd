package dev.allot.core.group;

import static dev.allot.core.group.Group.NOBODY;

import java.util.Arrays;
import java.util.List;

/** Who holds each partition now, and who held it before that. */
public final class Ownership {
    /** The owner of a partition that is claimed only by members that have left. */
    public static final int DEPARTED = -2;

    public static final Ownership NONE = new Ownership(new int[0], new int[0]);

    /** Both by partition, or empty where nobody has any. */
    private final int[] owners;

    private final int[] formerOwners;

    /** By partition, or empty where all moves cost the same. */
    private final List<Stakes> stakes;

    public Ownership(int[] owners, int[] formerOwners) {
        this(owners, formerOwners, List.of());
    }

    public Ownership(int[] owners, int[] formerOwners, List<Stakes> stakes) {
        this.stakes = stakes;
        this.owners = owners;
        this.formerOwners = formerOwners;
    }

    /** From a member index, {@link Group#NOBODY} or {@link #DEPARTED} for each partition. */
    public static Ownership of(int[] owners) {
        return new Ownership(owners, new int[0]);
    }

    /** A member index, {@link Group#NOBODY} or {@link #DEPARTED}. The owner need not subscribe any more. */
    public int owner(int partition) {
        return owners.length == 0 ? NOBODY : owners[partition];
    }

    /** A member other than the owner, or {@link Group#NOBODY}. */
    public int formerOwner(int partition) {
        return formerOwners.length == 0 ? NOBODY : formerOwners[partition];
    }

    /** For a group that has just these partitions, in this order. */
    public Ownership select(int[] partitions) {
        return new Ownership(
                Arrays.stream(partitions).map(this::owner).toArray(),
                hasFormerOwners()
                        ? Arrays.stream(partitions).map(this::formerOwner).toArray()
                        : formerOwners,
                hasStakes() ? Arrays.stream(partitions).mapToObj(stakes::get).toList() : stakes);
    }

    public Stakes stakes(int partition) {
        return stakes.isEmpty() ? Stakes.PLAIN : stakes.get(partition);
    }

    public boolean hasStakes() {
        return !stakes.isEmpty();
    }

    public boolean hasFormerOwners() {
        return formerOwners.length > 0;
    }

    /** Whether no member holds or held anything. */
    public boolean isFresh() {
        for (int owner : owners) {
            if (owner >= 0) {
                return false;
            }
        }
        return !hasFormerOwners();
    }
}
