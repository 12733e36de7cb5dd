package dev.allot.core.weighted;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.Budget;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * Lowers the highest load in a group, with few moves. A member's <i>load</i> is the weight of its partitions divided by
 * its capacity. Finding the lowest peak is makespan scheduling, which is NP-hard. So the search stops after a counted
 * number of steps ({@link Effort}), and is exact only for small groups.
 *
 * <ol>
 *   <li>{@link Draining} restates draining as subscriptions and caps. Every later step keeps the caps.
 *   <li>{@link TargetLoads} balances the group from scratch, to learn what loads are possible.
 *   <li>{@link Tolerances} turns those loads into a ceiling and a floor for each member.
 *   <li>Starting from what the members own, {@link MemberDescent} lightens those above their ceiling, and
 *       {@link FloorFilling} raises those below their floor. Both leave a group alone that is already in bounds.
 *   <li>{@link MoveSavings} and {@link FormerOwners} save moves and cross-rack reads within those bounds.
 *   <li>{@link Headroom} picks, of equally few moves, those that leave the most room.
 *   <li>{@link HostDescent} evens out the hosts.
 *   <li>{@link Weightless} shares the partitions of weight 0 by count.
 * </ol>
 */
public final class WeightedSolver {
    private static final int BYTES_PER_PARTITION = 180;

    private final Items items;
    private final TargetLoads targets;
    private final boolean fresh;
    private final Layout layout;
    private final Tolerances limits;

    /**
     * A quarter of the tolerance, for changes that only save cross-rack reads. If those filled members up to their
     * ceilings, the least noise in the weights would cause moves at the next call.
     */
    private final Tolerances strict;

    private WeightedSolver(Items items, TargetLoads targets) {
        double tolerance = items.group.options().toleranceOrDefault();
        this.items = items;
        this.targets = targets;
        fresh = Arrays.stream(items.owner).allMatch(owner -> owner == NOBODY);
        layout = new Layout(items, fresh ? targets.layout() : Lpt.aroundOwners(items));
        limits = new Tolerances(targets, tolerance, fresh ? Double.POSITIVE_INFINITY : layout.peak());
        strict = new Tolerances(targets, tolerance / 4, limits.highest());
    }

    /**
     * The caps must leave room for every partition. If the rules alone force more than {@code maxMoves} moves, the
     * answer makes just those, and the engine then goes part of the way there or refuses.
     */
    public static Assignment solve(Group group) {
        return solve(group, new RecentTargets());
    }

    public static Assignment solve(Group given, RecentTargets targets) {
        Group group = Draining.restated(given);
        long movesLeft = movesToSpend(group);
        group.budget()
                .reserve(
                        Budget.Use.SOLVER,
                        (1L + targets.count())
                                * BYTES_PER_PARTITION
                                * group.topics().partitionCount());

        Assignment assignment = new Assignment(given);
        Items items = new Items(group);
        double[] loads = new double[group.memberCount()];
        if (items.count > 0) {
            Layout layout = new WeightedSolver(items, targets.of(items)).arrange(movesLeft);
            layout.writeTo(assignment);
            movesLeft -= layout.moved();
            Arrays.setAll(loads, layout::load);
        }
        if (group.topics().haveWeights()
                && (items.haveCaps || items.count < group.topics().partitionCount())) {
            new Weightless(group, assignment).assign(loads, Math.max(0, movesLeft));
        }
        return assignment;
    }

    /** The cap, less the moves that are forced. */
    private static long movesToSpend(Group group) {
        Integer cap = group.options().maxMoves();
        if (cap == null) {
            return Integer.MAX_VALUE;
        }
        long forced = IntStream.range(0, group.topics().partitionCount())
                .filter(partition -> {
                    int topic = group.topics().topicOf(partition);
                    return group.ownership().owner(partition) >= 0
                            && group.cohorts().subscriberCount(topic) > 0
                            && group.keeperOf(topic, partition) == NOBODY;
                })
                .count();
        return Math.max(0, cap - forced);
    }

    private Layout arrange(long movesAllowed) {
        long mostMoves = Math.max(movesAllowed, layout.moved());
        placeWithoutMoves();
        int[] withoutMoves = layout.snapshot();
        reachLimits();
        if (layout.moved() > mostMoves) {
            layout.moveAll(withoutMoves);
            spend(mostMoves);
        }
        Headroom.widen(layout, limits);
        if (items.group.ownership().hasFormerOwners()) {
            FormerOwners.prefer(layout, limits);
            FloorFilling.toFloors(layout, limits, mostMoves);
        }
        if (items.group.hosts().matter()) {
            lightenHosts(mostMoves);
        }
        return layout;
    }

    /**
     * The hosts' ceiling comes from the target layout, so it does not depend on who owns what. A group without owners
     * uses only half of the tolerance, and leaves the rest for noise in later weights.
     */
    private void lightenHosts(long mostMoves) {
        double best = HostDescent.bestPeak(new Layout(items, targets.layout()), new Tolerances(targets, 0, 0));
        double ceiling = (1 + limits.tolerance() / (fresh ? 2 : 1)) * best;
        do {
            HostDescent.toCeiling(layout, limits, ceiling, mostMoves);
        } while (FloorFilling.toFloors(layout, limits, mostMoves));
    }

    private void placeWithoutMoves() {
        MemberDescent.withoutMoves(layout, limits);
        preferLocalRacks();
    }

    private void reachLimits() {
        MemberDescent.toCeilings(layout, limits);
        fallBackOnTargets();
        FloorFilling.toFloors(layout, limits, Long.MAX_VALUE);
        // Undoing a move may make it possible to raise a member to its floor. Do that now, or the next call would move
        // partitions although nothing has changed.
        do {
            saveMoves();
            preferLocalRacks();
        } while (FloorFilling.toFloors(layout, limits, Long.MAX_VALUE));
    }

    private void saveMoves() {
        MoveSavings.undoNeedlessMoves(layout, limits);
        if (layout.moved() > 0 && isSmall()) {
            BranchAndBound.cheapest(layout, everybody(), limits, new EffortPolicy(items).branchAndBound);
        }
    }

    /** Where local search left a member above its ceiling, its whole component takes the target layout. */
    private void fallBackOnTargets() {
        BitSet stuck = new BitSet();
        layout.members().stream()
                .filter(member -> limits.isOver(layout, member))
                .forEach(member -> stuck.set(items.component[member]));
        int[] target = stuck.isEmpty() ? new int[0] : MoveSavings.matchedToOwners(items, targets.layout());
        for (int item = 0; item < target.length; item++) {
            if (stuck.get(items.component[target[item]])) {
                layout.move(item, target[item]);
            }
        }
    }

    /** For when {@code maxMoves} is too low to reach the ceilings: makes each move where it helps most. */
    private void spend(long mostMoves) {
        MemberDescent.within(layout, limits, mostMoves);
        if (isSmall() && layout.peak() > limits.peak()) {
            BranchAndBound.lowestPeak(layout, everybody(), mostMoves, new EffortPolicy(items).branchAndBound);
        }
        FloorFilling.toFloors(layout, limits, mostMoves);
    }

    private void preferLocalRacks() {
        if (items.group.racks().matter()) {
            MoveSavings.preferLocalRacks(layout, strict);
            if (isSmall()) {
                BranchAndBound.cheapest(layout, everybody(), strict, new EffortPolicy(items).branchAndBound);
            }
        }
    }

    private int[] everybody() {
        return IntStream.range(0, items.memberCount()).toArray();
    }

    private boolean isSmall() {
        return items.count <= BranchAndBound.MOST_ITEMS;
    }
}
