package dev.allot.core.exact;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.Tally;
import dev.allot.core.group.Cohorts;
import dev.allot.core.group.Group;
import dev.allot.core.group.Pools;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * The topics and members whose ceilings {@link SpreadSolver}'s network enforces member by member. They are called
 * <i>strict</i>. For the others it limits only the total of a member class, which takes fewer arcs but may let one
 * member pass its ceiling.
 */
final class LazyConstraints {
    private final Group group;
    private final Cohorts cohorts;
    private final Pools pools;
    private final int[] floors;
    private final int partitionClassCount;
    private final BitSet strictPools = new BitSet();
    private final BitSet strictMembers = new BitSet();

    /** Starts with the topics and members that would most likely break a ceiling, and so cost a second attempt. */
    LazyConstraints(Group group, Pools pools, PartitionClasses partitionClasses, int[] floors) {
        this.group = group;
        cohorts = group.cohorts();
        this.pools = pools;
        this.floors = floors;
        partitionClassCount = partitionClasses.count();
        addNewcomers(partitionClasses);
        addCrowdedTopics(partitionClasses);
    }

    /**
     * Members that own nothing take most of what their class gets, and need it to come from many different topics. The
     * class's node cannot express that. While they are few, arcs of their own cost far less than a second attempt.
     */
    private void addNewcomers(PartitionClasses partitionClasses) {
        strictMembers.set(0, group.memberCount());
        for (int ownedPart = 0; ownedPart < partitionClasses.ownedPartCount(); ownedPart++) {
            if (partitionClasses.owner(ownedPart) != NOBODY) {
                strictMembers.clear(partitionClasses.owner(ownedPart));
            }
        }
        long arcs = strictMembers.stream()
                .mapToLong(member -> cohorts.topics(cohorts.of(member)).length)
                .sum();
        if (arcs > partitionClasses.ownedPartCount() / 2) {
            strictMembers.clear();
        }
    }

    /**
     * If a quarter or more of a topic's subscribers are at its ceiling, its unowned partitions are often dealt to one
     * of them. Making the topic strict costs only a few arcs for each partition, and saves a second attempt.
     */
    private void addCrowdedTopics(PartitionClasses partitionClasses) {
        for (int pool = 0; pool < pools.count(); pool++) {
            int partitionClass = partitionClasses.first(pool);
            int atCeiling = 0;
            int unowned = 0;
            for (int ownedPart = partitionClasses.firstOwnedPart(partitionClass);
                    partitionClasses.isPlain(pool) && ownedPart < partitionClasses.endOwnedPart(partitionClass);
                    ownedPart++) {
                unowned += partitionClasses.owner(ownedPart) == NOBODY ? partitionClasses.ownedPartSize(ownedPart) : 0;
                atCeiling += partitionClasses.owner(ownedPart) != NOBODY
                                && partitionClasses.ownedPartSize(ownedPart) > floors[pool]
                        ? 1
                        : 0;
            }
            strictPools.set(pool, unowned > 0 && 4 * atCeiling >= pools.subscriberCount(pool));
        }
    }

    boolean covers(int pool) {
        return strictPools.get(pool);
    }

    /** Each strict member is in a class of its own. */
    MemberClasses memberClasses() {
        return new MemberClasses(group, strictMembers);
    }

    /** Takes what each member was dealt of a topic. Returns whether one went past the ceiling. */
    boolean addBreaches(int pool, Tally counts) {
        if (counts.max() <= floors[pool] + 1) {
            return false;
        }
        boolean broken = false;
        for (int member : cohorts.subscribers(pools.topics(pool)[0])) {
            if (counts.get(member) > floors[pool] + 1 && !cohorts.isDraining(cohorts.of(member))) {
                strictPools.set(pool);
                strictMembers.set(member);
                broken = true;
            }
        }
        return broken;
    }

    /**
     * Makes every topic strict if that would not enlarge the network much. Each attempt finds only a few breaches, and
     * has to build the whole network again.
     */
    void coverAllIfCheap() {
        long all = IntStream.range(0, pools.count())
                .mapToLong(pools::subscriberCount)
                .sum();
        long strict = strictPools.stream().mapToLong(pools::subscriberCount).sum();
        if (all <= 4 * strict + partitionClassCount) {
            strictPools.set(0, pools.count());
        }
    }
}
