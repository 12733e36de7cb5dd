package dev.allot.core.report;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.IntList;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Holdings;
import dev.allot.core.group.Topics;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Plans the way from what is held to an assignment, so that no partition ever has two readers. */
public final class Handover {
    private final Group group;
    private final Assignment assignment;

    // By partition.
    private final boolean[] kept;
    private final boolean[] revoked;

    private final List<String> gone = new ArrayList<>();
    private final Holdings.Builder revoke = new Holdings.Builder();

    private Handover(Group group, Assignment assignment, Holdings held, ToIntFunction<String> memberOf) {
        this.group = group;
        this.assignment = assignment;
        kept = new boolean[group.topics().partitionCount()];
        revoked = new boolean[kept.length];
        int[] topicIndex = held.topicsIn(group.topics());
        for (int holder = 0; holder < held.holders().size(); holder++) {
            String id = held.holders().get(holder);
            int member = memberOf.applyAsInt(id);
            if (member != NOBODY) {
                keepOrRevoke(held, holder, member, topicIndex);
            }
            if (group.indexOf(id) == NOBODY) {
                gone.add(id);
            }
        }
        Collections.sort(gone);
    }

    /**
     * The plan from a state that the caller vouches for. An id that is not in the group stands for another process,
     * even if it is a static member's earlier id, and is fenced.
     */
    public static List<Round> fromKnownState(Group group, Assignment assignment, Holdings held) {
        Handover handover = new Handover(group, assignment, held, group::indexOf);
        List<Round> plan = new ArrayList<>(List.of(
                new Round(null, handover.fence(), handover.revoke.build().sorted(), handover.assigned(false)),
                new Round(null, null, Holdings.EMPTY, handover.assigned(true))));
        plan.removeIf(round -> round.fence() == null
                && round.revoke().size() == 0
                && round.assign().size() == 0);
        return plan;
    }

    /**
     * The plan from a state that is only expected, because the last plan may be half done.
     *
     * @param target the same assignment, by member id and topic name
     */
    public static List<Round> fromExpectedState(
            Group group, Assignment assignment, Holdings target, Holdings held, ToIntFunction<String> memberOf) {
        Handover handover = new Handover(group, assignment, held, memberOf);
        return List.of(
                new Round(true, handover.fence(), handover.revoke.build().sorted(), Holdings.EMPTY),
                new Round(null, null, Holdings.EMPTY, target));
    }

    /** Every claim by a member is revoked, except what an owner keeps. */
    private void keepOrRevoke(Holdings held, int holder, int member, int[] topicIndex) {
        int before = revoke.size();
        for (int entry = held.first(holder), end = held.end(holder); entry < end; entry++) {
            int partition = group.topics().partition(topicIndex[held.topic(entry)], held.number(entry));
            if (partition != Topics.UNKNOWN) {
                if (assignment.memberOf(partition) == member
                        && group.ownership().owner(partition) == member) {
                    kept[partition] = true;
                    continue;
                }
                revoked[partition] = true;
            }
            if (revoke.size() == before) {
                revoke.holder(group.members().get(member).id());
            }
            revoke.add(revoke.topic(held.topicNames().get(held.topic(entry))), held.number(entry));
        }
    }

    /** The partitions that a member gains: either those that some member must revoke first, or all the others. */
    private Holdings assigned(boolean afterRevoking) {
        IntList partitions = new IntList();
        for (int partition = 0; partition < kept.length; partition++) {
            if (!kept[partition] && revoked[partition] == afterRevoking && assignment.memberOf(partition) != NOBODY) {
                partitions.add(partition);
            }
        }
        return assignment.toHoldings(partitions.toArray());
    }

    private @Nullable List<String> fence() {
        return gone.isEmpty() ? null : gone;
    }
}
