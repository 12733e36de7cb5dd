package dev.allot.assign.fleet;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** For one replica. It cannot know what an earlier process granted, so it begins by waiting out a lease. */
final class MemoryFleets implements FleetStore {
    private final Map<String, Fleet> fleets = new ConcurrentHashMap<>();
    private final LongSupplier clock;
    private final long lease;
    private final long grantsFrom;

    MemoryFleets(Duration lease, LongSupplier clock) {
        this.clock = clock;
        this.lease = lease.toMillis();
        grantsFrom = clock.getAsLong() + Stamp.withMargin(this.lease);
    }

    /** The time of day, except that setting the machine's clock does not end a lease. */
    static LongSupplier steadyClock() {
        long millis = System.currentTimeMillis();
        long nanos = System.nanoTime();
        return () -> millis + (System.nanoTime() - nanos) / 1_000_000;
    }

    private Stamp stamp(long position) {
        return new Stamp(position, clock.getAsLong(), grantsFrom, lease);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // It asks whether this very fleet has been deleted meanwhile.
    public <T> T record(String name, Event event, Look<T> look) {
        while (true) {
            Fleet fleet = fleets.computeIfAbsent(name, first -> new Fleet(Fleet.State.EMPTY));
            synchronized (fleet) {
                if (fleets.get(name) == fleet) {
                    Stamp stamp = stamp(fleet.position + 1);
                    fleet.apply(event, stamp);
                    return look.at(fleet, stamp);
                }
            }
        }
    }

    @Override
    public <T> Optional<T> read(String name, Look<T> look) {
        return glance(name, fleet -> look.at(fleet, stamp(fleet.position)));
    }

    @Override
    public <T> SortedMap<String, T> readAll(Look<T> look) {
        SortedMap<String, T> all = new TreeMap<>();
        names().forEach(name -> read(name, look).ifPresent(seen -> all.put(name, seen)));
        return all;
    }

    @Override
    public <T> Optional<T> glance(String name, Function<Fleet, T> look) {
        return Optional.ofNullable(fleets.get(name)).map(fleet -> {
            synchronized (fleet) {
                return look.apply(fleet);
            }
        });
    }

    @Override
    public Set<String> names() {
        return fleets.keySet();
    }

    @Override
    public boolean delete(String name, long position) {
        return glance(name, fleet -> fleet.position == position && fleets.remove(name, fleet))
                .orElse(true);
    }
}
