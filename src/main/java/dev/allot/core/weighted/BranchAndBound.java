package dev.allot.core.weighted;

import dev.allot.core.group.Racks;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

/**
 * An exact search for small groups. It takes the items heaviest first, and tries each on every member, depth first. An
 * item's <i>depth</i> is its place in that order. A branch is dropped when:
 *
 * <ul>
 *   <li>the remaining items cannot fit under the ceilings, or are too light to fill the floors;
 *   <li>the moves so far, plus a lower bound on those to come, cost more than is allowed; or
 *   <li>it only mirrors another branch, with two equal items or two equal members exchanged.
 * </ul>
 *
 * <p>Each layout that it finds becomes the one to beat, so if its {@link Effort} runs out the best so far remains. It
 * recurses once for each item, and takes at most {@link #MOST_ITEMS}.
 */
final class BranchAndBound {
    static final int MOST_ITEMS = 24;

    /** A cross-rack item costs 1, so a move outweighs them all. */
    private static final int MOVE_COST = MOST_ITEMS + 1;

    private final Layout layout;
    private final Items items;
    private final Effort effort;
    private final Bin[] bins;

    // By depth.
    private final int[] order;
    private final int[] chosen;
    private final int[] ownersBin;
    private final long[] weightToCome;

    /** Every sum of weights is a multiple of it, so limits are rounded down to one. */
    private final long grain;

    /** A bit for the depth of each item that no bin owns. */
    private int unowned;

    private long mostCost = Long.MAX_VALUE;
    private Runnable onFound = () -> {};

    private BranchAndBound(Layout layout, int[] members, Effort effort) {
        this.layout = layout;
        this.effort = effort;
        items = layout.items;
        order = Arrays.stream(members)
                .boxed()
                .flatMap(member -> layout.held(member).stream())
                .sorted(Comparator.reverseOrder())
                .mapToInt(item -> item)
                .toArray();
        bins = Arrays.stream(members)
                .mapToObj(member -> new Bin(member, items.cap[member], order.length))
                .toArray(Bin[]::new);
        chosen = new int[order.length];
        ownersBin = new int[order.length];
        weightToCome = new long[order.length + 1];
        for (int depth = order.length - 1; depth >= 0; depth--) {
            weightToCome[depth] = weightToCome[depth + 1] + items.weight[order[depth]];
            ownersBin[depth] = Arrays.binarySearch(members, items.owner[order[depth]]);
            if (ownersBin[depth] >= 0) {
                bins[ownersBin[depth]].owned |= 1 << depth;
            } else {
                unowned |= 1 << depth;
            }
        }
        grain = Arrays.stream(weightToCome)
                .mapToObj(BigInteger::valueOf)
                .reduce(BigInteger.ZERO, BigInteger::gcd)
                .max(BigInteger.ONE)
                .longValue();
    }

    /** Looks for the lowest peak within {@code mostMoves}. The members must be in ascending order. */
    static void lowestPeak(Layout layout, int[] members, long mostMoves, Effort effort) {
        BranchAndBound search = new BranchAndBound(layout, members, effort);
        search.mostCost = mostMoves == Long.MAX_VALUE ? mostMoves : (mostMoves + 1) * MOVE_COST - 1;
        search.run(() -> {
            double below = Math.nextDown(
                    Arrays.stream(members).mapToDouble(layout::load).max().orElseThrow());
            for (Bin bin : search.bins) {
                bin.belowPeak = search.mostWeight(bin, below);
            }
        });
    }

    /**
     * Looks for a layout within the limits that has fewer moves, or as many and fewer cross-rack items. A member that
     * is under its floor may stay as low as it is.
     */
    static void cheapest(Layout layout, int[] members, Tolerances limits, Effort effort) {
        BranchAndBound search = new BranchAndBound(layout, members, effort);
        for (Bin bin : search.bins) {
            Map<Double, Long> weights = new HashMap<>();
            Arrays.setAll(
                    bin.ceilingWith,
                    depth -> weights.computeIfAbsent(
                            limits.ceiling(bin.member, search.order[depth]), load -> search.mostWeight(bin, load)));
            bin.ceiling = Arrays.stream(bin.ceilingWith).max().orElse(0);
            bin.floor = Math.min(limits.floor(bin.member), layout.weight(bin.member));
        }
        search.run(() -> search.mostCost = Arrays.stream(search.order)
                        .mapToLong(item -> search.cost(item, layout.memberOf(item)))
                        .sum()
                - 1);
    }

    /** @param tighten makes the present layout the one to beat */
    private void run(Runnable tighten) {
        onFound = tighten;
        tighten.run();
        branch(0, 0);
    }

    private long mostWeight(Bin bin, double load) {
        return items.mostWeight(bin.member, load) / grain * grain;
    }

    private void branch(int depth, int cost) {
        effort.spend(bins.length);
        if (cost > mostCost
                || !effort.remains()
                || !canFit(depth)
                || (countsMoves() && cost + (long) MOVE_COST * movesToCome(depth) > mostCost)) {
            return;
        }
        if (depth == order.length) {
            for (int i = 0; i < order.length; i++) {
                layout.move(order[i], bins[chosen[i]].member);
            }
            onFound.run();
            return;
        }
        int item = order[depth];
        int lowest = isLikeTheLast(depth) ? chosen[depth - 1] : 0;
        // Starting at the owner finds layouts with few moves first, and those prune the rest.
        int first = countsMoves() ? Math.max(0, ownersBin[depth]) : 0;
        for (int turn = 0; turn < bins.length; turn++) {
            int place = (first + turn) % bins.length;
            Bin bin = bins[place];
            long ceiling = bin.ceiling;
            bin.ceiling = bin.weight == 0 ? bin.ceilingWith[depth] : ceiling;
            if (place >= lowest
                    && bin.slots > 0
                    && items.weight[item] <= bin.room()
                    && items.mayTake(bin.member, item)
                    && !hasEarlierTwin(place, depth)) {
                chosen[depth] = place;
                bin.weight += items.weight[item];
                bin.slots--;
                branch(depth + 1, cost + cost(item, bin.member));
                bin.slots++;
                bin.weight -= items.weight[item];
            }
            bin.ceiling = ceiling;
        }
    }

    private int cost(int item, int member) {
        return (items.isMoved(item, member) ? MOVE_COST : 0) + (items.isRemote(item, member) ? 1 : 0);
    }

    private boolean countsMoves() {
        return mostCost != Long.MAX_VALUE;
    }

    /** Whether the items to come are enough for the floors, and the heaviest one, two, three… of them could fit. */
    private boolean canFit(int depth) {
        long spare = weightToCome[depth];
        for (Bin bin : bins) {
            spare -= Math.max(0, bin.floor - bin.weight);
            if (bin.room() < 0 || spare < 0) {
                return false;
            }
        }
        for (int end = order.length; end > depth; end--) {
            if (!canFit(depth, end)) {
                return false;
            }
        }
        return true;
    }

    /**
     * Whether the items from depth {@code start} up to {@code end} could fit, both by number and by weight. A bin can
     * take no more of them than it could if it took the lightest first.
     */
    private boolean canFit(int start, int end) {
        int itemsLeft = end - start;
        long weightLeft = weightToCome[start] - weightToCome[end];
        for (Bin bin : bins) {
            effort.spend(1);
            long room = bin.room();
            int most = 0;
            while (most < Math.min(end - start, bin.slots)
                    && weightToCome[end - most - 1] - weightToCome[end] <= room) {
                most++;
            }
            itemsLeft -= most;
            weightLeft = Math.max(0, weightLeft - Math.min(room, weightToCome[start] - weightToCome[start + most]));
            if (itemsLeft <= 0 && weightLeft == 0) {
                return true;
            }
        }
        return false;
    }

    /** A lower bound: what the bins must give up to fit their ceilings, or else be given to reach their floors. */
    private int movesToCome(int depth) {
        int out = 0;
        long in = -Integer.bitCount(unowned >>> depth);
        for (Bin bin : bins) {
            long kept = 0;
            int slots = bin.slots;
            for (int rest = bin.owned >>> depth << depth; rest != 0; rest ^= Integer.highestOneBit(rest)) {
                kept += items.weight[order[31 - Integer.numberOfLeadingZeros(rest)]];
                out += --slots < 0 || kept > bin.room() ? 1 : 0;
            }
            long shortfall = bin.floor - bin.weight - kept;
            in += shortfall > 0 ? 1 + (shortfall - 1) / Math.max(1, items.weight[order[depth]]) : 0;
        }
        return (int) Math.max(out, in);
    }

    /** Of two items that are alike, the second never goes to an earlier bin. */
    private boolean isLikeTheLast(int depth) {
        return depth > 0
                && items.weight[order[depth]] == items.weight[order[depth - 1]]
                && items.pool[order[depth]] == items.pool[order[depth - 1]]
                && (!countsMoves()
                        || (items.owner[order[depth]] == items.owner[order[depth - 1]]
                                && !items.group.racks().matter()));
    }

    /** Of bins that are alike from here on, only the first is tried. */
    private boolean hasEarlierTwin(int place, int depth) {
        Bin bin = bins[place];
        for (int earlier = place - 1; earlier >= 0; earlier--) {
            Bin other = bins[earlier];
            if (other.weight == bin.weight
                    && Math.min(other.slots, order.length) == Math.min(bin.slots, order.length)
                    && items.kind[other.member] == items.kind[bin.member]
                    && (!countsMoves() || costsTheSame(bin, other, depth))) {
                return true;
            }
        }
        return false;
    }

    private boolean costsTheSame(Bin bin, Bin other, int depth) {
        Racks racks = items.group.racks();
        return (bin.owned | other.owned) >>> depth == 0
                && bin.floor == other.floor
                && (bin.weight == 0 || bin.ceiling == other.ceiling)
                && racks.rackOf(bin.member) == racks.rackOf(other.member);
    }
}
