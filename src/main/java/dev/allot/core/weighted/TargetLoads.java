package dev.allot.core.weighted;

import static java.util.Objects.requireNonNull;

import dev.allot.core.Cancellation;
import dev.allot.core.IntList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IntSummaryStatistics;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Balances a group from scratch, to learn how much load each member may have to carry: its <i>need</i>. Owners and
 * racks are ignored. So the same weights always give the same needs, and an answer that is fed back still meets them.
 *
 * <p>One peak for the whole group would be too lax, because one overloaded corner would excuse any imbalance elsewhere.
 * So the members are settled in rounds, starting from an {@link Lpt} layout:
 *
 * <ol>
 *   <li>Take the most loaded member that is not settled, and lower its load as far as the search can.
 *   <li>Find its <i>bottleneck</i>: that member, those that could take one of its items, those that could take one of
 *       theirs, and so on.
 *   <li>Settle them all, with that load as their need. The members that remain get a lower need in a later round.
 * </ol>
 *
 * <p>A <i>heavy item</i> is one that by itself would put even the fastest member above the mean load. It brings no
 * other member into a bottleneck, and raises the need only of whoever holds it. For example, three equal members share
 * the weights 100, 10, 10, 10 and 10. The holder of the 100 needs 100, and the other two need 20 each.
 */
final class TargetLoads {
    private final Items items;
    private final Layout layout;
    private final EffortPolicy efforts;
    private final BitSet settled = new BitSet();
    private final LocalSearch localSearch;
    private final double fastest;
    private int settledCount;

    private final double[] needOfCohort;
    private final double[] needOfItem;
    private final long[] shareOfMember;

    // By component, of the members that are not settled.
    private final long[] weightLeft;
    private final double[] capacityLeft;

    TargetLoads(Items items) {
        this.items = items;
        layout = new Layout(items, Lpt.fromScratch(items));
        efforts = new EffortPolicy(items);
        localSearch = new LocalSearch(layout, efforts.localSearch, member -> !settled.get(member), item -> true, 1);
        fastest = Arrays.stream(items.capacity).max().orElseThrow();
        needOfCohort = new double[items.cohorts.count()];
        needOfItem = new double[items.count];
        weightLeft = new long[items.cohorts.count()];
        capacityLeft = new double[items.cohorts.count()];
        for (int member = 0; member < items.memberCount(); member++) {
            weightLeft[items.component[member]] += layout.weight(member);
            capacityLeft[items.component[member]] += items.capacity[member];
        }
        settleAll();
        passNeedsToHeavierItems();
        shareOfMember = shares();
    }

    private void settleAll() {
        for (Integer above = null; settledCount < items.memberCount(); ) {
            Cancellation.check();
            int member = heaviestLeft(above);
            if (layout.weight(member) == 0) {
                return;
            }
            if (!lower(member)) {
                settleBottleneck(member);
                above = member;
            }
        }
    }

    /**
     * It is chance which of several similar items the search left on a slow member. So an item's need also applies to
     * every item of its pool that is at least as heavy.
     */
    private void passNeedsToHeavierItems() {
        double[] needOfPool = new double[items.pools.count()];
        for (int first = 0, end; first < items.count; first = end) {
            for (end = first; end < items.count && items.weight[end] == items.weight[first]; end++) {
                needOfPool[items.pool[end]] = Math.max(needOfPool[items.pool[end]], needOfItem[end]);
            }
            for (int item = first; item < end; item++) {
                needOfItem[item] = needOfPool[items.pool[item]];
            }
        }
    }

    private long[] shares() {
        double[] weightOfPool = new double[items.pools.count()];
        for (int item = 0; item < items.count; item++) {
            weightOfPool[items.pool[item]] += (double) items.weight[item];
        }
        FractionalLevels levels = FractionalLevels.ofWeights(items.group, items.pools, weightOfPool);
        return IntStream.range(0, items.memberCount())
                .mapToLong(member -> (long) (Math.min(levels.loadOf(member), needOf(member)) * items.capacity[member]))
                .toArray();
    }

    /** Once the peak is settled, the members below it matter less. */
    private double nearEnough() {
        return 1 + efforts.slack * (settledCount == 0 ? 1 : 2);
    }

    private double meanLeft(int member) {
        return weightLeft[items.component[member]] / capacityLeft[items.component[member]];
    }

    private int heaviestLeft(@Nullable Integer above) {
        Integer member =
                above == null ? layout.members().last() : layout.members().lower(above);
        while (settled.get(requireNonNull(member))) {
            member = layout.members().lower(member);
        }
        return member;
    }

    /** Returns whether the heaviest member that is left has become lighter. */
    private boolean lower(int member) {
        double load = layout.load(member);
        if (!efforts.localSearch.remains() || (layout.held(member).size() == 1 && items.capacity[member] == fastest)) {
            return false;
        }
        // Caps can leave a heavy item's holder with light items that nobody else has room for.
        double alone = items.haveCaps ? items.weight[layout.heaviest(member)] / fastest : 0;
        if (load <= nearEnough() * Math.max(alone, meanLeft(member))) {
            return false;
        }
        if (localSearch.lighten(member, Long.MAX_VALUE)) {
            return true;
        }
        int[] bottleneck = reach(member, item -> true, cohort -> {});
        if (bottleneck.length > 1) {
            search(bottleneck);
        }
        return Arrays.stream(bottleneck).allMatch(other -> layout.load(other) < load);
    }

    private void search(int[] bottleneck) {
        IntSummaryStatistics held = new IntSummaryStatistics();
        Arrays.stream(bottleneck).forEach(member -> layout.held(member).forEach(held::accept));
        efforts.localSearch.spend(held.getCount());
        boolean chainsWereExact = items.weight[held.getMin()] == items.weight[held.getMax()];
        if (chainsWereExact) {
            return;
        }
        double mean = Arrays.stream(bottleneck).mapToLong(layout::weight).sum()
                / Arrays.stream(bottleneck)
                        .mapToDouble(member -> items.capacity[member])
                        .sum();
        double alone = items.weight[held.getMax()]
                / Arrays.stream(bottleneck)
                        .filter(member -> items.mayTake(member, held.getMax()))
                        .mapToDouble(member -> items.capacity[member])
                        .max()
                        .orElseThrow();
        double goodEnough = nearEnough() * Math.max(mean, alone);
        RandomRepacking.lowerPeak(layout, bottleneck, goodEnough, efforts.repacking);
        if (held.getCount() <= BranchAndBound.MOST_ITEMS
                && Arrays.stream(bottleneck).anyMatch(member -> layout.load(member) > goodEnough)) {
            BranchAndBound.lowestPeak(layout, bottleneck, Long.MAX_VALUE, efforts.branchAndBound);
        }
    }

    private void settleBottleneck(int peak) {
        double load = layout.load(peak);
        IntPredicate widens = item -> items.weight[item] > 0 && !isHeavyItem(item) && !isLeftWithHeavyItem(item);
        int[] bottleneck = reach(peak, widens, cohort -> needOfCohort[cohort] = Math.max(needOfCohort[cohort], load));
        Arrays.stream(bottleneck)
                .map(layout::heaviest)
                .filter(item -> item != Items.NONE && isHeavyItem(item))
                .forEach(heavyItem -> needOfItem[heavyItem] = load);
        for (int member : bottleneck) {
            settled.set(member);
            settledCount++;
            weightLeft[items.component[member]] -= layout.weight(member);
            capacityLeft[items.component[member]] -= items.capacity[member];
        }
    }

    private boolean isLeftWithHeavyItem(int item) {
        int holder = layout.memberOf(item);
        return items.haveCaps
                && items.weight[layout.heaviest(holder)] > layout.weight(holder) / 2
                && isHeavyItem(layout.heaviest(holder));
    }

    private boolean isHeavyItem(int item) {
        int holder = layout.memberOf(item);
        double enough = items.weight[item] / meanLeft(holder);
        return item == layout.heaviest(holder)
                && items.capacity[holder] < enough
                && (fastest < enough
                        || layout.component(holder).stream()
                                .noneMatch(member -> items.capacity[member] >= enough
                                        && !settled.get(member)
                                        && items.mayTake(member, item)));
    }

    /** The members left that could take one of a member's items, those that could take one of theirs, and so on. */
    private int[] reach(int start, IntPredicate counts, IntConsumer onCohort) {
        BitSet members = new BitSet();
        BitSet pools = new BitSet();
        BitSet cohorts = new BitSet();
        IntList queue = new IntList();
        members.set(start);
        queue.add(start);
        while (!queue.isEmpty()) {
            for (int item : layout.held(queue.removeLast())) {
                if (pools.get(items.pool[item]) || !counts.test(item)) {
                    continue;
                }
                pools.set(items.pool[item]);
                for (int cohort : items.pools.cohorts(items.pool[item])) {
                    if (!cohorts.get(cohort)) {
                        cohorts.set(cohort);
                        onCohort.accept(cohort);
                        for (int member : items.cohorts.members(cohort)) {
                            if (!settled.get(member) && !members.get(member)) {
                                members.set(member);
                                queue.add(member);
                            }
                        }
                    }
                }
            }
        }
        return members.stream().toArray();
    }

    int[] layout() {
        return layout.snapshot();
    }

    double peak() {
        return layout.peak();
    }

    /** The load that a member may need to carry while it has no heavy item. */
    double needOf(int member) {
        return needOfCohort[items.cohorts.of(member)];
    }

    /** The load that an item's holder may need to carry because of it: 0 unless it weighs as much as a heavy item. */
    double needFor(int item) {
        return item == Items.NONE ? 0 : needOfItem[item];
    }

    /** The weight that a member would carry if items could be cut, but no more than its need allows. */
    long shareOf(int member) {
        return shareOfMember[member];
    }
}
