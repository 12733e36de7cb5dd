package dev.allot.core.report;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;

/**
 * How well members and replicas share racks.
 *
 * @param crossRack Partitions whose member has a rack, whose replica racks are all known, and none of which is the
 *     member's.
 */
public record Locality(int crossRack) {

    static Locality of(Group group, Assignment assignment) {
        int crossRack = 0;
        for (int partition = 0; partition < group.topics().partitionCount(); partition++) {
            int member = assignment.memberOf(partition);
            if (member != NOBODY && group.racks().isCrossRack(partition, member)) {
                crossRack++;
            }
        }
        return new Locality(crossRack);
    }
}
