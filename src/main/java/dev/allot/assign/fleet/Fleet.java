package dev.allot.assign.fleet;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.allot.api.contract.GroupOptions;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The coordinator of one fleet, as a state machine with no clock and no I/O. Replicas that apply the same events reach
 * the same state, so any change to what an event does needs a new version of the keys in Redis. Callers lock the fleet.
 *
 * <p>These rules keep an item from having two owners:
 *
 * <ol>
 *   <li>An answer shows only claims that the store has recorded.
 *   <li>An item is granted only when every other claim on it has been let go, or its lease has ended.
 *   <li>After a possible loss of state nothing is granted until the lost leases have ended. Meanwhile, what workers say
 *       they hold is recorded and renewed. That only extends leases that never broke.
 *   <li>A heartbeat that is older than the worker's last changes nothing.
 * </ol>
 */
final class Fleet {
    /**
     * A copy that needs no lock.
     *
     * @param options null while the list of work is not known
     * @param usedAt when a caller last changed it
     */
    record State(
            long position,
            long usedAt,
            long handovers,
            @Nullable GroupOptions options,
            @Nullable String problem,
            Schedule schedule,
            List<Worker> workers,
            List<Item> items) {
        static final State EMPTY = new State(0, 0, 0, null, null, Schedule.START, List.of(), List.of());
    }

    final Items items = new Items();
    final Map<String, Worker> workers = new HashMap<>();
    long position;
    long usedAt;

    @Nullable
    GroupOptions options;

    @Nullable
    String problem;

    Schedule schedule;
    private long handovers;

    /** No lease ends before this. */
    private long nextEnd;

    Fleet(State state) {
        position = state.position;
        usedAt = state.usedAt;
        handovers = state.handovers;
        options = state.options;
        problem = state.problem;
        schedule = state.schedule;
        state.workers.forEach(worker -> workers.put(worker.id(), worker));
        state.items.forEach(items::put);
    }

    State state() {
        return new State(
                position, usedAt, handovers, options, problem, schedule, List.copyOf(workers.values()), items.all());
    }

    void apply(Event event, Stamp now) {
        position = now.position();
        endLeases(now);
        if (event instanceof Event.Planned plan) {
            follow(plan, now);
            return;
        }
        usedAt = now.at();
        if (event instanceof Event.Heard beat) {
            hear(beat, now);
        } else if (event instanceof Event.Listed work) {
            list(work);
        } else if (event instanceof Event.Left left) {
            workers.computeIfPresent(left.worker(), (id, worker) -> worker.left());
            release(left.worker(), Set.of());
        }
    }

    private void endLeases(Stamp now) {
        if (now.at() >= nextEnd) {
            workers.values().stream()
                    .filter(worker -> now.at() >= worker.endsAt())
                    .map(Worker::id)
                    .toList()
                    .forEach(id -> {
                        workers.remove(id);
                        release(id, Set.of());
                    });
            nextEnd = workers.values().stream().mapToLong(Worker::endsAt).min().orElse(Long.MAX_VALUE);
        }
    }

    private void release(String worker, Set<String> except) {
        for (Item item : items.heldBy(worker)) {
            if (!except.contains(item.name())) {
                items.put(item.releasedBy(worker));
            }
        }
    }

    private void list(Event.Listed work) {
        Set<String> names = Set.copyOf(work.items());
        List<Item> changed = Stream.concat(
                        items.all().stream()
                                .filter(item -> item.listed() != names.contains(item.name())
                                        && !(item.listed() && work.restores()))
                                .map(item -> item.listed(!item.listed())),
                        names.stream().filter(name -> items.get(name) == null).map(name -> Item.named(name, true)))
                .toList();
        changed.forEach(items::put);
        GroupOptions next = requireNonNullElse(work.options(), requireNonNullElse(options, GroupOptions.NONE));
        if (!changed.isEmpty() || !next.equals(options)) {
            schedule = schedule.changed();
        }
        options = next;
    }

    private void follow(Event.Planned plan, Stamp now) {
        if (plan.follows() != schedule.plan()) {
            return;
        }
        schedule = schedule.planned(plan, now);
        problem = plan.problem();
        for (Event.Retarget move : plan.moves()) {
            Item item = items.get(move.item());
            if (item != null && Objects.equals(item.target(), move.from())) {
                items.put(item.boundFor(move.to()));
            }
        }
    }

    private void hear(Event.Heard beat, Stamp now) {
        String id = beat.worker();
        Worker last = workers.get(id);
        if (last != null && beat.sequence() <= last.sequence()) {
            return;
        }
        schedule = schedule.heard(now);
        release(id, beat.holds().keySet());
        if (last == null || !last.isHeard(now)) {
            schedule = schedule.joined(now);
            Stream.of(beat.had(), beat.holds())
                    .forEach(loads -> loads.forEach((name, load) -> giveBack(name, load, id, now)));
        } else if (!beat.profile().equals(last.profile())) {
            schedule = schedule.changed();
        }
        if (now.isRecovering()) {
            beat.holds().keySet().forEach(name -> believe(name, id, now));
        }
        long elapsed = last == null ? now.interval() : Math.max(1, Math.min(now.interval(), now.at() - last.heardAt()));
        for (Item held : items.heldBy(id)) {
            Item item = held.confirmedBy(id);
            Double load = beat.holds().get(item.name());
            Item weighed = load == null
                    ? item
                    : item.weighing(
                            requireNonNullElse(item.load(), Load.of(load)).with(load, elapsed, now));
            items.put(Handovers.isTimeToStop(weighed, id, workers, now) ? weighed.revoked(now.at()) : weighed);
        }
        if (!now.isRecovering() && !beat.profile().draining()) {
            grant(id, requireNonNullElse(beat.profile().maxPartitions(), Integer.MAX_VALUE), now);
        }
        long dueAt = now.at() + Handovers.nextHeartbeat(this, beat, now);
        long joined = last == null ? position : last.joined();
        workers.put(
                id,
                new Worker(
                        id, beat.profile(), beat.sequence(), joined, position, now.at(), dueAt, now.leaseEnd(), false));
        nextEnd = Math.min(nextEnd, now.leaseEnd());
    }

    /** Whatever a worker names is work, while there is no list or that may be out of date. */
    private Item itemNamed(String name, Stamp now) {
        return requireNonNullElseGet(items.get(name), () -> Item.named(name, options == null || now.isRecovering()));
    }

    private void giveBack(String name, @Nullable Double load, String worker, Stamp now) {
        Item item = itemNamed(name, now);
        if (!item.isHeldByOtherThan(worker)) {
            items.put((load == null || item.load() != null ? item : item.weighing(Load.of(load))).boundFor(worker));
        }
    }

    /** The token is renewed even where the claim is known, since a later one may have been lost. */
    private void believe(String name, String worker, Stamp now) {
        Item item = itemNamed(name, now);
        if (!item.holders().contains(worker)) {
            items.put(item.boundFor(worker).grantedTo(worker, now.at()));
        } else if (item.runsOn(worker)) {
            items.put(item.grantedTo(worker, now.at()));
        }
    }

    private void grant(String worker, int most, Stamp now) {
        int room = most - items.heldBy(worker).size();
        for (Item item : items.boundFor(worker)) {
            if (!item.runsOn(worker)
                    && !item.isHeldByOtherThan(worker)
                    && (!item.holders().isEmpty() || room-- > 0)) {
                handovers += item.changesHandsFor(worker) ? 1 : 0;
                items.put(item.grantedTo(worker, now.at()));
            }
        }
    }

    /** The answer to the heartbeat with this stamp. There is none if that was not the worker's latest. */
    Optional<Orders> orders(String id, Stamp stamp) {
        Worker worker = workers.get(id);
        if (worker == null || worker.position() != stamp.position()) {
            return Optional.empty();
        }
        Map<String, Long> run = new LinkedHashMap<>();
        for (Item item : items.heldBy(id)) {
            if (item.runsOn(id)) {
                run.put(item.name(), requireNonNull(item.grant()).token());
            }
        }
        Optional<Wait> wait = Wait.of(this, worker, run.keySet(), stamp);
        return Optional.of(new Orders(
                run,
                stamp.lease(),
                worker.dueAt() - stamp.at(),
                options != null,
                wait.map(why -> why.text).orElse(null)));
    }
}
