package dev.allot.core.weighted;

/** More partitions must move, because their owners no longer subscribe, than the cap allows. */
public final class CapTooLow extends RuntimeException {
    CapTooLow(int needed) {
        super("At least %d moves are needed, because their owners no longer subscribe. Raise maxMoves to %1$d or more."
                .formatted(needed));
    }
}
