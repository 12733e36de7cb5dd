package dev.allot.cluster.steer;

/**
 * Slows steering down when its steps do not help. Some steps must fail, since moving a partition is also how its cost
 * is found out. So the first five cost nothing. The sixth starts a wait of 2 windows, and each further one doubles
 * that, up to 64. A step counts from its beginning, since one that makes its receiver crash is never measured.
 *
 * @param best the least strain that this run of steps has had
 * @param steps how many have begun since then
 * @param troubledAt when the group last had a step, a member that fell behind or a change of members
 */
record StepBackoff(double best, int steps, long steppedAt, long troubledAt) {
    static final StepBackoff NONE = new StepBackoff(0, 0, 0, 0);

    private static final int TRIES = 6;
    private static final int MOST_DOUBLINGS = 6;
    private static final int CALM_WINDOWS = 3;

    /** A run of steps is over once the group has been well for a while. */
    StepBackoff after(Sight sight, long window) {
        if (sight.losesGround() || sight.phase() != Sight.Phase.STEADY) {
            return steps == 0 ? this : new StepBackoff(best, steps, steppedAt, sight.now());
        }
        return sight.now() - troubledAt > CALM_WINDOWS * window ? NONE : this;
    }

    StepBackoff begun(double strain, long now) {
        return new StepBackoff(equals(NONE) ? strain : best, steps + 1, now, now);
    }

    /** A step that only takes back the harm of the one before is no progress. */
    StepBackoff measured(double strain) {
        return strain < 0.8 * best ? new StepBackoff(strain, 0, steppedAt, troubledAt) : this;
    }

    /** In milliseconds. */
    long waitLeft(long now, long window) {
        return steps < TRIES
                ? 0
                : Math.max(0, steppedAt + (window << Math.min(MOST_DOUBLINGS, steps - TRIES + 1)) - now);
    }
}
