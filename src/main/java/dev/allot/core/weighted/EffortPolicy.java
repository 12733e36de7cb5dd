package dev.allot.core.weighted;

/**
 * How many steps each kind of search gets. Local search normally ends by itself, at a local optimum. The other two get
 * more steps for a finer tolerance.
 */
final class EffortPolicy {
    // Up to this size, branch and bound gets enough steps to finish. The hardest of 3,000 seeded groups needed a
    // twentieth of them.
    private static final int EXACT_ITEMS = 12;
    private static final int EXACT_MEMBERS = 50;
    private static final long EXACT_STEPS = 100_000_000;

    /** A load within this share of its lower bound is not worth more search. */
    final double slack;

    final Effort localSearch;
    final Effort repacking;
    final Effort branchAndBound;

    EffortPolicy(Items items) {
        double tolerance = items.group.options().toleranceOrDefault();
        boolean exact = items.count <= EXACT_ITEMS && items.memberCount() <= EXACT_MEMBERS;
        boolean small = items.count <= BranchAndBound.MOST_ITEMS;
        slack = exact ? 0 : Math.max(small ? 0 : 0.002, Math.min(tolerance, 0.1) / 10);
        localSearch = new Effort(items, 2_000_000 + 20L * items.count);
        repacking = exact ? new Effort(items, 0) : scaled(items, tolerance, 100_000, small ? 400_000 : 6_000_000);
        branchAndBound = exact ? new Effort(items, EXACT_STEPS) : scaled(items, tolerance, 300_000, 5_000_000);
    }

    /** The usual steps serve a tolerance of 5% or more. Half of that gets four times as many. */
    private static Effort scaled(Items items, double tolerance, long usual, long most) {
        double finer = Math.max(1, 0.05 / Math.abs(tolerance));
        return new Effort(items, (long) Math.min((double) most, finer * finer * (double) usual));
    }
}
