package dev.allot.plugin.assess;

import java.time.Duration;

/**
 * Why a member asks for a rebalance. It travels to the leader.
 *
 * @param steadyFor how long the traffic is known to have been as it is now, or zero
 */
public record Ask(AskReason reason, Duration steadyFor) {
    public enum AskReason {
        FALLING_BEHIND("it is falling behind"),
        NEXT_STEP("the next step under allot.max.moves is due"),
        OPERATOR("an operator told it to");

        private final String words;

        AskReason(String words) {
            this.words = words;
        }

        public String words() {
            return words;
        }
    }

    public static Ask because(AskReason reason) {
        return new Ask(reason, Duration.ZERO);
    }
}
