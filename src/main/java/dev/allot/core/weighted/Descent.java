package dev.allot.core.weighted;

import static dev.allot.core.group.Group.NOBODY;

import java.util.function.IntPredicate;

/** Lightens the members that are above their ceiling, heaviest first, until none is or none can be. */
final class Descent {
    private static final int RECEIVERS = 32;

    private final Layout layout;
    private final Items items;
    private final Ceilings ceilings;
    private final Effort effort;
    private final Steps steps;

    Descent(Layout layout, Ceilings ceilings, IntPredicate isMovable) {
        this.layout = layout;
        this.ceilings = ceilings;
        items = layout.items;
        effort = new Effort(3_000_000 + 60L * items.count);
        steps = new Steps(layout, effort, member -> true, isMovable);
    }

    /** Aims at few moves: a member sheds what just gets it under its ceiling, to one that has the room. */
    void toCeilings() {
        run(member -> shed(member) || steps.lighten(member, Long.MAX_VALUE));
    }

    /** Aims at the most relief from each move. */
    void within(long mostMoves) {
        run(member -> steps.lighten(member, mostMoves - layout.moved()));
    }

    /** A step below may open one for a member that was passed over, so the sweeps go on until one does nothing. */
    private void run(IntPredicate lighten) {
        for (boolean changed = true; changed && effort.remains(); ) {
            changed = false;
            Integer passed = null;
            for (Integer member = layout.members().last(); member != null && effort.remains(); ) {
                effort.spend(1);
                if (!ceilings.admit(layout, member) && lighten.test(member)) {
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

    /** The lightest item that is enough, else the heaviest that fits anywhere. A local receiver wins a near tie. */
    private boolean shed(int member) {
        double surplus = layout.weight(member) - ceilings.of(layout, member) * items.capacity[member];
        int enough = items.firstHeavierThan(Math.nextDown(surplus));
        int bestItem = Steps.NONE;
        int bestReceiver = NOBODY;
        double bestRelief = 0;
        int offers = 0;
        for (int receiver : layout.lighterThan(member)) {
            effort.spend(1);
            double room = Math.min(ceilings.of(layout, receiver), layout.load(member)) * items.capacity[receiver]
                    - layout.weight(receiver);
            int tooHeavy = items.firstHeavierThan(room);
            int item = tooHeavy > enough ? steps.nearest(member, enough, true, receiver) : Steps.NONE;
            if (item == Steps.NONE || item >= tooHeavy) {
                item = steps.nearest(member, tooHeavy, false, receiver);
            }
            if (item == Steps.NONE || layout.loadWith(receiver, items.weight[item]) >= layout.load(member)) {
                continue;
            }
            double relief =
                    Math.min(surplus, (double) items.weight[item]) * (items.isRemote(item, receiver) ? 0.99 : 1);
            if (relief > bestRelief) {
                bestItem = item;
                bestReceiver = receiver;
                bestRelief = relief;
            }
            if (relief >= surplus || ++offers == RECEIVERS) {
                break;
            }
        }
        if (bestItem != Steps.NONE) {
            layout.move(bestItem, bestReceiver);
        }
        return bestItem != Steps.NONE;
    }
}
