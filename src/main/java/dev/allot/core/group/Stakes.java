package dev.allot.core.group;

import java.util.Map;

/**
 * How many partitions each member holds of a unit that stands for several. Giving the unit to a member moves the rest.
 *
 * @param ofOwner no member holds more
 * @param ofOthers by member, where the unit is split
 */
public record Stakes(int ofOwner, Map<Integer, Integer> ofOthers) {
    /** Those of a single partition. */
    public static final Stakes PLAIN = new Stakes(1, Map.of());

    /** How many more partitions move if this member gets the unit than if its owner keeps it. */
    public int movesTo(int other) {
        return ofOwner - ofOthers.getOrDefault(other, 0);
    }
}
