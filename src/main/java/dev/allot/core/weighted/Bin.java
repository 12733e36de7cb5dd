package dev.allot.core.weighted;

import java.util.Arrays;

/**
 * A member as {@link BranchAndBound} fills it. Its bounds are weights, not loads. An item is known by its <i>depth</i>
 * in the search, and {@code owned} has a bit for the depth of each item that the member owns.
 */
final class Bin {
    final int member;

    /** By depth: its ceiling if that item is its first, and so its heaviest. */
    final long[] ceilingWith;

    /** The highest of those, until it has an item. */
    long ceiling = Long.MAX_VALUE;

    /** The most that keeps it below the peak to beat. */
    long belowPeak = Long.MAX_VALUE;

    /** How many more items its cap allows. */
    int slots;

    long floor;
    long weight;
    int owned;

    Bin(int member, int cap, int depths) {
        slots = cap;
        this.member = member;
        ceilingWith = new long[depths];
        Arrays.fill(ceilingWith, Long.MAX_VALUE);
    }

    long room() {
        return Math.min(ceiling, belowPeak) - weight;
    }
}
