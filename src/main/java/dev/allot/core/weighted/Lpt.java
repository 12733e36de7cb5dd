package dev.allot.core.weighted;

import static dev.allot.core.group.Group.NOBODY;
import static dev.allot.core.weighted.Items.NONE;

import dev.allot.core.Buckets;
import dev.allot.core.Cancellation;
import dev.allot.core.exact.StickySolver;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Ownership;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Builds a first layout by Graham's rule, "longest processing time first". The items are taken heaviest first, and each
 * goes to the subscriber with room whose load would then be lowest. On two equal members, the weights 5, 4, 3 and 2 end
 * as 5 + 2 and 4 + 3.
 */
final class Lpt {
    /** How many items near a weight are tried for one that a member reads. */
    private static final int NEIGHBOURS = 64;

    private final Items items;
    private final int[] memberOf;
    private final long[] weightOf;
    private final int[] slots;

    /** By kind: its members that have room. Only the lightest can win. */
    private final List<PriorityQueue<Integer>> queues = new ArrayList<>();

    private final int[] lightest;
    private final int[][] kindsOfCohort;

    /** A member that is over its cap keeps its heaviest items. */
    private Lpt(Items items, int[] placed) {
        this.items = items;
        memberOf = placed.clone();
        weightOf = new long[items.memberCount()];
        slots = items.cap.clone();
        for (int item = items.count - 1; item >= 0; item--) {
            if (placed[item] != NOBODY && slots[placed[item]] > 0) {
                give(item, placed[item]);
            } else {
                memberOf[item] = NOBODY;
            }
        }
        if (items.haveCaps) {
            serveTightlyCapped();
        }
        lightest = new int[items.membersOfKind.length];
        kindsOfCohort = Buckets.byKey(
                items.cohorts.count(),
                Arrays.stream(items.membersOfKind)
                        .mapToInt(kind -> items.cohorts.of(kind[0]))
                        .toArray());
    }

    /** Looks at neither owners nor racks. */
    static int[] fromScratch(Items items) {
        int[] nobody = new int[items.count];
        Arrays.fill(nobody, NOBODY);
        Lpt lpt = new Lpt(items, nobody);
        return lpt.placeAll()
                ? lpt.memberOf
                : nearestWithinCaps(items, Draining.withoutOwnersOrRacks(items.group), lpt.memberOf);
    }

    /** Takes from the owners only as many items as the caps demand. */
    static int[] aroundOwners(Items items) {
        Lpt lpt = new Lpt(items, items.owner);
        return lpt.placeAll() ? lpt.memberOf : nearestWithinCaps(items, items.group, items.owner);
    }

    /** Where all of an item's subscribers are full, a flow finds which others must make way. */
    private static int[] nearestWithinCaps(Items items, Group group, int[] placed) {
        int[] holders = new int[group.topics().partitionCount()];
        Arrays.fill(holders, NOBODY);
        for (int item = 0; item < items.count; item++) {
            holders[items.partition[item]] = placed[item];
        }
        Assignment nearest = StickySolver.fewestMoves(group.with(Ownership.of(holders)), items.cap);
        return Arrays.stream(items.partition).map(nearest::memberOf).toArray();
    }

    /** Returns whether there was room for all. Weightless items go where most room is left, to be in nobody's way. */
    private boolean placeAll() {
        int weightless = items.firstHeavierThan(0);
        boolean all = place(weightless, items.count, member -> weightOf[member]);
        return place(0, weightless, member -> -slots[member]) && all;
    }

    private boolean place(int start, int end, IntToLongFunction rank) {
        queues.clear();
        for (int[] kind : items.membersOfKind) {
            PriorityQueue<Integer> queue = new PriorityQueue<>((a, b) -> {
                int order = Long.compare(rank.applyAsLong(a), rank.applyAsLong(b));
                return order != 0 ? order : a - b;
            });
            Arrays.stream(kind).filter(member -> slots[member] > 0).forEach(queue::add);
            lightest[queues.size()] = first(queue);
            queues.add(queue);
        }
        boolean all = true;
        for (int item = end - 1; item >= start; item--) {
            if (memberOf[item] != NOBODY) {
                continue;
            }
            Cancellation.check();
            int kind = bestKind(item);
            if (kind < 0) {
                all = false;
                continue;
            }
            int member = queues.get(kind).remove();
            give(item, member);
            if (slots[member] > 0) {
                queues.get(kind).add(member);
            }
            lightest[kind] = first(queues.get(kind));
        }
        return all;
    }

    private int bestKind(int item) {
        int best = -1;
        double bestLoad = Double.POSITIVE_INFINITY;
        for (int cohort : items.pools.cohorts(items.pool[item])) {
            for (int kind : kindsOfCohort[cohort]) {
                int member = lightest[kind];
                if (member == NOBODY) {
                    continue;
                }
                double load = items.weight[item] == 0
                        ? -slots[member]
                        : (weightOf[member] + items.weight[item]) / items.capacity[member];
                if (load < bestLoad) {
                    best = kind;
                    bestLoad = load;
                }
            }
        }
        return best;
    }

    /**
     * A member with a low cap would fill up with average items before it reached the mean load. So such members pick
     * their items first, and take heavier ones.
     */
    private void serveTightlyCapped() {
        // The means leave out the items that fill a member by themselves.
        long weight = Arrays.stream(items.weight).sum();
        int members = items.memberCount();
        int count = items.count;
        for (; members > 1 && count > 1 && items.weight[count - 1] > weight / members; members--) {
            weight -= items.weight[--count];
        }
        double meanLoad =
                weight / (members * Arrays.stream(items.capacity).average().orElseThrow());
        double meanItem = (double) weight / count;

        BitSet free = new BitSet();
        IntStream.range(0, items.count)
                .filter(item -> memberOf[item] == NOBODY && items.weight[item] > 0)
                .forEach(free::set);
        for (int member = 0; member < slots.length; member++) {
            Cancellation.check();
            double share = meanLoad * items.capacity[member];
            if (items.cap[member] * meanItem < 0.9 * share) {
                pick(member, share, free);
            }
        }
    }

    /**
     * Fills each free slot with the lightest item that keeps the member on course for its share, or else with the
     * heaviest that fits.
     */
    private void pick(int member, double share, BitSet free) {
        while (slots[member] > 0) {
            double room = share - weightOf[member];
            int boundary = items.firstHeavierThan(room / slots[member]);
            int item = firstRead(member, free.nextSetBit(boundary), last -> free.nextSetBit(last + 1));
            if (item == NONE || items.weight[item] > room) {
                item = firstRead(member, free.previousSetBit(boundary - 1), last -> free.previousSetBit(last - 1));
            }
            if (item == NONE) {
                return;
            }
            free.clear(item);
            give(item, member);
        }
    }

    private int firstRead(int member, int start, IntUnaryOperator next) {
        return IntStream.iterate(start, item -> item >= 0, next)
                .limit(NEIGHBOURS)
                .filter(item -> items.mayTake(member, item))
                .findFirst()
                .orElse(NONE);
    }

    private void give(int item, int member) {
        memberOf[item] = member;
        weightOf[member] += items.weight[item];
        slots[member]--;
    }

    private static int first(PriorityQueue<Integer> queue) {
        return queue.isEmpty() ? NOBODY : queue.element();
    }
}
