package dev.allot.core.group;

import org.jspecify.annotations.Nullable;

/**
 * What a caller may ask of a strategy.
 *
 * @param tolerance loads within this share of the best are good enough
 * @param maxMoves the most partitions that may be taken from members that are still in the group
 * @param allowUnassigned whether the engine leaves out what the caps have no room for, where it would otherwise refuse
 */
public record Options(@Nullable Double tolerance, @Nullable Integer maxMoves, boolean allowUnassigned) {
    public static final Options NONE = new Options(null, null);

    public Options(@Nullable Double tolerance, @Nullable Integer maxMoves) {
        this(tolerance, maxMoves, false);
    }

    public Options withoutMoveCap() {
        return new Options(tolerance, null, allowUnassigned);
    }

    public double toleranceOrDefault() {
        return tolerance == null ? 0.05 : tolerance;
    }
}
