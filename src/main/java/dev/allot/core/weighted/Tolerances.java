package dev.allot.core.weighted;

import static dev.allot.core.weighted.Items.NONE;

/**
 * The loads that are good enough. A member's <i>ceiling</i> is its need, from {@link TargetLoads}, plus the tolerance.
 * Its <i>floor</i> is half of its share, so that a new member is not left idle just because nobody is overloaded. With
 * a need and a share of 20 and a tolerance of 5%, any load from 10 to 21 will do.
 *
 * @param highest the tolerance never lifts a ceiling above this load, so that saving a move never raises the peak
 */
record Tolerances(TargetLoads targets, double tolerance, double highest) implements LoadBounds {

    /**
     * The tolerance on a very heavy item could exceed all the other weights together. So its holder may carry at most
     * one ordinary member's need on top of it.
     */
    @Override
    public double ceiling(int member, int heaviestItem) {
        double ordinary = targets.needOf(member);
        double heavyItem = targets.needFor(heaviestItem);
        double tolerated = Math.max((1 + tolerance) * ordinary, heavyItem + Math.min(tolerance * heavyItem, ordinary));
        return Math.max(Math.max(ordinary, heavyItem), Math.min(tolerated, highest));
    }

    double ceiling(Layout layout, int member) {
        return ceiling(member, layout.heaviest(member));
    }

    double peak() {
        return (1 + tolerance) * targets.peak();
    }

    boolean isOver(Layout layout, int member) {
        return layout.load(member) > ceiling(layout, member);
    }

    @Override
    public long floor(int member) {
        return targets.shareOf(member) / 2;
    }

    /**
     * Moves an item, and another the opposite way unless that is {@link Items#NONE}, if both members end under their
     * ceilings and neither sinks below its floor.
     */
    boolean tryExchange(Layout layout, int item, int to, int back) {
        int from = layout.memberOf(item);
        Items items = layout.items;
        long amount = items.weight[item] - (back == NONE ? 0 : items.weight[back]);
        int giver = amount > 0 ? from : to;
        // A member's ceiling depends on its heaviest item, which may be the one that it gives away. So this test only
        // rules out what cannot work, and the exact one follows the move.
        if (layout.loadWith(to, amount) > Math.max(ceiling(layout, to), ceiling(to, item))
                || layout.loadWith(from, -amount) > Math.max(ceiling(layout, from), ceiling(from, back))
                || (amount != 0 && layout.weight(giver) - Math.abs(amount) < floor(giver))
                || !items.mayTake(to, item)
                || !(back == NONE ? layout.hasRoom(to) : items.mayTake(from, back))) {
            return false;
        }
        exchange(layout, item, to, back, from);
        boolean good = !isOver(layout, from) && !isOver(layout, to);
        if (!good) {
            exchange(layout, item, from, back, to);
        }
        return good;
    }

    private static void exchange(Layout layout, int item, int itemTo, int back, int backTo) {
        layout.move(item, itemTo);
        if (back != NONE) {
            layout.move(back, backTo);
        }
    }
}
