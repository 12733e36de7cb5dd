package dev.allot.core.weighted;

import dev.allot.core.Budget;
import dev.allot.core.Cancellation;

/** A budget of counted steps. The clock never decides, so the same request always gets the same answer. */
final class Effort {
    /** About a millisecond's worth. Most small groups need fewer, and need not queue with the long searches. */
    private static final long BRIEF_STEPS = 100_000;

    private final Budget budget;
    private long left;
    private long briefUntil;

    Effort(Items items, long steps) {
        budget = items.group.budget();
        left = steps;
        briefUntil = steps - BRIEF_STEPS;
    }

    void spend(long steps) {
        left -= steps;
    }

    boolean remains() {
        Cancellation.check();
        if (left < briefUntil) {
            briefUntil = Long.MIN_VALUE;
            budget.expectSearch();
        }
        return left > 0;
    }
}
