package dev.allot.core.exact;

import dev.allot.core.flow.FlowNetwork;
import dev.allot.core.group.Cohorts;
import dev.allot.core.group.Pools;
import java.util.Arrays;

/**
 * What a flow from pools to cohorts has to place.
 *
 * @param free by pool: the partitions that are yet to be placed
 * @param settled by cohort: the partitions that each member has whatever else happens
 * @param oneEach whether a pool may give a member only one of them, unless that member is draining
 */
record Supply(Pools pools, Cohorts cohorts, int[] free, int[] settled, boolean oneEach) {
    /** Any subscriber may have any number of a pool's partitions. */
    static Supply whole(Pools pools, Cohorts cohorts) {
        int[] free = new int[pools.count()];
        Arrays.setAll(free, pools::size);
        return new Supply(pools, cohorts, free, new int[cohorts.count()], false);
    }

    /** For spread: each subscriber that is not draining gets the pool's floor, or one more. */
    static Supply withinOne(Pools pools, Cohorts cohorts, int[] floors) {
        Supply supply = new Supply(pools, cohorts, new int[pools.count()], new int[cohorts.count()], true);
        for (int pool = 0; pool < pools.count(); pool++) {
            supply.free[pool] = pools.size(pool);
            for (int cohort : pools.cohorts(pool)) {
                if (!cohorts.isDraining(cohort)) {
                    supply.free[pool] -= floors[pool] * cohorts.members(cohort).length;
                    supply.settled[cohort] += floors[pool];
                }
            }
        }
        return supply;
    }

    /** The most that one pool can give a cohort. */
    int mostFor(int cohort) {
        return oneEach && !cohorts.isDraining(cohort) ? cohorts.members(cohort).length : FlowNetwork.UNLIMITED;
    }
}
