package dev.allot.core.exact;

import dev.allot.core.IntList;
import java.util.function.IntSupplier;

/**
 * One node for the floors that several members of a member class must have of a topic. It saves a node and several arcs for each
 * of them. What it gets beyond the floors goes on to the member class.
 */
final class SharedFloorNode {
    final int node;

    /** A member for each partition that it lacks of its floor. */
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

    /** A partition class's owned parts must come together. They share the arc that is returned. */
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
