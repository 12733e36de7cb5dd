package dev.allot.core.report;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Holdings;
import dev.allot.core.group.Topics;
import java.util.BitSet;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans the way from what is held to an assignment, so that no partition ever has two readers. */
public final class Handover {
    private final Group group;
    private final Assignment assignment;
    private final Holdings held;
    private final ToIntFunction<String> memberOf;

    // By partition.
    private final BitSet claimedByMember = new BitSet();
    private final BitSet kept = new BitSet();

    private final Holdings revoked;

    private Handover(Group group, Assignment assignment, Holdings held, ToIntFunction<String> memberOf) {
        this.group = group;
        this.assignment = assignment;
        this.held = held;
        this.memberOf = memberOf;
        revoked = findRevoked();
    }

    /** For a state that the caller vouches for. An id that is not in the group is another process, and is fenced. */
    public static List<Round> fromKnownState(Group group, Assignment assignment, Holdings held) {
        Handover handover = new Handover(group, assignment, held, group::indexOf);
        Round first = new Round(null, handover.fence(), handover.revoked, handover.assigned(false));
        Round second = new Round(null, null, Holdings.EMPTY, handover.assigned(true));
        return Stream.of(first, second)
                .filter(round -> round.fence() != null
                        || round.revoke().size() > 0
                        || round.assign().size() > 0)
                .toList();
    }

    /**
     * For a state that is only expected: the last plan may be half done.
     *
     * @param target the assignment under its names
     */
    public static List<Round> fromExpectedState(
            Group group, Assignment assignment, Holdings target, Holdings held, ToIntFunction<String> memberOf) {
        Handover handover = new Handover(group, assignment, held, memberOf);
        return List.of(
                new Round(true, handover.fence(), handover.revoked, Holdings.EMPTY),
                new Round(null, null, Holdings.EMPTY, target));
    }

    /** Every claim by a member, except what an owner keeps. */
    private Holdings findRevoked() {
        Holdings.Builder revoke = new Holdings.Builder();
        int[] topicIndex = held.topicsIn(group.topics());
        for (int holder = 0; holder < held.holders().size(); holder++) {
            int member = memberOf.applyAsInt(held.holders().get(holder));
            int before = revoke.size();
            for (int entry = held.first(holder); member != NOBODY && entry < held.end(holder); entry++) {
                int partition = group.topics().partition(topicIndex[held.topic(entry)], held.number(entry));
                if (partition != Topics.UNKNOWN) {
                    if (assignment.memberOf(partition) == member
                            && group.ownership().owner(partition) == member) {
                        kept.set(partition);
                        continue;
                    }
                    claimedByMember.set(partition);
                }
                if (revoke.size() == before) {
                    revoke.holder(group.members().get(member).id());
                }
                revoke.add(revoke.topic(held.topicNames().get(held.topic(entry))), held.number(entry));
            }
        }
        return revoke.build().sorted();
    }

    /** The partitions that are not kept, and that must or need not wait for a member to let go. */
    private Holdings assigned(boolean afterRevoking) {
        Assignment part = new Assignment(group);
        int end = group.topics().partitionCount();
        for (int partition = kept.nextClearBit(0); partition < end; partition = kept.nextClearBit(partition + 1)) {
            if (claimedByMember.get(partition) == afterRevoking) {
                part.assign(partition, assignment.memberOf(partition));
            }
        }
        return part.toHoldings().withoutIdleHolders();
    }

    private @Nullable List<String> fence() {
        List<String> gone = held.holders().stream()
                .filter(id -> group.indexOf(id) == NOBODY)
                .sorted()
                .toList();
        return gone.isEmpty() ? null : gone;
    }
}
