package dev.allot.assign.fleet;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a heartbeat.
 *
 * @param run What the worker may run, each with a fencing token. An item's token is higher than that of every earlier
 *     owner. It may rise while one worker keeps the item.
 * @param leaseMs The worker must have stopped everything this long after it sent the heartbeat, unless a later one is
 *     answered first.
 * @param nextInMs When to send the next heartbeat. It is short during a handover.
 * @param workKnown False while Allot has no list of the items, as after a restart. It then takes what the workers hold
 *     or had for the work.
 * @param waiting Why the worker has nothing to run, or not yet all that it will get.
 */
record Orders(
        Map<String, Long> run,
        long leaseMs,
        long nextInMs,
        boolean workKnown,
        @Nullable String waiting) {}
