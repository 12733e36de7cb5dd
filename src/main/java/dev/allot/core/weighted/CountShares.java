package dev.allot.core.weighted;

import dev.allot.core.Buckets;
import dev.allot.core.exact.Quotas;
import dev.allot.core.exact.StickySolver;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Cohorts;
import dev.allot.core.group.Group;
import dev.allot.core.group.Pools;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Each member's share of a group's partitions, by count and in proportion to capacity, up to its cap. */
final class CountShares {
    /** Spare partitions go to the least loaded members. Loads are ranked in this many bands, to keep the flow quick. */
    private static final int LOAD_BANDS = 8;

    private final Group group;
    private final Pools pools;
    private final FractionalLevels levels;

    CountShares(Group group) {
        this.group = group;
        pools = Pools.of(group.topics(), group.cohorts());
        levels = FractionalLevels.ofCounts(group, pools);
    }

    double of(int member) {
        return Math.min(group.members().get(member).cap(), levels.loadOf(member) * capacity(member));
    }

    /**
     * The members that are too slow to get any partition. With capacities 1,000 and 1, the fast member takes all of ten
     * partitions, because a single one would make the slow member far busier.
     *
     * <p>A member is too slow if those at least twice as fast could take all of the level's partitions, at under half
     * the load that one partition would put on it. A topic's only readers are never too slow.
     */
    BitSet tooSlow() {
        BitSet slow = new BitSet();
        int[] sizes = sizesOfLevels();
        int[][] membersOfLevel = Buckets.byKey(
                sizes.length,
                IntStream.range(0, group.memberCount()).map(this::levelOf).toArray());
        for (int level = 0; level < sizes.length; level++) {
            List<Integer> fastestFirst = Arrays.stream(membersOfLevel[level])
                    .boxed()
                    .sorted(Comparator.comparingDouble(member -> -capacity(member)))
                    .toList();
            double fasterCapacity = 0;
            int faster = 0;
            for (int member : fastestFirst) {
                while (capacity(fastestFirst.get(faster)) >= 2 * capacity(member)) {
                    fasterCapacity += capacity(fastestFirst.get(faster++));
                }
                slow.set(member, fasterCapacity > 2 * capacity(member) * sizes[level]);
            }
        }
        keepLastReaders(slow);
        return slow;
    }

    private void keepLastReaders(BitSet slow) {
        Cohorts cohorts = group.cohorts();
        BitSet staffed = new BitSet();
        IntStream.range(0, group.memberCount())
                .filter(member -> !slow.get(member))
                .map(cohorts::of)
                .forEach(staffed::set);
        BitSet needed = new BitSet();
        for (int pool = 0; pool < pools.count(); pool++) {
            if (pools.size(pool) > 0 && Arrays.stream(pools.cohorts(pool)).noneMatch(staffed::get)) {
                Arrays.stream(pools.cohorts(pool)).forEach(needed::set);
            }
        }
        needed.stream()
                .flatMap(cohort -> Arrays.stream(cohorts.members(cohort)))
                .forEach(slow::clear);
    }

    /** Gives each member its share, rounded either way, with the fewest moves. The loads are from other partitions. */
    Assignment assign(double[] loads) {
        int[] quotaOfMember = new int[group.memberCount()];
        int[] spares = sizesOfLevels();
        for (int member = 0; member < quotaOfMember.length; member++) {
            // A share of 7 may have come out as 6.999….
            quotaOfMember[member] = (int) (of(member) * (1 + 1e-12));
            spares[levelOf(member)] -= quotaOfMember[member];
        }
        int[] extras = IntStream.range(
                        0, group.cohorts().haveLimits() || group.hosts().matter() ? loads.length : 0)
                .map(member -> of(member) * (1 - 1e-12) > quotaOfMember[member] ? 1 : 0)
                .toArray();
        double[] distinct = Arrays.stream(loads).distinct().sorted().toArray();
        int[] spareCosts = Arrays.stream(loads)
                .mapToInt(load ->
                        (int) Math.ceil((double) LOAD_BANDS * Arrays.binarySearch(distinct, load) / distinct.length))
                .toArray();
        return StickySolver.solve(
                group,
                pools,
                new Quotas(levels.levelOfPool, levels.levelOfCohort, quotaOfMember, spares, spareCosts, extras));
    }

    private int[] sizesOfLevels() {
        int[] sizes = new int[levels.loads.size()];
        for (int pool = 0; pool < pools.count(); pool++) {
            sizes[levels.levelOfPool[pool]] += pools.size(pool);
        }
        return sizes;
    }

    private int levelOf(int member) {
        return levels.levelOfCohort[group.cohorts().of(member)];
    }

    private double capacity(int member) {
        return group.members().get(member).capacity();
    }
}
