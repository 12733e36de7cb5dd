package dev.allot.core.weighted;

import dev.allot.core.Cancellation;

/** A budget of counted steps. The clock never decides, so the same request always gets the same answer. */
final class Effort {
    private long left;

    Effort(long steps) {
        left = steps;
    }

    void spend(long steps) {
        left -= steps;
    }

    boolean remains() {
        Cancellation.check();
        return left > 0;
    }
}
