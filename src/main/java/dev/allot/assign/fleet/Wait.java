package dev.allot.assign.fleet;

import java.util.Optional;
import java.util.Set;

/** Why a worker has nothing to run, or not yet all that it will get. */
enum Wait {
    RECOVERY("Allot or its Redis has just started, so it grants nothing until every earlier lease has ended."),
    NO_WORK("The fleet has no items. Send them with PUT /fleets/{fleet}."),
    PROBLEM("No assignment could be made. GET /fleets/{fleet} says why."),
    PLAN("Allot is waiting a moment for other workers, before it shares out the items."),
    HANDOVER("Items are coming, once their present owners have let them go."),
    SPARE("No item is assigned to this worker at present.");

    final String text;

    Wait(String text) {
        this.text = text;
    }

    static Optional<Wait> of(Fleet fleet, Worker worker, Set<String> run, Stamp now) {
        boolean expectsMore = fleet.items.boundFor(worker.id()).stream().anyMatch(item -> !run.contains(item.name()));
        if (worker.profile().draining() || (!expectsMore && !run.isEmpty())) {
            return Optional.empty();
        } else if (fleet.items.size() == 0) {
            return Optional.of(NO_WORK);
        } else if (now.isRecovering()) {
            return Optional.of(RECOVERY);
        } else if (expectsMore) {
            return Optional.of(HANDOVER).filter(any -> run.isEmpty());
        }
        return Optional.of(fleet.problem != null ? PROBLEM : fleet.schedule.awaitsPlan() ? PLAN : SPARE);
    }
}
