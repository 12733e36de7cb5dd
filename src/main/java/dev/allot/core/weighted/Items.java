package dev.allot.core.weighted;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.Buckets;
import dev.allot.core.IntList;
import dev.allot.core.group.Cohorts;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Pools;
import dev.allot.core.group.Topics;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The search's view of a group. An <i>item</i> is a partition that has a subscriber and weighs something. Items are
 * numbered from the lightest to the heaviest, so comparing two indexes compares their weights. Where there are caps,
 * partitions of weight 0 are items too, because they take up room.
 *
 * <p>Weights are scaled to whole numbers. In floating point, a member's total would depend on the order in which its
 * items came and went.
 */
final class Items {
    static final int NONE = -1;

    private static final int TOTAL_BITS = 60;

    final Group group;
    final Cohorts cohorts;
    final Pools pools;
    final int count;

    // By item.
    final long[] weight;
    final int[] partition;
    final int[] pool;

    /** By item: its owner, or {@link Group#NOBODY} unless that member could keep it. */
    final int[] owner;

    /** By member. */
    final double[] capacity;

    /** By member: the most items that it may have. */
    final int[] cap;

    final boolean haveCaps;

    /** By member. A component is the members that shared topics connect, so no item can ever leave its own. */
    final int[] component;

    /** By member. Members of one kind have the same cohort and capacity, so {@link #mayTake} must treat them alike. */
    final int[] kind;

    final int[][] membersOfKind;

    Items(Group group) {
        this.group = group;
        cohorts = group.cohorts();
        pools = Pools.of(group.topics(), cohorts);
        capacity = group.members().stream().mapToDouble(Member::capacity).toArray();
        cap = group.members().stream().mapToInt(Member::cap).toArray();
        haveCaps = cohorts.haveLimits();

        component = components();
        Map<Object, Integer> kinds = new HashMap<>();
        kind = new int[memberCount()];
        Arrays.setAll(
                kind,
                member -> kinds.computeIfAbsent(List.of(cohorts.of(member), capacity[member]), key -> kinds.size()));
        membersOfKind = Buckets.byKey(kinds.size(), kind);

        Topics topics = group.topics();
        double[] given = new double[topics.partitionCount()];
        int[] poolOfPartition = new int[given.length];
        Arrays.fill(poolOfPartition, NONE);
        for (int index = 0; index < pools.count(); index++) {
            for (int topic : pools.topics(index)) {
                for (int number = 0; number < topics.size(topic); number++) {
                    given[topics.first(topic) + number] = topics.get(topic).weight(number);
                    poolOfPartition[topics.first(topic) + number] = index;
                }
            }
        }
        int scale = TOTAL_BITS - Math.getExponent(Arrays.stream(given).sum());
        partition = lightestFirst(given, index -> haveCaps ? poolOfPartition[index] != NONE : given[index] > 0);
        count = partition.length;
        weight = Arrays.stream(partition)
                .mapToLong(index -> given[index] == 0 ? 0 : Math.max(1, (long) Math.scalb(given[index], scale)))
                .toArray();
        pool = Arrays.stream(partition).map(index -> poolOfPartition[index]).toArray();
        owner = new int[count];
        Arrays.setAll(owner, item -> {
            int member = group.ownership().owner(partition[item]);
            return member >= 0 && mayTake(member, item) ? member : NOBODY;
        });
    }

    /** A component goes by the index of its first cohort. */
    private int[] components() {
        int[] componentOfCohort = new int[cohorts.count()];
        Arrays.fill(componentOfCohort, -1);
        BitSet seenTopics = new BitSet();
        IntList found = new IntList();
        for (int first = 0; first < componentOfCohort.length; first++) {
            for (found.add(first); !found.isEmpty(); ) {
                int cohort = found.removeLast();
                if (componentOfCohort[cohort] >= 0) {
                    continue;
                }
                componentOfCohort[cohort] = first;
                for (int topic : cohorts.topics(cohort)) {
                    if (!seenTopics.get(topic)) {
                        seenTopics.set(topic);
                        Arrays.stream(cohorts.reading(topic)).forEach(found::add);
                    }
                }
            }
        }
        return IntStream.range(0, group.memberCount())
                .map(member -> componentOfCohort[cohorts.of(member)])
                .toArray();
    }

    /** Sorts without boxing, by packing the rank of each partition's weight and its index into one long. */
    private static int[] lightestFirst(double[] weights, IntPredicate isItem) {
        int[] chosen = IntStream.range(0, weights.length).filter(isItem).toArray();
        double[] sorted = Arrays.stream(chosen)
                .mapToDouble(index -> weights[index])
                .sorted()
                .toArray();
        return Arrays.stream(chosen)
                .mapToLong(
                        index -> (long) Arrays.binarySearch(sorted, weights[index]) << 32 | (Integer.MAX_VALUE - index))
                .sorted()
                .mapToInt(key -> Integer.MAX_VALUE - (int) key)
                .toArray();
    }

    int memberCount() {
        return capacity.length;
    }

    /** Whether a member reads an item. Unless it gives one in return, it also needs {@link Layout#hasRoom room}. */
    boolean mayTake(int member, int item) {
        int[] readers = pools.cohorts(pool[item]);
        return readers.length == cohorts.count() || Arrays.binarySearch(readers, cohorts.of(member)) >= 0;
    }

    boolean isMoved(int item, int member) {
        return owner[item] != NOBODY && owner[item] != member;
    }

    boolean isRemote(int item, int member) {
        return group.looksRemote(partition[item], member);
    }

    /** A factor on the worth of giving an item to a member, so that a local rack wins a near tie. */
    double rackDiscount(int item, int member) {
        return isRemote(item, member) ? 0.99 : 1;
    }

    /** The first item that weighs more than this, or {@link #count}. */
    int firstHeavierThan(double limit) {
        int low = 0;
        int high = count;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (weight[middle] > limit) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    /** The most weight that keeps a member at or below a load. It bisects, as load × capacity may round either way. */
    long mostWeight(int member, double load) {
        long most = 0;
        for (long step = 1L << (TOTAL_BITS + 1); step > 0; step >>= 1) {
            most += (most + step) / capacity[member] <= load ? step : 0;
        }
        return most;
    }
}
