package dev.allot.plugin.assess;

import org.jspecify.annotations.Nullable;

/**
 * What one look at the evidence found.
 *
 * @param ask the rebalance that the member has cause to want, if any
 * @param need the work that arrives for it as a multiple of what it gets through, if it is falling behind; otherwise 0
 * @param obstacle why it should not ask all the same
 * @param explanation the obstacle in whole sentences
 */
public record Assessment(
        @Nullable Ask ask, double need, @Nullable Obstacle obstacle, String explanation) {
    public static final Assessment NOTHING = new Assessment(null, 0, null, "");

    public enum Obstacle {
        /** Too little has been seen of the group yet. */
        UNDECIDED,
        NOTHING_TO_GIVE,
        NO_ROOM,
        UNSAFE,
        UNREADABLE,
        TOO_SOON,
        OBSERVING
    }

    public Assessment heldBack(Obstacle by, String why) {
        return new Assessment(ask, need, by, why);
    }
}
