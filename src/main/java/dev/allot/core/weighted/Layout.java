package dev.allot.core.weighted;

import dev.allot.core.Buckets;
import dev.allot.core.Cancellation;
import dev.allot.core.group.Assignment;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.IntPredicate;

/** Who has each item, with the members kept in order of load. */
final class Layout {
    final Items items;

    private final int[] memberOf;
    private final long[] weightOf;
    private final double[] squaresOf;
    private final List<NavigableSet<Integer>> held = new ArrayList<>();
    private final NavigableSet<Integer> byLoad =
            new TreeSet<>((a, b) -> load(a) != load(b) ? Double.compare(load(a), load(b)) : a - b);
    private final List<NavigableSet<Integer>> componentsByLoad = new ArrayList<>();
    private final int[] looseCounts;
    private int moved;

    Layout(Items items, int[] memberOfItem) {
        this.items = items;
        memberOf = memberOfItem.clone();
        weightOf = new long[items.memberCount()];
        squaresOf = new double[weightOf.length];
        looseCounts = new int[weightOf.length];
        while (componentsByLoad.size() < items.cohorts.count()) {
            componentsByLoad.add(new TreeSet<>(byLoad.comparator()));
        }
        for (int[] ofMember : Buckets.byKey(weightOf.length, memberOf)) {
            Cancellation.check();
            int member = held.size();
            held.add(new TreeSet<>());
            for (int item : ofMember) {
                held.get(member).add(item);
                weightOf[member] += items.weight[item];
                squaresOf[member] += square(item);
                moved += items.isMoved(item, member) ? 1 : 0;
                looseCounts[member] += isLoose(item) ? 1 : 0;
            }
            enlist(member);
        }
    }

    void move(int item, int to) {
        int from = memberOf[item];
        if (from == to) {
            return;
        }
        delist(from);
        delist(to);
        held.get(from).remove(item);
        held.get(to).add(item);
        weightOf[from] -= items.weight[item];
        weightOf[to] += items.weight[item];
        squaresOf[from] -= square(item);
        squaresOf[to] += square(item);
        looseCounts[from] -= isLoose(item) ? 1 : 0;
        memberOf[item] = to;
        looseCounts[to] += isLoose(item) ? 1 : 0;
        moved += (items.isMoved(item, to) ? 1 : 0) - (items.isMoved(item, from) ? 1 : 0);
        enlist(from);
        enlist(to);
    }

    double square(int item) {
        return (double) items.weight[item] * items.weight[item];
    }

    /** The sum of its items' squared weights, which says how much its load varies when they drift. */
    double squares(int member) {
        return squaresOf[member];
    }

    private void enlist(int member) {
        byLoad.add(member);
        componentsByLoad.get(items.component[member]).add(member);
    }

    private void delist(int member) {
        byLoad.remove(member);
        componentsByLoad.get(items.component[member]).remove(member);
    }

    void moveAll(int[] memberOfItem) {
        for (int item = 0; item < memberOf.length; item++) {
            move(item, memberOfItem[item]);
        }
    }

    void writeTo(Assignment assignment) {
        for (int item = 0; item < items.count; item++) {
            assignment.assign(items.partition[item], memberOf[item]);
        }
    }

    int memberOf(int item) {
        return memberOf[item];
    }

    int[] snapshot() {
        return memberOf.clone();
    }

    long weight(int member) {
        return weightOf[member];
    }

    double load(int member) {
        return loadWith(member, 0);
    }

    double loadWith(int member, long moreWeight) {
        return (weightOf[member] + moreWeight) / items.capacity[member];
    }

    /** Ascending. */
    double[] loads() {
        return byLoad.stream().mapToDouble(this::load).toArray();
    }

    double peak() {
        return load(byLoad.last());
    }

    /** Lightest first. Do not change it. */
    NavigableSet<Integer> held(int member) {
        return held.get(member);
    }

    boolean hasRoom(int member) {
        return !items.haveCaps || held.get(member).size() < items.cap[member];
    }

    /** The member's first suitable item at or above a boundary, or its last below it, or {@link Items#NONE}. */
    int nearest(int member, int boundary, boolean upwards, IntPredicate suits) {
        NavigableSet<Integer> own = held.get(member);
        for (Integer item = upwards ? own.ceiling(boundary) : own.lower(boundary);
                item != null;
                item = upwards ? own.higher(item) : own.lower(item)) {
            if (suits.test(item)) {
                return item;
            }
        }
        return Items.NONE;
    }

    /** Its heaviest item, or {@link Items#NONE}. */
    int heaviest(int member) {
        return held.get(member).isEmpty() ? Items.NONE : held.get(member).last();
    }

    /** Lightest first. Do not change it. */
    NavigableSet<Integer> members() {
        return byLoad;
    }

    /** The members of this member's component, lightest first. Do not change the set. */
    NavigableSet<Integer> component(int member) {
        return componentsByLoad.get(items.component[member]);
    }

    /** The members of its component that are lighter than this one, lightest first. */
    Iterable<Integer> lighterThan(int member) {
        return component(member).headSet(member, false);
    }

    /** How many items are away from an owner that could have kept them. */
    int moved() {
        return moved;
    }

    /** An item is <i>loose</i> if it is not with its owner, or has none. Moving it again adds no move. */
    boolean isLoose(int item) {
        return items.owner[item] != memberOf[item];
    }

    boolean holdsLoose(int member) {
        return looseCounts[member] > 0;
    }
}
