package dev.allot.core.weighted;

import static dev.allot.core.group.Group.NOBODY;
import static dev.allot.core.weighted.Items.NONE;

import java.util.function.IntPredicate;

/** Lightens the members that are above their ceiling, heaviest first, until none is or none can be. */
final class MemberDescent {
    private static final int RECEIVERS = 32;
    private static final double REMOTE_HANDICAP = 1.01;

    private final Layout layout;
    private final Items items;
    private final Tolerances limits;
    private final Effort effort;
    private final LocalSearch search;

    private MemberDescent(Layout layout, Tolerances limits, IntPredicate isMovable) {
        this.layout = layout;
        this.limits = limits;
        items = layout.items;
        effort = new Effort(items, 3_000_000 + 60L * items.count);
        search = new LocalSearch(layout, effort, member -> true, isMovable, REMOTE_HANDICAP);
    }

    /** Aims at few moves: a member sheds what just gets it under its ceiling, to one that has the room. */
    static void toCeilings(Layout layout, Tolerances limits) {
        MemberDescent descent = new MemberDescent(layout, limits, item -> true);
        descent.run(descent::relieve);
    }

    /** The same with only the items that change hands anyway. */
    static void withoutMoves(Layout layout, Tolerances limits) {
        MemberDescent descent = new MemberDescent(layout, limits, layout::isLoose);
        descent.run(member -> layout.holdsLoose(member) && descent.relieve(member));
    }

    /** Aims at the most relief from each move. */
    static void within(Layout layout, Tolerances limits, long mostMoves) {
        MemberDescent descent = new MemberDescent(layout, limits, item -> true);
        descent.run(member -> descent.search.lighten(member, mostMoves - layout.moved()));
    }

    /** Lightening one member may make room for a heavier one that was stuck, so sweeps repeat until nothing changes. */
    private void run(IntPredicate lighten) {
        for (boolean changed = true; changed && effort.remains(); ) {
            changed = false;
            Integer passed = null;
            for (Integer member = layout.members().last(); member != null && effort.remains(); ) {
                effort.spend(1);
                if (limits.isOver(layout, member) && lighten.test(member)) {
                    changed = true;
                } else {
                    passed = member;
                }
                member = passed == null
                        ? layout.members().last()
                        : layout.members().lower(passed);
            }
        }
    }

    private boolean relieve(int member) {
        return shed(member) || search.lighten(member, Long.MAX_VALUE);
    }

    /**
     * Gives away the lightest item that gets the member under its ceiling or, failing that, the heaviest that fits
     * somewhere. A receiver in the rack of one of its replicas wins a near tie.
     */
    private boolean shed(int member) {
        double surplus = layout.weight(member) - limits.ceiling(layout, member) * items.capacity[member];
        int enough = items.firstHeavierThan(Math.nextDown(surplus));
        int bestItem = NONE;
        int bestReceiver = NOBODY;
        double bestRelief = 0;
        int offers = 0;
        for (int receiver : layout.lighterThan(member)) {
            if (!effort.remains()) {
                break;
            }
            effort.spend(1);
            if (!layout.hasRoom(receiver)) {
                continue;
            }
            double room = Math.min(limits.ceiling(layout, receiver), layout.load(member)) * items.capacity[receiver]
                    - layout.weight(receiver);
            int tooHeavy = items.firstHeavierThan(room);
            int item = tooHeavy > enough ? search.nearest(member, enough, true, receiver) : NONE;
            if (item == NONE || item >= tooHeavy) {
                item = search.nearest(member, tooHeavy, false, receiver);
            }
            if (item == NONE || layout.loadWith(receiver, items.weight[item]) >= layout.load(member)) {
                continue;
            }
            double relief = Math.min(surplus, (double) items.weight[item]) * items.rackDiscount(item, receiver);
            if (relief > bestRelief) {
                bestItem = item;
                bestReceiver = receiver;
                bestRelief = relief;
            }
            if (relief >= surplus || ++offers == RECEIVERS) {
                break;
            }
        }
        if (bestItem != NONE) {
            layout.move(bestItem, bestReceiver);
        }
        return bestItem != NONE;
    }
}
