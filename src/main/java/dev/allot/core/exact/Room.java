package dev.allot.core.exact;

import dev.allot.core.flow.Flow;
import dev.allot.core.flow.FlowNetwork;
import dev.allot.core.group.Cohorts;
import dev.allot.core.group.Group;
import dev.allot.core.group.Pools;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Whether the caps leave room for all of a group's partitions. A max flow first fills the members that are not
 * draining, and then offers what is left to those that are.
 *
 * @param onDraining how many partitions do not fit on the members that are not draining, the shortfall included
 * @param shortfall how many partitions fit nowhere
 * @param crowdedTopics the topics that compete for too little room, found by the flow's minimum cut
 */
public record Room(int onDraining, int shortfall, List<String> crowdedTopics) {
    private static final Room AMPLE = new Room(0, 0, List.of());

    public static Room of(Group group) {
        return group.cohorts().haveLimits()
                ? of(group, Supply.whole(Pools.of(group.topics(), group.cohorts()), group.cohorts()))
                : AMPLE;
    }

    static Room of(Group group, Supply supply) {
        Cohorts cohorts = group.cohorts();
        Pools pools = supply.pools();
        IntUnaryOperator room = cohort -> (int) Math.min(
                group.topics().partitionCount(),
                ((long) cohorts.cap(cohort) - supply.settled()[cohort]) * cohorts.members(cohort).length);
        FlowNetwork network =
                new FlowNetwork(cohorts.count() + pools.count(), cohorts.count() + pools.count(), group.budget());
        for (int cohort = 0; cohort < cohorts.count(); cohort++) {
            network.addNode(cohorts.isDraining(cohort) ? 0 : -room.applyAsInt(cohort));
        }
        for (int pool = 0; pool < pools.count(); pool++) {
            int node = network.addNode(supply.free()[pool]);
            for (int cohort : pools.cohorts(pool)) {
                network.addArc(node, cohort, supply.mostFor(cohort), 0);
            }
        }
        Flow flow = Flow.largest(network);
        int onDraining = flow.unroutedSupply();
        flow.demandMore(node -> node < cohorts.count() && cohorts.isDraining(node) ? room.applyAsInt(node) : 0);
        List<String> crowded = IntStream.range(0, pools.count())
                .filter(pool -> flow.isOversupplied(cohorts.count() + pool))
                .flatMap(pool -> Arrays.stream(pools.topics(pool)))
                .sorted()
                .mapToObj(group.topics().names()::get)
                .toList();
        return new Room(onDraining, flow.unroutedSupply(), crowded);
    }
}
