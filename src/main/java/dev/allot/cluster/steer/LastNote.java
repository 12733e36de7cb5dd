package dev.allot.cluster.steer;

import dev.allot.cluster.kafka.Snapshot;
import dev.allot.traffic.load.SteeringNote;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * The last note that a group's coordinator got. A broker keeps notes only in memory, by member id. So after a change of
 * coordinator, or of all members, the next rebalance would undo the steps.
 *
 * @param rack the note, as it was sent
 * @param learntAt when its costs and speeds were worked out
 * @param members the group's, when it was sent
 */
record LastNote(String rack, long learntAt, int coordinator, List<String> members) {
    static LastNote of(SteeringNote note, Snapshot.Shape group) {
        return new LastNote(note.asRack(), note.madeAt(), group.coordinator(), group.memberIds());
    }

    boolean isLostTo(Snapshot.Shape group) {
        return group.coordinator() != coordinator || Collections.disjoint(Set.copyOf(members), group.memberIds());
    }

    LastNote sentTo(Snapshot.Shape group) {
        return new LastNote(rack, learntAt, group.coordinator(), group.memberIds());
    }

    /** The same costs and speeds for the group as it is now, without moves. */
    SteeringNote reminder(Snapshot.Shape group, long now) {
        SteeringNote last = SteeringNote.read(rack).orElseThrow().after(now - learntAt);
        return new SteeringNote(now, Arrays.stream(Proposal.keys(group)).sum(), List.of(), last.costs(), last.speeds());
    }
}
