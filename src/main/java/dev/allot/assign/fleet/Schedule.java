package dev.allot.assign.fleet;

/**
 * When a fleet needs a new assignment. Items without a place get one at once. Moves for balance come in steps, and wait
 * after a worker has joined, since in a deploy another is about to leave it its items.
 *
 * @param changes counts the changes to the work and the workers
 * @param heardAt the last heartbeat of any worker
 * @param gatheredAt when all workers have had the time to call, after a start or an outage
 * @param plan the position of the last plan
 * @param basis what that plan knew
 */
record Schedule(
        long changes, long heardAt, long gatheredAt, long plan, Basis basis, long balancedAt, long balanceFrom) {
    static final Schedule START = new Schedule(0, 0, 0, 0, new Basis(0, 0), 0, 0);

    /** Falling silent is no event, so it shows only in the count of workers that are heard. */
    record Basis(long changes, long heard) {}

    Schedule changed() {
        return new Schedule(changes + 1, heardAt, gatheredAt, plan, basis, balancedAt, balanceFrom);
    }

    Schedule heard(Stamp now) {
        long gathered = now.at() - heardAt > now.outage() ? now.at() + now.interval() : gatheredAt;
        return new Schedule(changes, now.at(), gathered, plan, basis, balancedAt, balanceFrom);
    }

    /** A worker that crashes and joins again and again must not put off balancing for ever. */
    Schedule joined(Stamp now) {
        long from = Math.min(now.at() + 2 * now.interval(), balancedAt + 4 * now.lease());
        return new Schedule(changes + 1, heardAt, gatheredAt, plan, basis, balancedAt, from);
    }

    Schedule planned(Event.Planned made, Stamp now) {
        long from = switch (made.step()) {
            case NONE -> balanceFrom;
            case PARTIAL -> now.at() + 2 * now.interval();
            // By then the items that moved have been measured on their new workers.
            case WHOLE -> now.at() + now.lease();
        };
        long balanced = made.step() == Event.Step.NONE ? balancedAt : now.at();
        return new Schedule(changes, heardAt, gatheredAt, now.position(), made.basis(), balanced, from);
    }

    /** The first plan after a recovery comes one heartbeat before its end, so that the workers call right then. */
    boolean mayPlan(Stamp now) {
        return now.at() >= Math.max(gatheredAt, now.grantsFrom() - now.interval())
                && now.at() - heardAt <= now.outage();
    }

    /** After a recovery, the loads must first be measured again. */
    boolean mayBalance(Stamp now) {
        return now.at() >= Math.max(balanceFrom, now.grantsFrom() + now.lease());
    }

    boolean awaitsPlan() {
        return changes != basis.changes;
    }
}
