package dev.allot.core.exact;

import dev.allot.core.IntList;
import java.util.function.IntSupplier;

/**
 * One node that demands the floors of a topic for several members of a class. It saves a node and several arcs for each
 * member. Whatever it gets beyond the floors flows on to the member class.
 */
final class SharedFloorNode {
    final int node;

    /** Lists each member once for every partition that it lacks of its floor. */
    private final IntList owed = new IntList();

    private final IntList ownedParts = new IntList();
    private int lastPartitionClass = -1;
    private int lastArc;

    SharedFloorNode(int node) {
        this.node = node;
    }

    void owe(int member, int partitions) {
        for (int i = 0; i < partitions; i++) {
            owed.add(member);
        }
    }

    /** Returns the arc that the owned parts of one partition class share. They must be offered one after another. */
    int offer(int ownedPart, int partitionClass, IntSupplier newArc) {
        if (partitionClass != lastPartitionClass) {
            lastPartitionClass = partitionClass;
            lastArc = newArc.getAsInt();
        }
        ownedParts.add(ownedPart);
        return lastArc;
    }

    void oweWhatIsNotKept(PartitionClasses partitionClasses, int[] keptOfOwnedPart) {
        for (int i = 0; i < ownedParts.size(); i++) {
            int ownedPart = ownedParts.get(i);
            owe(
                    partitionClasses.owner(ownedPart),
                    partitionClasses.ownedPartSize(ownedPart) - keptOfOwnedPart[ownedPart]);
        }
    }

    boolean owes() {
        return !owed.isEmpty();
    }

    int nextMember() {
        return owed.removeLast();
    }
}
