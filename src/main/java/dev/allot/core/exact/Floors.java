package dev.allot.core.exact;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Cohorts;
import dev.allot.core.group.Group;
import dev.allot.core.group.Ownership;
import dev.allot.core.group.Pools;
import dev.allot.core.group.RuleConflict;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** For spread: how many partitions of each topic its subscribers have at least, draining ones aside. */
final class Floors {
    private Floors() {}

    /**
     * The floor of each pool, where each pool is one topic. It is normally the topic's even share, rounded down. If the
     * caps leave no room for that, and push partitions onto draining members, it is the even share of what sticky gives
     * to the members that are not draining.
     */
    static int[] of(Group group, Pools pools) {
        int[] whole = shares(group, pools, pools::size);
        if (!group.cohorts().haveLimits()) {
            return whole;
        }
        int onDraining = Room.of(group).onDraining();
        if (missingRoom(group, pools, whole, onDraining) == 0) {
            return whole;
        }
        // Without owners, so that an answer that is fed back finds the same floors.
        Assignment sticky = StickySolver.solve(group.with(Ownership.NONE));
        int[] lowered = shares(group, pools, pool -> {
            int topic = pools.topics(pool)[0];
            return (int) IntStream.range(
                            group.topics().first(topic), group.topics().end(topic))
                    .filter(partition ->
                            !group.members().get(sticky.memberOf(partition)).draining())
                    .count();
        });
        int missing = missingRoom(group, pools, lowered, onDraining);
        if (missing > 0) {
            throw conflict(group, pools, lowered, missing);
        }
        return lowered;
    }

    private static int[] shares(Group group, Pools pools, IntUnaryOperator sizeOfPool) {
        Cohorts cohorts = group.cohorts();
        int[] floors = new int[pools.count()];
        for (int pool = 0; pool < floors.length; pool++) {
            int sharers = 0;
            for (int cohort : pools.cohorts(pool)) {
                sharers += cohorts.isDraining(cohort) ? 0 : cohorts.members(cohort).length;
            }
            floors[pool] = sharers == 0 ? 0 : sizeOfPool.applyAsInt(pool) / sharers;
        }
        return floors;
    }

    private static int missingRoom(Group group, Pools pools, int[] floors, int onDraining) {
        Room room = Room.of(group, Supply.withinOne(pools, group.cohorts(), floors));
        return Math.max(room.shortfall(), room.onDraining() - onDraining);
    }

    private static RuleConflict conflict(Group group, Pools pools, int[] floors, int missing) {
        int[] needed = Supply.withinOne(pools, group.cohorts(), floors).settled();
        String example = IntStream.range(0, group.memberCount())
                .filter(member -> needed[group.cohorts().of(member)]
                        > group.members().get(member).cap())
                .mapToObj(member -> " The member '%s' alone needs %d."
                        .formatted(
                                group.members().get(member).id(),
                                needed[group.cohorts().of(member)]))
                .findFirst()
                .orElse("");
        return new RuleConflict(
                "/members",
                "The caps are %d too low in all for spread to share every topic within one.%s Raise maxPartitions, or use cooperative-sticky."
                        .formatted(missing, example));
    }
}
