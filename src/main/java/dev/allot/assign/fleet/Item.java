package dev.allot.assign.fleet;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One piece of a fleet's work.
 *
 * @param listed false once it is no longer work, while somebody still holds it
 * @param target the worker that should run it, which may have gone since
 * @param holders the workers that may still be running it. There are two only after a loss of state.
 * @param grant the latest
 */
record Item(
        String name,
        boolean listed,
        @Nullable Load load,
        @Nullable String target,
        List<String> holders,
        @Nullable Grant grant) {

    /**
     * @param revokedAt when the worker was first told to stop
     * @param unconfirmed how often in a row it has been granted to this worker, with no heartbeat that held it
     */
    record Grant(String worker, long token, @Nullable Long revokedAt, int unconfirmed) {}

    static Item named(String name, boolean listed) {
        return new Item(name, listed, null, null, List.of(), null);
    }

    /** The worker that was last granted it, until that lets go. */
    @Nullable
    String owner() {
        return grant != null && holders.contains(grant.worker) ? grant.worker : null;
    }

    boolean runsOn(String worker) {
        return worker.equals(owner()) && revokedAt() == null;
    }

    @Nullable
    Long revokedAt() {
        return grant == null ? null : grant.revokedAt;
    }

    boolean isHeldByOtherThan(String worker) {
        return holders.size() > (holders.contains(worker) ? 1 : 0);
    }

    boolean changesHandsFor(String worker) {
        return grant != null && !grant.worker.equals(worker);
    }

    Item listed(boolean isListed) {
        return new Item(name, isListed, load, isListed ? target : null, holders, grant);
    }

    Item weighing(Load newLoad) {
        return new Item(name, listed, newLoad, target, holders, grant);
    }

    Item boundFor(@Nullable String worker) {
        return new Item(name, listed, load, listed ? worker : null, holders, grant);
    }

    /** The token comes from the clock, so that it rises even where the last one has been lost. */
    Item grantedTo(String worker, long now) {
        return new Item(
                name,
                listed,
                load != null && changesHandsFor(worker) ? load.handedOver() : load,
                target,
                Stream.concat(holders.stream(), Stream.of(worker)).distinct().toList(),
                new Grant(
                        worker,
                        grant == null ? now : Math.max(now, grant.token + 1),
                        null,
                        grant == null || changesHandsFor(worker) ? 1 : grant.unconfirmed + 1));
    }

    Item confirmedBy(String worker) {
        return grant == null || grant.unconfirmed == 0 || changesHandsFor(worker)
                ? this
                : new Item(name, listed, load, target, holders, new Grant(worker, grant.token, grant.revokedAt, 0));
    }

    /** Whether its worker keeps dropping it, as when it cannot be started there. */
    boolean failsToStart() {
        return grant != null && grant.unconfirmed > 2;
    }

    Item revoked(long now) {
        Grant last = requireNonNull(grant);
        return new Item(name, listed, load, target, holders, new Grant(last.worker, last.token, now, 0));
    }

    Item releasedBy(String worker) {
        return new Item(
                name,
                listed,
                load,
                target,
                holders.stream().filter(holder -> !holder.equals(worker)).toList(),
                grant);
    }
}
