package dev.allot.core.report;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Ownership;
import dev.allot.core.strategy.Protocol;
import org.jspecify.annotations.Nullable;

/**
 * What happens to the assigned partitions on the way from the previous state.
 *
 * @param kept Partitions that stay with their owner.
 * @param moved Partitions taken from an owner that is still in the group.
 * @param inherited Partitions whose owner has left.
 * @param fresh Partitions that had no owner.
 * @param paused Partitions whose reader must stop: kept and moved ones under an eager strategy, moved ones under a
 *     cooperative one.
 * @param pending Under `maxMoves`: how many more partitions would move if this answer were fed back without that cap.
 *     It is 0 if no further step fits within the cap, and the warning `max-moves-too-low` then says what is left.
 */
public record Migration(
        int kept,
        int moved,
        int inherited,
        int fresh,
        int paused,
        @Nullable Integer pending) {
    public static int moved(Group group, Assignment assignment) {
        return of(group, assignment, Protocol.COOPERATIVE, null).moved;
    }

    public static Migration of(Group group, Assignment assignment, Protocol protocol, @Nullable Integer pending) {
        int kept = 0;
        int moved = 0;
        int inherited = 0;
        int fresh = 0;
        for (int partition = 0, end = group.topics().partitionCount(); partition < end; partition++) {
            int member = assignment.memberOf(partition);
            int owner = group.ownership().owner(partition);
            if (member == NOBODY) {
                continue;
            }
            if (owner == member) {
                kept++;
            } else if (owner == Ownership.DEPARTED) {
                inherited++;
            } else if (owner == NOBODY) {
                fresh++;
            } else {
                moved++;
            }
        }
        return new Migration(kept, moved, inherited, fresh, protocol == Protocol.EAGER ? kept + moved : moved, pending);
    }
}
