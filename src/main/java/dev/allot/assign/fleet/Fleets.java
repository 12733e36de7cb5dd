package dev.allot.assign.fleet;

import static java.util.Objects.requireNonNull;

import dev.allot.api.contract.Names;
import dev.allot.api.limits.Limits;
import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** The use cases of fleets. Each checks its limits first, so that a refused call changes nothing. */
@Service
public class Fleets {
    private static final int LONGEST_NAME = Names.LONGEST - Draft.HISTORY_PREFIX.length();

    /**
     * Who runs an item.
     *
     * @param item The item.
     * @param worker Its owner. This and the other fields are absent while it has none.
     * @param address As the owner gave it.
     * @param token The owner's fencing token.
     */
    record ItemOwner(
            String item,
            @Nullable String worker,
            @Nullable String address,
            @Nullable Long token) {}

    private record Copy(Fleet.State state, Stamp now) {
        static Copy of(Fleet fleet, Stamp now) {
            return new Copy(fleet.state(), now);
        }
    }

    private final FleetStore store;
    private final FleetSettings settings;
    private final Limits limits;

    Fleets(FleetStore store, FleetSettings settings, Limits limits) {
        this.store = store;
        this.settings = settings;
        this.limits = limits;
    }

    void list(String name, Work work) {
        boolean restores = Objects.equals(work.restore(), true);
        Function<Fleet, Integer> growth = fleet -> restores
                ? (int) work.work().stream()
                        .filter(item -> fleet.items.get(item) == null)
                        .count()
                : work.work().size() - fleet.items.size();
        checkRoom(name, store.glance(name, growth).orElse(work.work().size()));
        store.record(name, new Event.Listed(work.work(), work.options(), restores), (fleet, stamp) -> stamp);
    }

    Orders hear(String name, String worker, Heartbeat heartbeat) {
        checkName("worker's id", worker, Names.LONGEST);
        Event.Heard beat = Event.Heard.from(worker, heartbeat);
        checkRoom(
                name,
                store.glance(name, fleet -> growth(fleet, beat))
                        .orElse(1 + beat.holds().size() + beat.had().size()));
        return store.record(name, beat, (fleet, stamp) -> fleet.orders(worker, stamp))
                .orElseThrow(
                        () -> Reason.CONFLICT.refusal(
                                "This worker has already sent that sequence or a higher one. Count up, and give each process an id of its own."));
    }

    private int growth(Fleet fleet, Event.Heard beat) {
        boolean joins = !fleet.workers.containsKey(beat.worker());
        if (joins && fleet.workers.size() >= limits.members()) {
            throw Refusal.pastLimit(
                    "allot.limits.members", "A fleet may have at most %d workers".formatted(limits.members()));
        }
        Stream<String> named =
                Stream.concat(beat.holds().keySet().stream(), joins ? beat.had().keySet().stream() : Stream.empty());
        return (joins ? 1 : 0)
                + (int) named.filter(item -> fleet.items.get(item) == null).count();
    }

    private void checkRoom(String name, int growth) {
        Set<String> names = store.names();
        if (!names.contains(name)) {
            checkName("fleet's name", name, LONGEST_NAME);
            if (names.size() >= settings.maxFleets()) {
                throw Refusal.pastLimit(
                        "allot.fleets.max-fleets",
                        "There may be at most %d fleets. Delete those that are gone".formatted(settings.maxFleets()));
            }
        }
        if (growth > 0 && growth + names.stream().mapToLong(this::size).sum() > settings.maxSize()) {
            throw Refusal.pastLimit(
                    "allot.fleets.max-size",
                    "All fleets together may have at most %d workers and items".formatted(settings.maxSize()));
        }
    }

    private int size(String name) {
        return store.glance(name, fleet -> fleet.workers.size() + fleet.items.size())
                .orElse(0);
    }

    private static void checkName(String what, String name, int longest) {
        if (Names.fault(name).isPresent() || name.codePointCount(0, name.length()) > longest) {
            throw Refusal.invalid(
                    "", "A %s must have 1 to %d characters, and no control character.".formatted(what, longest));
        }
    }

    void leave(String name, String worker) {
        if (store.read(name, (fleet, now) -> fleet.workers.containsKey(worker)).orElse(false)) {
            store.record(name, new Event.Left(worker), (fleet, stamp) -> stamp);
        }
    }

    void delete(String name) {
        store.read(name, Copy::of).ifPresent(fleet -> {
            if (fleet.state.workers().stream().anyMatch(worker -> worker.hasLease(fleet.now))
                    || !store.delete(name, fleet.state.position())) {
                throw Reason.CONFLICT.refusal("A worker's lease still runs. Stop the workers first.");
            }
        });
    }

    List<FleetView.FleetSummary> summaries() {
        return store.readAll(Copy::of).entrySet().stream()
                .map(fleet -> FleetView.of(fleet.getKey(), fleet.getValue().state, fleet.getValue().now)
                        .summary())
                .toList();
    }

    FleetView view(String name) {
        Copy fleet = store.read(name, Copy::of).orElseThrow(Fleets::noSuchFleet);
        return FleetView.of(name, fleet.state, fleet.now);
    }

    ItemOwner owner(String name, String item) {
        return store.read(name, (fleet, now) -> {
                    Item found = fleet.items.get(item);
                    if (found == null) {
                        throw Refusal.missing("item", "The fleet has no such item.");
                    }
                    Worker owner = found.owner() == null ? null : fleet.workers.get(found.owner());
                    return owner == null || !owner.hasLease(now)
                            ? new ItemOwner(item, null, null, null)
                            : new ItemOwner(
                                    item,
                                    owner.id(),
                                    owner.profile().address(),
                                    requireNonNull(found.grant()).token());
                })
                .orElseThrow(Fleets::noSuchFleet);
    }

    /** By worker: the items that it holds. It is empty if there is no such fleet, or that cannot be read. */
    public SortedMap<String, List<String>> holdings(String name) {
        SortedMap<String, List<String>> holdings = new TreeMap<>();
        try {
            if (store.names().contains(name)) {
                view(name)
                        .workers()
                        .forEach(worker -> holdings.put(
                                worker.id(), List.copyOf(worker.holds().keySet())));
            }
        } catch (Refusal unreachable) {
            // Its workers cannot reach it either, and will stop.
        }
        return holdings;
    }

    private static Refusal noSuchFleet() {
        return Refusal.missing("fleet", "There is no such fleet. GET /fleets lists those that there are.");
    }
}
