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
import dev.allot.core.group.Stakes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Groups the partitions that the solver has no reason to tell apart, so that the flow needs one node for each group.
 *
 * <p>A <i>partition class</i> is the partitions of one pool that have the same replica racks, former owner and {@link Stakes}.
 * An <i>owned part</i> is the partitions of one class that have the same owner, or that have none. For example, without
 * racks or former owners, a pool of 1,000 partitions that 3 members hold is one class with 3 owned parts. An owner or
 * former owner that no longer subscribes counts as nobody.
 */
final class PartitionClasses {
    private final Group group;
    private final Cohorts cohorts;
    private final Ownership ownership;

    /** By cohort: the pool at hand plus one, if the cohort reads it. */
    private final int[] reads;

    /** By owner plus one, so that nobody is 0: its latest owned part. */
    private final int[] latestOwnedPart;

    // By owned part of the class being built. Plain arrays keep the loop over the partitions free of calls.
    private final int[] openOwners;
    private final int[] openSizes;
    private int opened;

    /** By pool, with one more entry for the total. */
    private final int[] firstPartitionClass;

    // By partition class.
    private final IntList sizes = new IntList();
    private final IntList placements = new IntList();
    private final IntList formerOwners = new IntList();
    private final List<Stakes> stakes = new ArrayList<>();
    private final List<int[]> claimants = new ArrayList<>();
    private final IntList firstOwnedParts = new IntList();

    // By owned part.
    private final IntList partitionClassOfOwnedPart = new IntList();
    private final IntList ownerOfOwnedPart = new IntList();
    private final IntList sizeOfOwnedPart = new IntList();

    private final int[] ownedPartOfPartition;

    PartitionClasses(Group group, Pools pools) {
        this.group = group;
        cohorts = group.cohorts();
        ownership = group.ownership();
        reads = new int[cohorts.count()];
        latestOwnedPart = new int[group.memberCount() + 1];
        Arrays.fill(latestOwnedPart, -1);
        openOwners = new int[latestOwnedPart.length];
        openSizes = new int[latestOwnedPart.length];
        ownedPartOfPartition = new int[group.topics().partitionCount()];
        firstPartitionClass = new int[pools.count() + 1];
        for (int pool = 0; pool < pools.count(); pool++) {
            Cancellation.check();
            for (int cohort : pools.cohorts(pool)) {
                reads[cohort] = pool + 1;
            }
            if (group.racks().matter() || ownership.hasFormerOwners() || ownership.hasStakes()) {
                addSplit(pool, pools);
            } else {
                addWhole(pool, pools);
            }
            firstPartitionClass[pool + 1] = count();
        }
        firstOwnedParts.add(ownedPartCount());
    }

    private void addWhole(int pool, Pools pools) {
        for (int topic : pools.topics(pool)) {
            addToPartitionClass(group.topics().first(topic), group.topics().end(topic));
        }
        closePartitionClass(pool, pools.size(pool), Racks.UNPLACED, NOBODY, Stakes.PLAIN);
    }

    private void addSplit(int pool, Pools pools) {
        IntList special = new IntList();
        for (int topic : pools.topics(pool)) {
            int from = group.topics().first(topic);
            int end = group.topics().end(topic);
            for (int partition = from; partition < end; partition++) {
                if (group.racks().matter()
                        || formerOwnerOf(pool, partition) != NOBODY
                        || !ownership.stakes(partition).equals(Stakes.PLAIN)) {
                    addToPartitionClass(from, partition);
                    special.add(partition);
                    from = partition + 1;
                }
            }
            addToPartitionClass(from, end);
        }
        // Those without racks or a former owner are usually nearly all, and need no sorting.
        if (special.size() < pools.size(pool)) {
            closePartitionClass(pool, pools.size(pool) - special.size(), Racks.UNPLACED, NOBODY, Stakes.PLAIN);
        }
        int[] partitions = special.toArray();
        int[] kinds = new int[partitions.length];
        Numbering numbering = new Numbering();
        Arrays.setAll(
                kinds,
                index -> numbering.of((long) group.racks().placementOf(partitions[index]) << 32
                        | (formerOwnerOf(pool, partitions[index]) + 1)));
        int count = ownership.hasStakes() ? splitByStakes(partitions, kinds) : numbering.count();
        for (int[] alike : Buckets.byKey(count, kinds)) {
            for (int index : alike) {
                addToPartitionClass(partitions[index], partitions[index] + 1);
            }
            int sample = partitions[alike[0]];
            closePartitionClass(
                    pool,
                    alike.length,
                    group.racks().placementOf(sample),
                    formerOwnerOf(pool, sample),
                    ownership.stakes(sample));
        }
    }

    /** Numbers the kinds anew, and returns how many there are. */
    private int splitByStakes(int[] partitions, int[] kinds) {
        Map<Map.Entry<Integer, Stakes>, Integer> numbers = new HashMap<>();
        Arrays.setAll(
                kinds,
                index -> numbers.computeIfAbsent(
                        Map.entry(kinds[index], ownership.stakes(partitions[index])), fresh -> numbers.size()));
        return numbers.size();
    }

    private int formerOwnerOf(int pool, int partition) {
        return ifSubscriber(pool, ownership.formerOwner(partition));
    }

    private int ifSubscriber(int pool, int member) {
        return member >= 0 && reads[cohorts.of(member)] == pool + 1 ? member : NOBODY;
    }

    private void addToPartitionClass(int from, int end) {
        int firstOwnedPart = ownedPartCount();
        int open = opened;
        for (int partition = from; partition < end; partition++) {
            int owner = Math.max(NOBODY, ownership.owner(partition));
            int ownedPart = latestOwnedPart[owner + 1];
            if (ownedPart < firstOwnedPart) {
                ownedPart = firstOwnedPart + open;
                latestOwnedPart[owner + 1] = ownedPart;
                openOwners[open++] = owner;
            }
            openSizes[ownedPart - firstOwnedPart]++;
            ownedPartOfPartition[partition] = ownedPart;
        }
        opened = open;
    }

    private void closePartitionClass(int pool, int size, int placement, int formerOwner, Stakes held) {
        firstOwnedParts.add(ownedPartCount());
        for (int ownedPart = 0; ownedPart < opened; ownedPart++) {
            partitionClassOfOwnedPart.add(count());
            ownerOfOwnedPart.add(ifSubscriber(pool, openOwners[ownedPart]));
            sizeOfOwnedPart.add(openSizes[ownedPart]);
            openSizes[ownedPart] = 0;
        }
        opened = 0;
        sizes.add(size);
        placements.add(placement);
        formerOwners.add(formerOwner);
        stakes.add(held);
        int[] former = formerOwner == NOBODY ? new int[0] : new int[] {formerOwner};
        claimants.add(
                held.ofOthers().isEmpty()
                        ? former
                        : IntStream.concat(
                                        Arrays.stream(former),
                                        held.ofOthers().keySet().stream()
                                                .mapToInt(member -> ifSubscriber(pool, member)))
                                .filter(member -> member != NOBODY)
                                .distinct()
                                .toArray());
    }

    int count() {
        return sizes.size();
    }

    int first(int pool) {
        return firstPartitionClass[pool];
    }

    int end(int pool) {
        return firstPartitionClass[pool + 1];
    }

    /** Whether a pool's partitions differ by their owners alone. */
    boolean isPlain(int pool) {
        int partitionClass = first(pool);
        return end(pool) == partitionClass + 1
                && formerOwner(partitionClass) == NOBODY
                && stakes(partitionClass).equals(Stakes.PLAIN)
                && placement(partitionClass) == Racks.UNPLACED;
    }

    int size(int partitionClass) {
        return sizes.get(partitionClass);
    }

    int placement(int partitionClass) {
        return placements.get(partitionClass);
    }

    int formerOwner(int partitionClass) {
        return formerOwners.get(partitionClass);
    }

    Stakes stakes(int partitionClass) {
        return stakes.get(partitionClass);
    }

    /** The members beside its owners to which it goes at less than the usual cost. */
    int[] claimants(int partitionClass) {
        return claimants.get(partitionClass);
    }

    int ownedPartCount() {
        return partitionClassOfOwnedPart.size();
    }

    int firstOwnedPart(int partitionClass) {
        return firstOwnedParts.get(partitionClass);
    }

    int endOwnedPart(int partitionClass) {
        return firstOwnedParts.get(partitionClass + 1);
    }

    int ownedPartOf(int partition) {
        return ownedPartOfPartition[partition];
    }

    int partitionClassOf(int ownedPart) {
        return partitionClassOfOwnedPart.get(ownedPart);
    }

    int owner(int ownedPart) {
        return ownerOfOwnedPart.get(ownedPart);
    }

    int ownedPartSize(int ownedPart) {
        return sizeOfOwnedPart.get(ownedPart);
    }
}
