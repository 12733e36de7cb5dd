package dev.allot.core.weighted;

import static dev.allot.core.weighted.Items.NONE;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Raises the members that are under their floor, with the heaviest items that others can spare. No giver sinks below
 * its own floor and nobody passes a ceiling, so every move shrinks the total shortfall and none is ever undone.
 */
final class FloorFilling {
    /** The best item is taken from this many of the heaviest givers, or else from the next giver that has one. */
    private static final int GIVERS = 128;

    private final Layout layout;
    private final Items items;
    private final Tolerances limits;
    private final IntPredicate isGiver;
    private final IntPredicate isMovable;
    private final Effort effort;

    /** By component, heaviest first. */
    private final Map<Integer, NavigableSet<Integer>> givers = new HashMap<>();

    private FloorFilling(Layout layout, Tolerances limits, IntPredicate isGiver, IntPredicate isMovable) {
        this.layout = layout;
        this.limits = limits;
        this.isGiver = isGiver;
        this.isMovable = isMovable;
        items = layout.items;
        effort = new Effort(items, 3_000_000 + 60L * items.count);
    }

    /** Items that change hands anyway go first, since they cost no move. Returns whether anything was given. */
    static boolean toFloors(Layout layout, Tolerances limits, long mostMoves) {
        boolean gave = false;
        // A member that was filled may have become able to give.
        for (boolean again = true; again; gave |= again) {
            again = new FloorFilling(layout, limits, layout::holdsLoose, layout::isLoose).sweep(Long.MAX_VALUE);
            again |= new FloorFilling(layout, limits, member -> true, item -> true).sweep(mostMoves);
        }
        return gave;
    }

    /** The lightest member is served first, an item at a time, so that a few moves are shared out. */
    private boolean sweep(long mostMoves) {
        Queue<Integer> wanting = new PriorityQueue<>(layout.members().comparator());
        IntStream.range(0, items.memberCount()).filter(this::isUnder).forEach(wanting::add);
        if (!wanting.isEmpty()) {
            layout.members().forEach(this::enlist);
        }
        Set<List<Long>> refused = new HashSet<>();
        boolean gave = false;
        while (!wanting.isEmpty() && layout.moved() < mostMoves && effort.remains()) {
            int member = wanting.remove();
            List<Long> situation = List.of((long) items.kind[member], layout.weight(member));
            int gift = refused.contains(situation) ? NONE : bestGift(member);
            if (gift == NONE) {
                refused.add(situation);
                continue;
            }
            int giver = layout.memberOf(gift);
            giversFor(giver).remove(giver);
            layout.move(gift, member);
            enlist(giver);
            gave = true;
            if (isUnder(member)) {
                wanting.add(member);
            }
        }
        return gave;
    }

    private void enlist(int member) {
        if (layout.weight(member) - items.weight[0] >= limits.floor(member) && isGiver.test(member)) {
            giversFor(member).add(member);
        }
    }

    private NavigableSet<Integer> giversFor(int member) {
        return givers.computeIfAbsent(
                items.component[member],
                component ->
                        new TreeSet<>(Collections.reverseOrder(layout.members().comparator())));
    }

    private boolean isUnder(int member) {
        return layout.weight(member) < limits.floor(member) && layout.hasRoom(member);
    }

    /** The heaviest item that can be spared. If several would reach the floor, the one that best evens the pair. */
    private int bestGift(int member) {
        long shortfall = limits.floor(member) - layout.weight(member);
        long room = items.mostWeight(member, Math.min(limits.ceiling(layout, member), layout.peak()))
                - layout.weight(member);
        int best = NONE;
        double bestRelief = 0;
        double bestGap = 0;
        int asked = 0;
        for (int giver : giversFor(member)) {
            if (++asked > GIVERS && best != NONE) {
                break;
            }
            effort.spend(1);
            long spare = Math.min(room, layout.weight(giver) - limits.floor(giver));
            for (int item : layout.held(giver)
                    .headSet(items.firstHeavierThan((double) spare), false)
                    .descendingSet()) {
                effort.spend(1);
                long weight = items.weight[item];
                if (weight > spare
                        || !isMovable.test(item)
                        || !items.mayTake(member, item)
                        || dropsCeilingBelowLoad(giver, item)) {
                    continue;
                }

                double relief = (double) Math.min(weight, shortfall) * items.rackDiscount(item, member);
                double gap = Math.abs(layout.loadWith(giver, -weight) - layout.loadWith(member, weight));
                if (relief > bestRelief || (relief == bestRelief && gap < bestGap)) {
                    best = item;
                    bestRelief = relief;
                    bestGap = gap;
                }
                if (weight < shortfall
                        && (weight <= bestRelief || !items.group.racks().matter())) {
                    break;
                }
            }
        }
        return best;
    }

    /** Whether giving the item away would lower its holder's ceiling below the load that remains. */
    private boolean dropsCeilingBelowLoad(int giver, int item) {
        if (item != layout.heaviest(giver) || limits.isOver(layout, giver)) {
            return false;
        }
        Integer next = layout.held(giver).lower(item);
        return next != null && layout.loadWith(giver, -items.weight[item]) > limits.ceiling(giver, next);
    }
}
