package dev.allot.core.strategy;

import java.util.Locale;

/** How partitions change hands. */
public enum Protocol {
    /** Everybody stops everything, then starts its new assignment. */
    EAGER,
    /** Only the partitions that move are stopped (KIP-429). */
    COOPERATIVE;

    /** As the API spells it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
