package dev.allot.core.weighted;

import static dev.allot.core.weighted.Items.NONE;
import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Lightens one member by one step. There are three kinds of step, tried in this order:
 *
 * <ol>
 *   <li>A move: the member gives an item to a lighter one.
 *   <li>A swap: it gives an item, and takes a lighter item back.
 *   <li>An ejection chain: A gives an item to B, which makes room by giving one to C, and so on. This helps when C has
 *       room but reads none of A's topics.
 * </ol>
 *
 * <p>Every member whose load changes ends lighter than the first member was, so steps cannot go round in a cycle.
 */
final class LocalSearch {

    /** The best step is taken from this many of the lightest partners that offer one. */
    private static final int PARTNERS = 16;

    /** A member with more items than this is balanced finely enough by moves. */
    private static final int SWAPPABLE = 256;

    /** The item {@code back} comes in return, if there is one. */
    private record Trade(int item, int partner, int back, double score) {}

    private final Layout layout;
    private final Items items;
    private final Effort effort;
    private final IntPredicate isPartner;
    private final IntPredicate isMovable;

    /** A move across racks must be this many times better to win. */
    private final double remoteHandicap;

    LocalSearch(Layout layout, Effort effort, IntPredicate isPartner, IntPredicate isMovable, double remoteHandicap) {
        this.remoteHandicap = remoteHandicap;
        this.layout = layout;
        this.effort = effort;
        this.isPartner = isPartner;
        this.isMovable = isMovable;
        items = layout.items;
    }

    /** Takes the kind of step that costs fewest moves, within those that are left. Returns whether there was one. */
    boolean lighten(int member, long movesLeft) {
        return (movesLeft >= 1 && trade(member, false))
                || (movesLeft >= 2 && (trade(member, true) || new EjectionChain(member, movesLeft).find()));
    }

    private boolean trade(int member, boolean swap) {
        Trade best = null;
        int offers = 0;
        for (int partner : layout.lighterThan(member)) {
            effort.spend(1);
            Trade trade = !isPartner.test(partner) || !(swap || layout.hasRoom(partner))
                    ? null
                    : swap ? bestSwap(member, partner) : better(null, member, NONE, partner);
            if (trade != null && (best == null || trade.score < best.score)) {
                best = trade;
            }
            if ((trade != null && ++offers == PARTNERS) || !effort.remains()) {
                break;
            }
        }
        if (best != null) {
            layout.move(best.item, best.partner);
            if (best.back != NONE) {
                layout.move(best.back, member);
            }
        }
        return best != null;
    }

    private @Nullable Trade bestSwap(int member, int partner) {
        Trade best = null;
        int tried = 0;
        for (int back : layout.held(partner)) {
            if (++tried > SWAPPABLE) {
                break;
            }
            if (isMovable.test(back) && items.mayTake(member, back)) {
                best = better(best, member, back, partner);
            }
        }
        effort.spend(tried);
        return best;
    }

    /** Tries the two items nearest in weight to what would make the pair's loads equal. */
    private @Nullable Trade better(@Nullable Trade best, int member, int back, int partner) {
        long returned = back == NONE ? 0 : items.weight[back];
        double equalizingWeight = returned
                + (layout.load(member) - layout.load(partner))
                        / (1 / items.capacity[member] + 1 / items.capacity[partner]);
        int boundary = items.firstHeavierThan(equalizingWeight);
        for (int item :
                new int[] {nearest(member, boundary, false, partner), nearest(member, boundary, true, partner)}) {
            if (item != NONE) {
                long amount = items.weight[item] - returned;
                double peak = Math.max(layout.loadWith(member, -amount), layout.loadWith(partner, amount));
                double score = items.isRemote(item, partner) ? peak * remoteHandicap : peak;
                if (peak < layout.load(member) && (best == null || score < best.score)) {
                    best = new Trade(item, partner, back, score);
                }
            }
        }
        return best;
    }

    /** The member's first item from a boundary upwards, or last below it, that the partner may be given. */
    int nearest(int member, int boundary, boolean upwards, int partner) {
        return layout.nearest(member, boundary, upwards, item -> {
            effort.spend(1);
            return isMovable.test(item) && items.mayTake(partner, item);
        });
    }

    /**
     * A breadth-first search for the shortest chain. With equal weights it finds one whenever the peak can be lowered
     * at all. On 300 such groups with mixed subscriptions, the mean peak is 0.6% higher without it.
     */
    private final class EjectionChain {
        private record Link(int member, int received, long length) {}

        private final double ceiling;
        private final long longest;
        private final Map<Integer, Link> reached = new HashMap<>();
        private final Deque<Link> queue = new ArrayDeque<>();
        private final BitSet offeredPools = new BitSet();

        EjectionChain(int start, long longest) {
            this.longest = longest;
            ceiling = layout.load(start);
            reach(new Link(start, NONE, 0));
        }

        private void reach(Link link) {
            reached.put(link.member, link);
            queue.add(link);
        }

        boolean find() {
            while (!queue.isEmpty() && queue.element().length < longest && effort.remains()) {
                Link link = queue.remove();
                long received = link.received == NONE ? 0 : items.weight[link.received];
                effort.spend(layout.held(link.member).size());
                for (int item : layout.held(link.member)) {
                    boolean enough = (link.received != NONE && items.weight[item] == received)
                            || layout.loadWith(link.member, received - items.weight[item]) < ceiling;
                    if (enough
                            && isMovable.test(item)
                            && !offeredPools.get(items.pool[item])
                            && offer(item, link.length + 1)) {
                        return true;
                    }
                }
            }
            return false;
        }

        private boolean offer(int item, long length) {
            offeredPools.set(items.pool[item]);
            effort.spend(items.pools.subscriberCount(items.pool[item]));
            for (int cohort : items.pools.cohorts(items.pool[item])) {
                for (int member : items.cohorts.members(cohort)) {
                    if (reached.containsKey(member) || !isPartner.test(member) || !items.mayTake(member, item)) {
                        continue;
                    }
                    Link link = new Link(member, item, length);
                    if (layout.hasRoom(member)
                            && (items.weight[item] == 0 || layout.loadWith(member, items.weight[item]) < ceiling)) {
                        carryOut(link);
                        return true;
                    }
                    reach(link);
                }
            }
            return false;
        }

        private void carryOut(Link last) {
            for (Link link = last; link.received != NONE; ) {
                int giver = layout.memberOf(link.received);
                layout.move(link.received, link.member);
                link = requireNonNull(reached.get(giver));
            }
        }
    }
}
