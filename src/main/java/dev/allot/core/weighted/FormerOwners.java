package dev.allot.core.weighted;

import static dev.allot.core.group.Group.NOBODY;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Gives a member that has come back the items that it once had, in place of others that it was about to get. It may
 * still have their state. No change adds a move or a cross-rack read, or takes a member past its limits.
 */
final class FormerOwners {
    /** How many items on either side of a weight are tried. */
    private static final int NEIGHBOURS = 8;

    private record Route(int from, int to) {}

    private final Layout layout;
    private final Items items;
    private final Tolerances limits;

    /** By member: the items that it is about to get and never had, lightest first. */
    private final Map<Integer, NavigableSet<Integer>> incoming = new HashMap<>();

    /** The same items, by their owner too. */
    private final Map<Route, NavigableSet<Integer>> incomingFrom = new HashMap<>();

    private FormerOwners(Layout layout, Tolerances limits) {
        this.layout = layout;
        this.limits = limits;
        items = layout.items;
        IntStream.range(0, items.count).forEach(item -> list(item, true));
    }

    static void prefer(Layout layout, Tolerances limits) {
        FormerOwners search = new FormerOwners(layout, limits);
        Effort effort = new Effort(layout.items, 200_000 + layout.items.count);
        // One exchange may make room for another.
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int item = layout.items.count - 1; item >= 0 && effort.remains(); item--) {
                changed |= search.giveBack(item, effort);
            }
        }
    }

    private boolean giveBack(int item, Effort effort) {
        int former = formerOwner(item);
        int holder = layout.memberOf(item);
        if (former == NOBODY || former == holder || !items.mayTake(former, item)) {
            return false;
        }
        if (layout.isLoose(item) && tryMoves(item, former, Items.NONE, NOBODY)) {
            return true;
        }
        for (NavigableSet<Integer> others :
                List.of(among(incomingFrom, new Route(holder, former)), among(incoming, former))) {
            for (int other : near(item, others)) {
                effort.spend(1);
                // An item that was going to stay costs a move, which the other must save by staying.
                if (tryMoves(item, former, other, layout.isLoose(item) ? holder : items.owner[other])) {
                    return true;
                }
            }
        }
        return false;
    }

    private static List<Integer> near(int item, NavigableSet<Integer> others) {
        return Stream.of(
                        others.tailSet(item, false), others.headSet(item, false).descendingSet())
                .flatMap(side -> Stream.iterate(side.isEmpty() ? null : side.first(), Objects::nonNull, side::higher)
                        .limit(NEIGHBOURS))
                .sorted(Comparator.comparingInt(other -> Math.abs(other - item)))
                .toList();
    }

    /** Moves an item to a member, and one of that member's elsewhere unless it is {@link Items#NONE}. */
    private boolean tryMoves(int item, int to, int other, int otherTo) {
        int from = layout.memberOf(item);
        boolean alone = other == Items.NONE;
        boolean fits = alone
                ? layout.hasRoom(to)
                : otherTo != NOBODY && items.mayTake(otherTo, other) && (otherTo == from || layout.hasRoom(otherTo));
        if (!fits || extraRemote(item, to) + (alone ? 0 : extraRemote(other, otherTo)) > 0) {
            return false;
        }
        List<Before> members = IntStream.of(from, to, alone ? to : otherTo)
                .mapToObj(member -> new Before(member, layout.weight(member), limits.isOver(layout, member)))
                .toList();
        move(item, to);
        move(other, otherTo);
        boolean good = members.stream().allMatch(this::isNoWorse);
        if (!good) {
            move(other, to);
            move(item, from);
        }
        return good;
    }

    private record Before(int member, long weight, boolean over) {}

    private boolean isNoWorse(Before before) {
        long weight = layout.weight(before.member);
        return (!limits.isOver(layout, before.member) || (before.over && weight <= before.weight))
                && weight >= Math.min(before.weight, limits.floor(before.member));
    }

    private int extraRemote(int item, int to) {
        return Boolean.compare(items.isRemote(item, to), items.isRemote(item, layout.memberOf(item)));
    }

    private void move(int item, int to) {
        if (item != Items.NONE) {
            list(item, false);
            layout.move(item, to);
            list(item, true);
        }
    }

    private void list(int item, boolean present) {
        int holder = layout.memberOf(item);
        if (layout.isLoose(item) && formerOwner(item) != holder) {
            for (NavigableSet<Integer> set : List.of(
                    incoming.computeIfAbsent(holder, key -> new TreeSet<>()),
                    incomingFrom.computeIfAbsent(new Route(items.owner[item], holder), key -> new TreeSet<>()))) {
                if (present) {
                    set.add(item);
                } else {
                    set.remove(item);
                }
            }
        }
    }

    private static <K> NavigableSet<Integer> among(Map<K, NavigableSet<Integer>> sets, K key) {
        return sets.getOrDefault(key, Collections.emptyNavigableSet());
    }

    private int formerOwner(int item) {
        return items.group.ownership().formerOwner(items.partition[item]);
    }
}
