package dev.allot.assign.assignments;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.group.Group;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Finds today's member for an id from a group's past. A static member gets a new member id each time that it restarts
 * (KIP-345), so it is followed by its instance id. Any other goes by its id.
 */
final class Successors {
    private final Group group;

    /** For the static members of the past that are in the group. */
    private final Map<String, Integer> byFormerId = new HashMap<>();

    /** The members that were found by instance id, and so are nobody else's successor. */
    private final BitSet followed = new BitSet();

    /** The instance ids are those of the past, by the member id that they had then. */
    Successors(Group group, Map<String, String> instanceIds) {
        this.group = group;
        if (instanceIds.isEmpty()) {
            return;
        }
        Map<String, Integer> byInstanceId = new HashMap<>();
        for (int member = 0; member < group.memberCount(); member++) {
            String instanceId = group.members().get(member).instanceId();
            if (instanceId != null) {
                byInstanceId.put(instanceId, member);
            }
        }
        instanceIds.forEach((id, instanceId) -> {
            Integer member = byInstanceId.get(instanceId);
            if (member != null) {
                byFormerId.put(id, member);
                followed.set(member);
            }
        });
    }

    /** A member index, or {@link Group#NOBODY}. */
    int of(String formerId) {
        Integer member = byFormerId.get(formerId);
        if (member != null) {
            return member;
        }
        int namesake = group.indexOf(formerId);
        return namesake != NOBODY && followed.get(namesake) ? NOBODY : namesake;
    }
}
