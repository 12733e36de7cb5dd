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
 * Finds the most even partition counts that the subscriptions allow, as {@link Quotas}. Not all members can always have
 * the same count, so the group falls into <i>levels</i>: sets of cohorts and pools whose members end within one
 * partition of each other, unless a cap or draining holds them lower.
 *
 * <p>The method is Fujishige's decomposition for separable convex costs. Think of pouring partitions into the members
 * like water. At water level q a member has q partitions, or its cap if that is less. A draining member starts to fill
 * only when the water is higher than any other member could need. The whole group starts as one <i>block</i>, and each
 * block is treated alike:
 *
 * <ol>
 *   <li>Find the highest q at which the block's members hold no more partitions than the block has.
 *   <li>Run a max flow from pools to cohorts, with room for q on each member and then for q + 1.
 *   <li>If the first flow fills every member and the second places every partition, the block is a level.
 *   <li>Otherwise the minimum cut splits the block into a crowded side and a roomy side. Every most even assignment
 *       sends all that it can from the crowded side to the roomy one, and nothing back. So each side becomes a block.
 * </ol>
 *
 * <p>For example, only A reads a topic of 10 partitions, and A, B and C read a topic of 2. Then q is 4, but the flow
 * cannot fill B and C. The cut parts A and the large topic from the rest, which gives quotas of 10, 1 and 1.
 *
 * <p>The caps must leave {@link Room} for every partition.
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

    /** The highest water level at which the block's members hold no more than its partitions. */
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

    /**
     * An arc from the crowded side to the roomy one is full in every best answer, so its partitions count as settled.
     * Only spread has such arcs, because an arc of unlimited capacity cannot cross a minimum cut.
     */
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
