package dev.allot.core.weighted;

import static dev.allot.core.weighted.Items.NONE;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lightens the busiest host, by moving an item or swapping two. No member passes its cap or its ceiling, and the total
 * shortfall below the floors never grows. So the steps that balance members have no reason to undo these.
 */
final class HostDescent {
    /** The best step is taken once this many pairs of members have offered one. */
    private static final int OFFERS = 16;

    /** How many of a member's items are tried in return. */
    private static final int SWAPPABLE = 32;

    /** A step's relief is divided by the moves that it adds. One that adds none is divided by this. */
    private static final double FREE_STEP_MOVES = 0.1;

    private record Exchange(int giver, int taker, int given, int returned, double worth, double peak) {}

    private final Layout layout;
    private final Items items;
    private final LoadBounds bounds;
    private final HostLoads loads;
    private final Effort effort;

    /** Whether owners and racks are ignored. */
    private final boolean ignoresOwnersAndRacks;

    private double goal;
    private long mostMoves = Long.MAX_VALUE;
    private @Nullable Exchange best;
    private boolean offered;

    private HostDescent(Layout layout, LoadBounds bounds, boolean ignoresOwnersAndRacks) {
        this.layout = layout;
        this.bounds = bounds;
        this.ignoresOwnersAndRacks = ignoresOwnersAndRacks;
        items = layout.items;
        loads = new HostLoads(layout);
        effort = new Effort(items, 500_000 + 10L * items.count + 200L * items.memberCount());
    }

    /**
     * The host load to which the tolerance is added: the lowest peak that this layout can be brought to, with any
     * number of moves. If the search comes within half the tolerance of the lower bound, it stops and returns the
     * bound.
     */
    static double bestPeak(Layout layout, LoadBounds bounds) {
        HostDescent descent = new HostDescent(layout, bounds, true);
        double bound = descent.loads.lowerBound();
        descent.goal = (1 + layout.items.group.options().toleranceOrDefault() / 2) * bound;
        descent.run();
        return descent.loads.peak() <= descent.goal ? bound : descent.loads.peak();
    }

    /** Aims at few moves. It ends where the busiest host is light enough, or can be made no lighter. */
    static void toCeiling(Layout layout, LoadBounds bounds, double ceiling, long mostMoves) {
        HostDescent descent = new HostDescent(layout, bounds, false);
        descent.goal = ceiling;
        descent.mostMoves = mostMoves;
        descent.run();
    }

    private void run() {
        while (loads.peak() > goal) {
            Exchange step = bestStep(loads.hosts().last());
            if (step == null) {
                return;
            }
            layout.move(step.given, step.taker);
            if (step.returned != NONE) {
                layout.move(step.returned, step.giver);
            }
            loads.shift(step.giver, step.taker, weight(step.given) - weight(step.returned));
        }
    }

    private @Nullable Exchange bestStep(int busiest) {
        best = null;
        int offers = 0;
        List<Integer> givers = lightestFirst(busiest);
        for (int host : loads.hosts().headSet(busiest, false)) {
            for (int taker : lightestFirst(host)) {
                for (int place = givers.size() - 1; place >= 0; place--) {
                    offers += offersStep(givers.get(place), taker) ? 1 : 0;
                    if (offers == OFFERS || !effort.remains()) {
                        return best;
                    }
                }
            }
        }
        return best;
    }

    private List<Integer> lightestFirst(int host) {
        List<Integer> members = loads.members(host);
        effort.spend(members.size() / 8);
        return members;
    }

    private boolean offersStep(int giver, int taker) {
        effort.spend(1);
        if (items.component[giver] != items.component[taker] || layout.weight(giver) == 0) {
            return false;
        }
        offered = false;
        if (layout.hasRoom(taker)) {
            tryFor(giver, taker, NONE);
        }
        layout.held(taker).descendingSet().stream()
                .limit(SWAPPABLE)
                .filter(back -> items.mayTake(giver, back))
                .forEach(back -> tryFor(giver, taker, back));
        return offered;
    }

    /** Tries the items nearest to what would even the hosts out, and the heaviest, which may bring its own ceiling. */
    private void tryFor(int giver, int taker, int back) {
        double room = bounds.ceiling(taker, layout.heaviest(taker)) * items.capacity[taker] - layout.weight(taker);
        double spare = (double) (layout.weight(giver) - Math.min(bounds.floor(giver), layout.weight(taker)));
        int boundary = items.firstHeavierThan(
                weight(back) + Math.min(loads.equalizingWeight(giver, taker), Math.min(room, spare)));
        for (int item : new int[] {
            layout.nearest(giver, boundary, false, candidate -> mayTake(taker, candidate)),
            layout.nearest(giver, boundary, true, candidate -> mayTake(taker, candidate)),
            layout.nearest(giver, items.count, false, candidate -> mayTake(taker, candidate))
        }) {
            if (item != NONE
                    && relieves(giver, taker, weight(item) - weight(back))
                    && keepsBounds(giver, taker, item, back)) {
                consider(giver, taker, item, back);
            }
        }
    }

    private boolean mayTake(int member, int item) {
        effort.spend(1);
        return items.mayTake(member, item);
    }

    private boolean relieves(int giver, int taker, long amount) {
        return loads.peakAfter(giver, taker, amount) < loads.peak();
    }

    private boolean keepsBounds(int giver, int taker, int item, int back) {
        long amount = weight(item) - weight(back);
        return fits(giver, item, back)
                && fits(taker, back, item)
                && shortfall(giver, -amount) + shortfall(taker, amount) <= shortfall(giver, 0) + shortfall(taker, 0);
    }

    private boolean fits(int member, int leaving, int coming) {
        int heaviest = layout.heaviest(member);
        int left = heaviest == leaving ? requireNonNullElse(layout.held(member).lower(leaving), NONE) : heaviest;
        return layout.loadWith(member, weight(coming) - weight(leaving))
                <= bounds.ceiling(member, Math.max(left, coming));
    }

    private long shortfall(int member, long moreWeight) {
        return Math.max(0, bounds.floor(member) - layout.weight(member) - moreWeight);
    }

    /** A step is worth the relief that it brings for each move. A local receiver wins a near tie. */
    private void consider(int giver, int taker, int given, int returned) {
        effort.spend(2);
        double peak = loads.peakAfter(giver, taker, weight(given) - weight(returned));
        double worth = loads.peak() - Math.max(goal, peak);
        if (!ignoresOwnersAndRacks) {
            int moves = addedMoves(given, giver, taker) + addedMoves(returned, taker, giver);
            if (moves > 0 && layout.moved() + moves > mostMoves) {
                return;
            }
            worth *= items.rackDiscount(given, taker) / Math.max(FREE_STEP_MOVES, moves);
        }
        offered = true;
        if (best == null || worth > best.worth || (worth == best.worth && peak < best.peak)) {
            best = new Exchange(giver, taker, given, returned, worth, peak);
        }
    }

    private int addedMoves(int item, int from, int to) {
        return item == NONE ? 0 : Boolean.compare(items.isMoved(item, to), items.isMoved(item, from));
    }

    private long weight(int item) {
        return item == NONE ? 0 : items.weight[item];
    }
}
