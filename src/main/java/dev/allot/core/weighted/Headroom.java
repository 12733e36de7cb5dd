package dev.allot.core.weighted;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.stream.Stream;

/**
 * Among the answers with equally few moves, looks for the one that the next drift of the weights is least likely to push
 * over a ceiling. For each move it tries other receivers, and other items of the same owner.
 *
 * <p>A member's load varies with the root of its items' squared weights, so one that holds a large item needs more
 * room than one that holds many small ones.
 */
final class Headroom {
    /** Weights are taken to change by about this share between two calls. The result depends little on it. */
    private static final double DRIFT = 0.04;

    private static final int RECEIVERS = 8;
    private static final int PASSES = 3;

    private final Layout layout;
    private final Items items;
    private final Tolerances limits;
    private final Effort effort;

    private record Choice(int item, int receiver, double risk) {}

    private Headroom(Layout layout, Tolerances limits) {
        this.layout = layout;
        this.limits = limits;
        items = layout.items;
        effort = new Effort(items, 20_000 + 2L * items.count);
    }

    static void widen(Layout layout, Tolerances limits) {
        Headroom search = new Headroom(layout, limits);
        boolean changed = true;
        for (int pass = 0; changed && pass < PASSES; pass++) {
            changed = false;
            for (int item = layout.items.count - 1; item >= 0 && search.effort.remains(); item--) {
                changed |= layout.items.isMoved(item, layout.memberOf(item)) && search.reconsider(item);
            }
        }
    }

    /** Takes the move back, and makes the best one in its place. That may be the same. */
    private boolean reconsider(int moved) {
        int owner = items.owner[moved];
        int first = layout.memberOf(moved);
        boolean wasRemote = items.isRemote(moved, first);
        double peak = layout.peak();
        layout.move(moved, owner);
        Choice same = choice(moved, owner, first);
        Choice best = same;
        boolean mayLose = layout.weight(first) >= limits.floor(first);
        List<Integer> receivers = !mayLose
                ? List.of(first)
                : Stream.concat(
                                Stream.of(first),
                                layout.component(owner).stream()
                                        .filter(member -> member != owner && member != first)
                                        .limit(RECEIVERS))
                        .toList();
        for (int receiver : receivers) {
            for (int item : layout.held(owner)) {
                effort.spend(1);
                if (layout.loadWith(receiver, items.weight[item])
                        > Math.min(peak, limits.ceiling(receiver, Math.max(item, layout.heaviest(receiver))))) {
                    break;
                }
                if (fits(item, owner, receiver, peak)
                        && (wasRemote || !items.isRemote(item, receiver))
                        && items.isRemote(item, owner) == items.isRemote(moved, owner)) {
                    Choice other = choice(item, owner, receiver);
                    best = other.risk < best.risk - 1e-9 ? other : best;
                }
            }
        }
        layout.move(best.item, best.receiver);
        return !best.equals(same);
    }

    private boolean fits(int item, int owner, int receiver, double peak) {
        int heaviestLeft = item == layout.heaviest(owner)
                ? requireNonNullElse(layout.held(owner).lower(item), Items.NONE)
                : layout.heaviest(owner);
        return !layout.isLoose(item)
                && layout.hasRoom(receiver)
                && items.mayTake(receiver, item)
                && layout.loadWith(owner, -items.weight[item]) <= Math.min(peak, limits.ceiling(owner, heaviestLeft))
                && layout.weight(owner) - items.weight[item] >= limits.floor(owner)
                && layout.weight(receiver) + items.weight[item] >= limits.floor(receiver);
    }

    private Choice choice(int item, int owner, int receiver) {
        return new Choice(item, receiver, risk(owner, -1, item) + risk(receiver, 1, item) - risk(receiver, 0, item));
    }

    /** Grows with the chance that a member passes its ceiling, once it has gained (1) or lost (−1) an item. */
    private double risk(int member, int change, int item) {
        double room = limits.ceiling(layout, member) * items.capacity[member]
                - (double) (layout.weight(member) + change * items.weight[item]);
        return StrictMath.exp(-room
                / (DRIFT * Math.sqrt(Math.max(1, layout.squares(member) + change * layout.square(item)))));
    }
}
