package dev.allot.diagnose.whatif;

import dev.allot.api.contract.GroupDescription;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A wait, and the rebalance that ends it. Every event comes down to a list of phases, which is the same for all
 * strategies. A crash is one phase that waits for the session timeout. A dynamic member's restart is two: one with no
 * wait in which it leaves, and one that waits until it is back.
 *
 * @param stalledMs the last part of the wait, in which the rebalance has begun but cannot finish
 * @param absentMs by member id: for how long, from the start of the wait, it reads nothing
 * @param group as the rebalance finds it, or null if there is none
 */
record Phase(
        long waitMs,
        long stalledMs,
        Map<String, Long> absentMs,
        @Nullable GroupDescription group) {}
