package dev.allot.plugin.evidence;

import java.time.Duration;

/**
 * Why a member asks for a rebalance. It travels to the leader.
 *
 * @param steadyFor how long the traffic is known to have been as it is now, or zero
 */
public record Ask(Reason reason, Duration steadyFor) {
    public enum Reason {
        FALLING_BEHIND("it is falling behind"),
        NEXT_STEP("the next step under allot.max.moves is due"),
        OPERATOR("an operator told it to");

        private final String words;

        Reason(String words) {
            this.words = words;
        }

        public String words() {
            return words;
        }
    }

    public static Ask because(Reason reason) {
        return new Ask(reason, Duration.ZERO);
    }
}
