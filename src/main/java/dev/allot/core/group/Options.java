package dev.allot.core.group;

import org.jspecify.annotations.Nullable;

/**
 * Settings of the weighted strategy. Any other strategy refuses them.
 *
 * @param tolerance Loads within this share of the best that can be found are good enough. 0 or more; 0.05 if absent.
 * @param maxMoves The most partitions that may be taken from members that are still in the group. No cap if absent.
 */
public record Options(@Nullable Double tolerance, @Nullable Integer maxMoves) {
    public static final Options NONE = new Options(null, null);

    public double toleranceOrDefault() {
        return tolerance == null ? 0.05 : tolerance;
    }
}
