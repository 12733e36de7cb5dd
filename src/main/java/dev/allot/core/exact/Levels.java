package dev.allot.core.exact;

import dev.allot.core.Budget;
import dev.allot.core.IntList;
import dev.allot.core.flow.Flow;
import dev.allot.core.flow.FlowNetwork;
import dev.allot.core.group.Cohorts;
import dev.allot.core.group.Group;
import dev.allot.core.group.Pools;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The most even loads that the subscriptions allow, as {@link Quotas} that are equal within each level.
 *
 * <p>This is Fujishige's decomposition for separable convex costs. At water level q a member has q partitions, or its
 * cap; a draining member starts to fill only above all others. For a block, take the q at which its members hold its
 * partitions. A max flow runs from pools to cohorts with room up to q, and then up to q + 1. If the first fills every
 * member and the second places every partition, the block is a level. Otherwise the minimum cut splits it into a
 * crowded and a roomy side. Every most-even assignment sends all it can from the crowded side to the roomy one and
 * nothing back, so each side is then a block of its own.
 *
 * <p>The caps must leave {@link Room} for everything.
 */
final class Levels {
    private record Block(int[] pools, int[] cohorts) {}

    private final Pools pools;
    private final Cohorts cohorts;
    private final Budget budget;
    private final Supply arcs;
    /** The water level at which draining members start to fill. */
    private final int drainingFrom;
    /** By pool: the partitions that are yet to be placed. */
    private final int[] supply;

    /** By cohort: the partitions that its members have between them whatever else happens. */
    private final int[] settled;

    /** By cohort: its node in the network of the block at hand, or -1. */
    private final int[] nodeOfCohort;

    private final int[] levelOfPool;
    private final int[] levelOfCohort;
    private final IntList waterLevels = new IntList();
    private final IntList spares = new IntList();

    static Quotas mostEven(Group group, Supply supply) {
        return new Levels(group, supply).toQuotas();
    }

    private Levels(Group group, Supply given) {
        pools = given.pools();
        cohorts = group.cohorts();
        budget = group.budget();
        arcs = given;
        drainingFrom = group.topics().partitionCount() + 1;
        supply = given.free().clone();
        settled = new int[cohorts.count()];
        Arrays.setAll(settled, cohort -> given.settled()[cohort] * size(cohort));
        nodeOfCohort = new int[cohorts.count()];
        Arrays.fill(nodeOfCohort, -1);
        levelOfPool = new int[pools.count()];
        levelOfCohort = new int[cohorts.count()];

        Deque<Block> blocks = new ArrayDeque<>();
        if (cohorts.count() > 0) {
            blocks.push(new Block(
                    IntStream.range(0, pools.count()).toArray(),
                    IntStream.range(0, cohorts.count()).toArray()));
        }
        while (!blocks.isEmpty()) {
            levelOrSplit(blocks.pop(), blocks);
        }
    }

    private void levelOrSplit(Block block, Deque<Block> blocks) {
        int partitions = 0;
        for (int pool : block.pools) {
            partitions += supply[pool];
        }
        for (int cohort : block.cohorts) {
            partitions += settled[cohort];
        }
        int water = waterLevel(block, partitions);
        int spare = partitions - (int) held(block, water);
        if (block.cohorts.length == 1) {
            addLevel(block, water, spare);
            return;
        }

        for (int node = 0; node < block.cohorts.length; node++) {
            nodeOfCohort[block.cohorts[node]] = node;
        }
        Flow flow = Flow.largest(network(block, water));
        boolean everyoneFilled = flow.meetsAllDemand();
        if (everyoneFilled) {
            flow.demandMore(node ->
                    node < block.cohorts.length ? extra(block.cohorts[node], water) * size(block.cohorts[node]) : 0);
        }
        if (everyoneFilled && flow.unroutedSupply() == 0) {
            addLevel(block, water, spare);
        } else {
            settleAcrossCut(block, flow);
            blocks.push(side(block, flow, true));
            blocks.push(side(block, flow, false));
        }
        for (int cohort : block.cohorts) {
            nodeOfCohort[cohort] = -1;
        }
    }

    /** The highest at which the block's members hold no more than its partitions. */
    private int waterLevel(Block block, int partitions) {
        int low = 0;
        for (int high = 2 * drainingFrom; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (held(block, middle) <= partitions) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    private long held(Block block, int water) {
        long held = 0;
        for (int cohort : block.cohorts) {
            held += (long) quota(cohort, water) * size(cohort);
        }
        return held;
    }

    private int quota(int cohort, int water) {
        return Math.min(cohorts.cap(cohort), Math.max(0, cohorts.isDraining(cohort) ? water - drainingFrom : water));
    }

    private int extra(int cohort, int water) {
        return quota(cohort, water + 1) - quota(cohort, water);
    }

    /** The block's cohorts are the first nodes, and its pools follow. */
    private FlowNetwork network(Block block, int water) {
        int arcCount = Arrays.stream(block.pools)
                .map(pool -> pools.cohorts(pool).length)
                .sum();
        FlowNetwork network = new FlowNetwork(block.cohorts.length + block.pools.length, arcCount, budget);
        for (int cohort : block.cohorts) {
            network.addNode(settled[cohort] - quota(cohort, water) * size(cohort));
        }
        for (int pool : block.pools) {
            int node = network.addNode(supply[pool]);
            for (int cohort : pools.cohorts(pool)) {
                if (nodeOfCohort[cohort] >= 0) {
                    network.addArc(node, nodeOfCohort[cohort], arcs.mostFor(cohort), 0);
                }
            }
        }
        return network;
    }

    /** Arcs from the crowded side to the roomy one are full for good. Only limited arcs can cross that way. */
    private void settleAcrossCut(Block block, Flow flow) {
        for (int i = 0; i < block.pools.length; i++) {
            if (flow.isOversupplied(block.cohorts.length + i)) {
                for (int cohort : pools.cohorts(block.pools[i])) {
                    if (nodeOfCohort[cohort] >= 0 && !flow.isOversupplied(nodeOfCohort[cohort])) {
                        supply[block.pools[i]] -= size(cohort);
                        settled[cohort] += size(cohort);
                    }
                }
            }
        }
    }

    private static Block side(Block block, Flow flow, boolean crowded) {
        return new Block(
                select(block.pools, i -> flow.isOversupplied(block.cohorts.length + i) == crowded),
                select(block.cohorts, i -> flow.isOversupplied(i) == crowded));
    }

    private static int[] select(int[] items, IntPredicate index) {
        return IntStream.range(0, items.length).filter(index).map(i -> items[i]).toArray();
    }

    private void addLevel(Block block, int water, int spare) {
        for (int pool : block.pools) {
            levelOfPool[pool] = spares.size();
        }
        for (int cohort : block.cohorts) {
            levelOfCohort[cohort] = spares.size();
        }
        waterLevels.add(water);
        spares.add(spare);
    }

    private int size(int cohort) {
        return cohorts.members(cohort).length;
    }

    private Quotas toQuotas() {
        int[] quotaOfMember = new int[cohorts.memberCount()];
        int[] extraOfMember = new int[cohorts.haveLimits() ? quotaOfMember.length : 0];
        for (int cohort = 0; cohort < cohorts.count(); cohort++) {
            int water = waterLevels.get(levelOfCohort[cohort]);
            int quota = quota(cohort, water);
            for (int member : cohorts.members(cohort)) {
                quotaOfMember[member] = quota;
                if (extraOfMember.length > 0) {
                    extraOfMember[member] = extra(cohort, water);
                }
            }
        }
        return new Quotas(levelOfPool, levelOfCohort, quotaOfMember, spares.toArray(), new int[0], extraOfMember);
    }
}
