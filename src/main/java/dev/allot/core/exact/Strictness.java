package dev.allot.core.exact;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.Tally;
import dev.allot.core.group.Cohorts;
import dev.allot.core.group.Group;
import dev.allot.core.group.Pools;
import java.util.BitSet;
import java.util.stream.IntStream;

/** The topics and members for which {@link SpreadSolver}'s network states the ceiling, because a hub may pass it. */
final class Strictness {
    private final Group group;
    private final Cohorts cohorts;
    private final Pools pools;
    private final int[] floors;
    private final int lotCount;
    private final BitSet strictPools = new BitSet();
    private final BitSet strictMembers = new BitSet();

    /** Starts with those that would most likely cost a second attempt. */
    Strictness(Group group, Pools pools, Lots lots, int[] floors) {
        this.group = group;
        cohorts = group.cohorts();
        this.pools = pools;
        this.floors = floors;
        lotCount = lots.count();
        addNewcomers(lots);
        addCrowdedOrphans(lots);
    }

    /**
     * A hub knows how much its members take, but not that most of it may go to a few newcomers, who need it from many
     * different topics. While they are few, arcs of their own cost far less than a second attempt.
     */
    private void addNewcomers(Lots lots) {
        strictMembers.set(0, group.memberCount());
        for (int stake = 0; stake < lots.stakeCount(); stake++) {
            if (lots.owner(stake) != NOBODY) {
                strictMembers.clear(lots.owner(stake));
            }
        }
        long arcs = strictMembers.stream()
                .mapToLong(member -> cohorts.topics(cohorts.of(member)).length)
                .sum();
        if (arcs > lots.stakeCount() / 2) {
            strictMembers.clear();
        }
    }

    /**
     * Where a good share of a topic's subscribers are at its ceiling, a hub often deals its unowned partitions to those.
     * Arcs of their own then cost a few for each partition, and save the second attempt.
     */
    private void addCrowdedOrphans(Lots lots) {
        for (int pool = 0; pool < pools.count(); pool++) {
            int lot = lots.first(pool);
            int atCeiling = 0;
            int unowned = 0;
            for (int stake = lots.firstStake(lot); lots.isPlain(pool) && stake < lots.endStake(lot); stake++) {
                unowned += lots.owner(stake) == NOBODY ? lots.stakeSize(stake) : 0;
                atCeiling += lots.owner(stake) != NOBODY && lots.stakeSize(stake) > floors[pool] ? 1 : 0;
            }
            strictPools.set(pool, unowned > 0 && 4 * atCeiling >= pools.subscriberCount(pool));
        }
    }

    boolean covers(int pool) {
        return strictPools.get(pool);
    }

    /** Strict members are alone in theirs. */
    Hubs hubs() {
        return new Hubs(group, strictMembers);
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

    /** Breaches come a few at a time, and each attempt pays for every lot and strict cell again. */
    void coverAllIfCheap() {
        long all = IntStream.range(0, pools.count())
                .mapToLong(pools::subscriberCount)
                .sum();
        long strict = strictPools.stream().mapToLong(pools::subscriberCount).sum();
        if (all <= 4 * strict + lotCount) {
            strictPools.set(0, pools.count());
        }
    }
}
