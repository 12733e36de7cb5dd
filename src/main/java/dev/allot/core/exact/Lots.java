package dev.allot.core.exact;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.Buckets;
import dev.allot.core.Cancellation;
import dev.allot.core.IntList;
import dev.allot.core.group.Cohorts;
import dev.allot.core.group.Group;
import dev.allot.core.group.Ownership;
import dev.allot.core.group.Pools;
import dev.allot.core.group.Racks;
import java.util.Arrays;

/**
 * Partitions grouped until nothing that the solver cares for tells them apart. A <i>lot</i> is those of a pool that
 * have the same replica racks and the same former owner. A <i>stake</i> is those of a lot that have the same owner.
 * Owners and former owners that no longer subscribe count as nobody.
 */
final class Lots {
    private final Group group;
    private final Cohorts cohorts;
    private final Ownership ownership;

    /** By cohort: the pool at hand plus one, if the cohort reads it. */
    private final int[] reads;

    /** By owner plus one, so that nobody is 0: its latest stake. */
    private final int[] latestStake;

    // By stake of the lot at hand. Plain arrays keep the loop over the partitions free of calls.
    private final int[] openOwners;
    private final int[] openSizes;
    private int opened;

    /** By pool, with one more entry for the total. */
    private final int[] firstLot;

    // By lot.
    private final IntList sizes = new IntList();
    private final IntList placements = new IntList();
    private final IntList formerOwners = new IntList();
    private final IntList firstStakes = new IntList();

    // By stake.
    private final IntList lotOfStake = new IntList();
    private final IntList ownerOfStake = new IntList();
    private final IntList sizeOfStake = new IntList();

    private final int[] stakeOfPartition;

    Lots(Group group, Pools pools) {
        this.group = group;
        cohorts = group.cohorts();
        ownership = group.ownership();
        reads = new int[cohorts.count()];
        latestStake = new int[group.memberCount() + 1];
        Arrays.fill(latestStake, -1);
        openOwners = new int[latestStake.length];
        openSizes = new int[latestStake.length];
        stakeOfPartition = new int[group.topics().partitionCount()];
        firstLot = new int[pools.count() + 1];
        for (int pool = 0; pool < pools.count(); pool++) {
            Cancellation.check();
            for (int cohort : pools.cohorts(pool)) {
                reads[cohort] = pool + 1;
            }
            if (group.racks().matter() || ownership.hasFormerOwners()) {
                addSplit(pool, pools);
            } else {
                addWhole(pool, pools);
            }
            firstLot[pool + 1] = count();
        }
        firstStakes.add(stakeCount());
    }

    private void addWhole(int pool, Pools pools) {
        for (int topic : pools.topics(pool)) {
            addToLot(group.topics().first(topic), group.topics().end(topic));
        }
        closeLot(pool, pools.size(pool), Racks.UNPLACED, NOBODY);
    }

    private void addSplit(int pool, Pools pools) {
        IntList special = new IntList();
        for (int topic : pools.topics(pool)) {
            int from = group.topics().first(topic);
            int end = group.topics().end(topic);
            for (int partition = from; partition < end; partition++) {
                if (group.racks().matter() || formerOwnerOf(pool, partition) != NOBODY) {
                    addToLot(from, partition);
                    special.add(partition);
                    from = partition + 1;
                }
            }
            addToLot(from, end);
        }
        // Those without racks or a former owner are usually nearly all, and need no sorting.
        if (special.size() < pools.size(pool)) {
            closeLot(pool, pools.size(pool) - special.size(), Racks.UNPLACED, NOBODY);
        }
        int[] partitions = special.toArray();
        int[] kinds = new int[partitions.length];
        Numbering numbering = new Numbering();
        Arrays.setAll(
                kinds,
                index -> numbering.of((long) group.racks().placementOf(partitions[index]) << 32
                        | (formerOwnerOf(pool, partitions[index]) + 1)));
        for (int[] alike : Buckets.byKey(numbering.count(), kinds)) {
            for (int index : alike) {
                addToLot(partitions[index], partitions[index] + 1);
            }
            int sample = partitions[alike[0]];
            closeLot(pool, alike.length, group.racks().placementOf(sample), formerOwnerOf(pool, sample));
        }
    }

    private int formerOwnerOf(int pool, int partition) {
        return ifSubscriber(pool, ownership.formerOwner(partition));
    }

    private int ifSubscriber(int pool, int member) {
        return member >= 0 && reads[cohorts.of(member)] == pool + 1 ? member : NOBODY;
    }

    private void addToLot(int from, int end) {
        int firstStake = stakeCount();
        int open = opened;
        for (int partition = from; partition < end; partition++) {
            int owner = Math.max(NOBODY, ownership.owner(partition));
            int stake = latestStake[owner + 1];
            if (stake < firstStake) {
                stake = firstStake + open;
                latestStake[owner + 1] = stake;
                openOwners[open++] = owner;
            }
            openSizes[stake - firstStake]++;
            stakeOfPartition[partition] = stake;
        }
        opened = open;
    }

    private void closeLot(int pool, int size, int placement, int formerOwner) {
        firstStakes.add(stakeCount());
        for (int stake = 0; stake < opened; stake++) {
            lotOfStake.add(count());
            ownerOfStake.add(ifSubscriber(pool, openOwners[stake]));
            sizeOfStake.add(openSizes[stake]);
            openSizes[stake] = 0;
        }
        opened = 0;
        sizes.add(size);
        placements.add(placement);
        formerOwners.add(formerOwner);
    }

    int count() {
        return sizes.size();
    }

    int first(int pool) {
        return firstLot[pool];
    }

    int end(int pool) {
        return firstLot[pool + 1];
    }

    /** Whether a pool's partitions differ by their owners alone. */
    boolean isPlain(int pool) {
        int lot = first(pool);
        return end(pool) == lot + 1 && formerOwner(lot) == NOBODY && placement(lot) == Racks.UNPLACED;
    }

    int size(int lot) {
        return sizes.get(lot);
    }

    int placement(int lot) {
        return placements.get(lot);
    }

    int formerOwner(int lot) {
        return formerOwners.get(lot);
    }

    int stakeCount() {
        return lotOfStake.size();
    }

    int firstStake(int lot) {
        return firstStakes.get(lot);
    }

    int endStake(int lot) {
        return firstStakes.get(lot + 1);
    }

    int stakeOf(int partition) {
        return stakeOfPartition[partition];
    }

    int lotOf(int stake) {
        return lotOfStake.get(stake);
    }

    int owner(int stake) {
        return ownerOfStake.get(stake);
    }

    int stakeSize(int stake) {
        return sizeOfStake.get(stake);
    }
}
