package dev.allot.assign.fleet;

import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Function;

/** Puts each fleet's events in one order, stamps them, and applies them to this replica's copy of the fleet. */
interface FleetStore {
    /** Runs with the fleet locked, so it must be quick. */
    interface Look<T> {
        T at(Fleet fleet, Stamp stamp);
    }

    /** The look gets the event's stamp, and a fleet that has applied it and perhaps later ones. */
    <T> T record(String name, Event event, Look<T> look);

    <T> Optional<T> read(String name, Look<T> look);

    <T> SortedMap<String, T> readAll(Look<T> look);

    /** As this replica last saw it. It asks nobody. */
    <T> Optional<T> glance(String name, Function<Fleet, T> look);

    /** The fleets that this replica has seen. */
    Set<String> names();

    /** Returns false, and changes nothing, if there has been an event after that position. */
    boolean delete(String name, long position);

    /** Frees the room of events that no replica needs any more. */
    default void compact() {}
}
