package dev.allot.assign.fleet;

import java.util.List;
import java.util.Map;

/**
 * Keeps the gap of a planned move short, without long polling. The receiver is told to call when the owner is next due,
 * and then to poll. The owner is told to stop only when the receiver is about to call. None of this bears on safety.
 */
final class Handovers {
    private static final long POLL = 40;

    /** A receiver counts as about to call from this long before it is due, until {@link #SLOW_POLL} after. */
    private static final long LEAD = 150;

    private static final long SLOW_POLL = 400;

    private Handovers() {}

    static boolean isTimeToStop(Item item, String owner, Map<String, Worker> workers, Stamp now) {
        if (!item.runsOn(owner) || owner.equals(item.target())) {
            return false;
        }
        if (item.target() == null) {
            return true;
        }
        Worker receiver = workers.get(item.target());
        return !now.isRecovering()
                && receiver != null
                && receiver.hasLease(now)
                && !receiver.profile().draining()
                && now.at() >= receiver.dueAt() - LEAD
                && now.at() <= receiver.dueAt() + SLOW_POLL;
    }

    /** In milliseconds from now. */
    static long nextHeartbeat(Fleet fleet, Event.Heard beat, Stamp now) {
        if (beat.profile().draining()) {
            return Math.min(now.interval(), SLOW_POLL);
        }
        List<Item> share = fleet.items.boundFor(beat.worker());
        long next = share.isEmpty() && fleet.schedule.awaitsPlan() ? now.interval() / 3 : now.interval();
        for (Item item : share) {
            if (!item.runsOn(beat.worker())) {
                next = Math.min(next, untilWorthAsking(item, beat.worker(), fleet.workers, now));
            }
        }
        return next;
    }

    private static long untilWorthAsking(Item item, String receiver, Map<String, Worker> workers, Stamp now) {
        if (now.isRecovering()) {
            return now.grantsFrom() - now.at();
        }
        Worker holder = item.holders().stream()
                .filter(id -> !id.equals(receiver))
                .findFirst()
                .map(workers::get)
                .orElse(null);
        if (holder == null) {
            // The receiver is at its cap, until one of its own items has gone.
            return SLOW_POLL;
        }
        Long revokedAt = item.revokedAt();
        long overdue = now.at() - (revokedAt == null ? holder.dueAt() : revokedAt);
        long wait = overdue < 0 ? -overdue : holder.isHeard(now) ? Math.min(SLOW_POLL, overdue / 4) : now.interval();
        return Math.max(POLL, Math.min(wait, holder.endsAt() - now.at()));
    }
}
