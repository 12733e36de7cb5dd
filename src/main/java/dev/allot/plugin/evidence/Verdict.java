package dev.allot.plugin.evidence;

import org.jspecify.annotations.Nullable;

/**
 * What one look at the evidence found.
 *
 * @param ask the rebalance that the member has cause to want, if any
 * @param need the work that arrives for it as a multiple of what it gets through, if it is falling behind; otherwise 0
 * @param obstacle why it should not ask all the same
 * @param explanation the obstacle in whole sentences
 */
public record Verdict(
        @Nullable Ask ask, double need, @Nullable Obstacle obstacle, String explanation) {
    public static final Verdict NOTHING = new Verdict(null, 0, null, "");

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

    public Verdict heldBack(Obstacle by, String why) {
        return new Verdict(ask, need, by, why);
    }
}
