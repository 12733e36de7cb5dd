package dev.allot.core.weighted;

import dev.allot.core.flow.Flow;
import dev.allot.core.flow.FlowNetwork;
import dev.allot.core.group.Cohorts;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Pools;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The best balance if partitions could be cut into pieces. Cohorts and pools fall into levels. Within a level all
 * members carry the same load, except those that a cap holds lower.
 *
 * <p>The group starts as one block. A max flow offers each cohort a part of the block's weight, in proportion to its
 * capacity. If some weight cannot be placed, the minimum cut splits the block into a crowded side and a roomy side, and
 * each is solved in the same way. For example, only A reads a weight of 9, and A and B both read a weight of 3. Each is
 * offered 6, but B can take only 3. So A is a level with a load of 9, and B is one with a load of 3.
 *
 * <p>The flow counts in whole units of about a billionth of the block's weight. Supplies are rounded down and demands
 * up, so rounding never splits a block that is level.
 *
 * <p>The exact solver's {@code Levels} splits blocks in the same way. It deals in whole partitions, and so needs spares
 * and a second flow, but no rounding.
 */
final class FractionalLevels {
    private static final double UNITS = 1 << 30;

    private record Subproblem(int[] pools, int[] cohorts) {}

    final int[] levelOfPool;
    final int[] levelOfCohort;

    /** By level: the load of its members that are not full. */
    final List<Double> loads = new ArrayList<>();

    private final Group group;
    private final Pools pools;
    private final double[] weightOfPool;
    private final double[] capacityOfCohort;

    /** The members that may carry only so much, in the order in which a rising load fills them. */
    private final int[] limited;

    /** Caps are left out, since they limit no weight. */
    static FractionalLevels ofWeights(Group group, Pools pools, double[] weightOfPool) {
        return new FractionalLevels(group, pools, weightOfPool, new int[0]);
    }

    /** Each partition weighs 1, and nobody passes its cap. */
    static FractionalLevels ofCounts(Group group, Pools pools) {
        List<Member> members = group.members();
        return new FractionalLevels(
                group,
                pools,
                IntStream.range(0, pools.count()).mapToDouble(pools::size).toArray(),
                IntStream.range(0, members.size())
                        .filter(member -> members.get(member).cap() != Member.NO_CAP)
                        .boxed()
                        .sorted(Comparator.comparingDouble(member ->
                                members.get(member).cap() / members.get(member).capacity()))
                        .mapToInt(member -> member)
                        .toArray());
    }

    private FractionalLevels(Group group, Pools pools, double[] weightOfPool, int[] limited) {
        this.limited = limited;
        Cohorts cohorts = group.cohorts();
        this.group = group;
        this.pools = pools;
        this.weightOfPool = weightOfPool;
        levelOfPool = new int[pools.count()];
        levelOfCohort = new int[cohorts.count()];
        capacityOfCohort = new double[cohorts.count()];
        for (int member = 0; member < group.memberCount(); member++) {
            capacityOfCohort[cohorts.of(member)] += group.members().get(member).capacity();
        }

        Deque<Subproblem> blocks = new ArrayDeque<>();
        blocks.push(new Subproblem(
                IntStream.range(0, pools.count()).toArray(),
                IntStream.range(0, cohorts.count()).toArray()));
        while (!blocks.isEmpty()) {
            levelOrSplit(blocks.pop(), blocks);
        }
    }

    private void levelOrSplit(Subproblem block, Deque<Subproblem> blocks) {
        double weight = Arrays.stream(block.pools)
                .mapToDouble(pool -> weightOfPool[pool])
                .sum();
        double capacity = Arrays.stream(block.cohorts)
                .mapToDouble(cohort -> capacityOfCohort[cohort])
                .sum();
        double[] demands = new double[block.cohorts.length];
        double load = weight == 0 ? 0 : fill(block, weight, capacity, demands);
        if (weight > 0 && block.cohorts.length > 1) {
            Flow flow = Flow.largest(network(block, weight, demands));
            Subproblem crowded = side(block, flow, true);
            if (crowded.cohorts.length > 0 && crowded.cohorts.length < block.cohorts.length) {
                blocks.push(crowded);
                blocks.push(side(block, flow, false));
                return;
            }
        }
        Arrays.stream(block.pools).forEach(pool -> levelOfPool[pool] = loads.size());
        Arrays.stream(block.cohorts).forEach(cohort -> levelOfCohort[cohort] = loads.size());
        loads.add(load);
    }

    /** Returns the load at which a block holds its weight, and sets the part of it that each cohort then has. */
    private double fill(Subproblem block, double weight, double capacity, double[] parts) {
        double[] open = Arrays.stream(block.cohorts)
                .mapToDouble(cohort -> capacityOfCohort[cohort])
                .toArray();
        int openMembers = Arrays.stream(block.cohorts)
                .map(cohort -> group.cohorts().members(cohort).length)
                .sum();
        double rest = weight;
        for (int index : limited) {
            Member member = group.members().get(index);
            int place = Arrays.binarySearch(block.cohorts, group.cohorts().of(index));
            if (place >= 0 && openMembers > 1 && member.cap() / member.capacity() < rest / capacity) {
                parts[place] += member.cap() / weight;
                rest -= member.cap();
                open[place] -= member.capacity();
                capacity -= member.capacity();
                openMembers--;
            }
        }
        for (int place = 0; place < parts.length; place++) {
            parts[place] += open[place] / capacity * (rest / weight);
        }
        return rest / capacity;
    }

    /** The block's cohorts are the first nodes, and its pools follow. */
    private FlowNetwork network(Subproblem block, double weight, double[] demands) {
        FlowNetwork network =
                new FlowNetwork(block.cohorts.length + block.pools.length, block.pools.length, group.budget());
        for (double demand : demands) {
            network.addNode(-(int) Math.ceil(demand * UNITS));
        }
        for (int pool : block.pools) {
            int node = network.addNode((int) (weightOfPool[pool] / weight * UNITS));
            for (int cohort : pools.cohorts(pool)) {
                int cohortNode = Arrays.binarySearch(block.cohorts, cohort);
                if (cohortNode >= 0) {
                    network.addArc(node, cohortNode, FlowNetwork.UNLIMITED, 0);
                }
            }
        }
        return network;
    }

    /** A pool is crowded only if all its cohorts in the block are, so each pool keeps a reader on its side. */
    private Subproblem side(Subproblem block, Flow flow, boolean crowded) {
        IntPredicate isCrowdedOrGone = cohort -> {
            int node = Arrays.binarySearch(block.cohorts, cohort);
            return node < 0 || flow.isOversupplied(node);
        };
        return new Subproblem(
                Arrays.stream(block.pools)
                        .filter(pool -> Arrays.stream(pools.cohorts(pool)).allMatch(isCrowdedOrGone) == crowded)
                        .toArray(),
                Arrays.stream(block.cohorts)
                        .filter(cohort -> isCrowdedOrGone.test(cohort) == crowded)
                        .toArray());
    }

    double loadOf(int member) {
        return loads.get(levelOfCohort[group.cohorts().of(member)]);
    }

    /** A lower bound on the peak that rounding cannot spoil: a level must carry the pools that only it reads. */
    double provenPeak() {
        double[] enclosed = new double[loads.size()];
        double[] capacity = new double[loads.size()];
        for (int pool = 0; pool < levelOfPool.length; pool++) {
            int level = levelOfPool[pool];
            if (Arrays.stream(pools.cohorts(pool)).allMatch(cohort -> levelOfCohort[cohort] == level)) {
                enclosed[level] += weightOfPool[pool];
            }
        }
        for (int cohort = 0; cohort < levelOfCohort.length; cohort++) {
            capacity[levelOfCohort[cohort]] += capacityOfCohort[cohort];
        }
        return IntStream.range(0, enclosed.length)
                .filter(level -> enclosed[level] > 0)
                .mapToDouble(level -> enclosed[level] / capacity[level])
                .max()
                .orElse(0);
    }
}
