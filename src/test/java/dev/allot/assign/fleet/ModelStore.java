package dev.allot.assign.fleet;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** A store on the model's clock, which can restart and lose writes. */
final class ModelStore implements FleetStore {
    static final long LEASE = 15_000;

    private final LongSupplier clock;
    private Fleet fleet = new Fleet(Fleet.State.EMPTY);
    private Fleet.State replicated = Fleet.State.EMPTY;
    long grantsFrom;

    ModelStore(LongSupplier clock) {
        this.clock = clock;
    }

    /** The follower catches up, through the format in which Redis keeps a snapshot. */
    void replicate() {
        replicated = RedisFleets.JSON.readValue(RedisFleets.JSON.writeValueAsString(fleet.state()), Fleet.State.class);
    }

    void restart() {
        replicated = Fleet.State.EMPTY;
        failOver();
    }

    /** It waits as long as in memory, which is less than with Redis. */
    void failOver() {
        loseWrites();
        grantsFrom = clock.getAsLong() + Stamp.withMargin(LEASE);
    }

    void loseWrites() {
        fleet = new Fleet(replicated);
    }

    Stamp now() {
        return new Stamp(fleet.position, clock.getAsLong(), grantsFrom, LEASE);
    }

    @Override
    public <T> T record(String name, Event event, Look<T> look) {
        Stamp stamp = new Stamp(fleet.position + 1, clock.getAsLong(), grantsFrom, LEASE);
        fleet.apply(event, stamp);
        return look.at(fleet, stamp);
    }

    @Override
    public <T> Optional<T> read(String name, Look<T> look) {
        return Optional.of(look.at(fleet, now()));
    }

    @Override
    public <T> SortedMap<String, T> readAll(Look<T> look) {
        return new TreeMap<>(Map.of(World.FLEET, look.at(fleet, now())));
    }

    @Override
    public <T> Optional<T> glance(String name, Function<Fleet, T> look) {
        return Optional.of(look.apply(fleet));
    }

    @Override
    public Set<String> names() {
        return Set.of(World.FLEET);
    }

    @Override
    public boolean delete(String name, long position) {
        return false;
    }
}
