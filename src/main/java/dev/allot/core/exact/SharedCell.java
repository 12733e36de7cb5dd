package dev.allot.core.exact;

import dev.allot.core.IntList;
import java.util.function.IntSupplier;

/**
 * One node for the floors that several members of a hub must have of a topic. It saves a node and several arcs for each
 * of them. What it gets beyond the floors goes on to the hub.
 */
final class SharedCell {
    final int node;

    /** A member for each partition that it lacks of its floor. */
    private final IntList owed = new IntList();

    private final IntList stakes = new IntList();
    private int lastLot = -1;
    private int lastArc;

    SharedCell(int node) {
        this.node = node;
    }

    void owe(int member, int partitions) {
        for (int i = 0; i < partitions; i++) {
            owed.add(member);
        }
    }

    /** A lot's stakes must come together. They share the arc that is returned. */
    int offer(int stake, int lot, IntSupplier newArc) {
        if (lot != lastLot) {
            lastLot = lot;
            lastArc = newArc.getAsInt();
        }
        stakes.add(stake);
        return lastArc;
    }

    void oweWhatIsNotKept(Lots lots, int[] keptOfStake) {
        for (int i = 0; i < stakes.size(); i++) {
            int stake = stakes.get(i);
            owe(lots.owner(stake), lots.stakeSize(stake) - keptOfStake[stake]);
        }
    }

    boolean owes() {
        return !owed.isEmpty();
    }

    int nextMember() {
        return owed.removeLast();
    }
}
