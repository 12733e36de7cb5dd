package dev.allot.assign.fleet;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A fleet as it is now.
 *
 * @param summary Its figures.
 * @param workers Those with a lease, in the order of their ids.
 * @param handovers The items that are on their way to another worker.
 * @param unowned The items that no worker holds, or that their worker fails to start.
 */
record FleetView(FleetSummary summary, List<FleetWorker> workers, List<Handover> handovers, List<String> unowned) {
    /**
     * A fleet in figures.
     *
     * @param fleet Its name. History has its assignments under `fleet:` and this name.
     * @param workers How many have a lease.
     * @param items How many there are.
     * @param unowned How many of them no worker holds.
     * @param handedOver How often an item has gone to another worker, since Allot has known the fleet.
     * @param peakLoad The highest of the workers' loads. Absent until loads are reported.
     * @param meanLoad The mean of the workers' loads.
     * @param workKnown False while Allot has no list of the items.
     * @param grantsInMs Present after a start of Allot or a change of Redis's primary: how long it still grants nothing.
     * @param problem Why no assignment could be made.
     */
    record FleetSummary(
            String fleet,
            int workers,
            int items,
            int unowned,
            long handedOver,
            @Nullable Double peakLoad,
            @Nullable Double meanLoad,
            boolean workKnown,
            @Nullable Long grantsInMs,
            @Nullable String problem) {}

    /**
     * A worker with a lease.
     *
     * @param id As in its heartbeats.
     * @param state `active`, `draining`, or `silent` if it has missed several heartbeats.
     * @param address As it gave it.
     * @param host As it gave it.
     * @param load The sum of its items' loads, divided by its capacity. Absent if it holds items and none has a load.
     * @param heardMsAgo The age of its last heartbeat.
     * @param holds Its items with their smoothed loads, or null where none has been reported.
     */
    record FleetWorker(
            String id,
            String state,
            @Nullable String address,
            @Nullable String host,
            @Nullable Double load,
            long heardMsAgo,

            @JsonInclude(content = JsonInclude.Include.ALWAYS)
            Map<String, @Nullable Double> holds) {}

    /**
     * A planned move.
     *
     * @param item What moves.
     * @param from The worker that still holds it.
     * @param to The worker that will get it.
     */
    record Handover(String item, String from, String to) {}

    static FleetView of(String name, Fleet.State fleet, Stamp now) {
        Map<String, Map<String, @Nullable Double>> holds = new HashMap<>();
        List<Worker> leased = fleet.workers().stream()
                .filter(worker -> worker.hasLease(now))
                .sorted(Comparator.comparing(Worker::id))
                .toList();
        leased.forEach(worker -> holds.put(worker.id(), new TreeMap<>()));
        List<Handover> handovers = new ArrayList<>();
        List<String> unowned = new ArrayList<>();
        for (Item item : fleet.items()) {
            List<String> holders = item.holders().stream()
                    .filter(id -> holds.containsKey(id) && !item.failsToStart())
                    .toList();
            holders.forEach(id -> requireNonNull(holds.get(id))
                    .put(item.name(), item.load() == null ? null : item.load().mean()));
            if (holders.isEmpty() && item.listed()) {
                unowned.add(item.name());
            } else if (!holders.isEmpty() && item.target() != null && !holders.contains(item.target())) {
                handovers.add(new Handover(item.name(), holders.get(0), item.target()));
            }
        }
        handovers.sort(Comparator.comparing(Handover::item));
        Collections.sort(unowned);
        List<FleetWorker> workers = leased.stream()
                .map(worker -> view(worker, requireNonNull(holds.get(worker.id())), now))
                .toList();
        DoubleSummaryStatistics loads = workers.stream()
                .map(FleetWorker::load)
                .filter(Objects::nonNull)
                .mapToDouble(load -> load)
                .summaryStatistics();
        boolean hasLoads = loads.getCount() > 0 && fleet.items().stream().anyMatch(item -> item.load() != null);
        FleetSummary summary = new FleetSummary(
                name,
                workers.size(),
                (int) fleet.items().stream().filter(Item::listed).count(),
                unowned.size(),
                fleet.handovers(),
                hasLoads ? loads.getMax() : null,
                hasLoads ? loads.getAverage() : null,
                fleet.options() != null,
                now.isRecovering() ? now.grantsFrom() - now.at() : null,
                fleet.problem());
        return new FleetView(summary, workers, handovers, unowned);
    }

    private static FleetWorker view(Worker worker, Map<String, @Nullable Double> holds, Stamp now) {
        Worker.Profile profile = worker.profile();
        DoubleSummaryStatistics loads = holds.values().stream()
                .filter(Objects::nonNull)
                .mapToDouble(load -> load)
                .summaryStatistics();
        return new FleetWorker(
                worker.id(),
                !worker.isHeard(now) ? "silent" : profile.draining() ? "draining" : "active",
                profile.address(),
                profile.host(),
                loads.getCount() == 0 && !holds.isEmpty()
                        ? null
                        : loads.getSum() / requireNonNullElse(profile.capacity(), 1.0),
                Math.max(0, now.at() - worker.heardAt()),
                holds);
    }
}
