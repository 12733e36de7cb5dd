package dev.allot.whatif;

import dev.allot.contract.GroupDescription;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A wait, and the rebalance that ends it. Every event comes down to these, and they are the same for all strategies.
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
