package dev.allot.cluster.scale;

import static java.util.Objects.requireNonNull;

import dev.allot.cluster.kafka.Snapshot;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The size of the group, as it last stood for a while.
 *
 * <p>The latest count will not do, because "stay as you are" is answered with this number and an autoscaler applies it.
 * If one of 10 members crashed and the answer became 9, the group would shrink with every crash. So a change that
 * nobody asked for, here called drift, counts only after a whole window, and not twice running in one direction.
 */
final class PresentCount {
    private final long window;

    /** Null until the group has been seen with members. */
    Snapshot.@Nullable Shape shape;

    long resizedAt;

    private Snapshot.@Nullable Shape latest;
    private long latestSince;
    private boolean isSettled;

    /** The direction of the last change that nobody asked for, until the group has rested. */
    private int drift;

    PresentCount(long window) {
        this.window = window;
    }

    /**
     * @param isAskedFor whether an autoscaler has been told to go in a direction, which is 1 or -1
     * @param isFollowed whether an autoscaler has asked lately
     */
    void see(Snapshot.Shape now, long millis, IntPredicate isAskedFor, boolean isFollowed) {
        if (!now.equals(latest)) {
            latest = now;
            latestSince = millis;
        }
        if (now.members().isEmpty()) {
            return;
        }
        int direction = shape == null
                ? 1
                : Integer.signum(now.members().size() - shape.members().size());
        boolean isDrift = isSettled && isFollowed && direction != 0 && !isAskedFor.test(direction);
        boolean hasLasted = !now.rebalancing() && millis - latestSince >= (isDrift ? window : window * 2 / 5);
        // Until anything has lasted, a count that is too high does less harm than one that is too low.
        if (hasLasted ? !isDrift || direction != drift : !isSettled && direction >= 0) {
            resizedAt = direction == 0 ? resizedAt : millis;
            drift = isDrift ? direction : millis - resizedAt > Demand.WINDOWS * window ? 0 : drift;
            shape = now;
            isSettled |= hasLasted;
        }
    }

    /** It must have a shape. */
    int replicas(ScalePolicy policy) {
        return policy.replicasFor(requireNonNull(shape).members().size());
    }
}
