package dev.allot.core.engine;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.exact.Room;
import dev.allot.core.exact.StickySolver;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Subgroup;
import dev.allot.core.group.Subscription;
import dev.allot.core.group.Topics;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Chooses the partitions to leave out when the caps have no room for them all: as few as possible, of which as few as
 * possible have an owner, and beyond that whichever suit sticky's priorities best.
 *
 * <p>The sets of partitions that fit together form a transversal matroid, so both counts can be at their least at once.
 * Two imaginary members then take what is left out. One reads only the partitions that have an owner, the other reads
 * the rest, and the cap of each is just what must be left out of its kind.
 */
final class Overflow {
    private Overflow() {}

    /** The partitions that stay in, given how many in all do not fit. */
    static Subgroup whatFits(Group group, int shortfall) {
        Assignment held = Assignment.asHeld(group);
        IntPredicate isOwned = partition -> held.memberOf(partition) != NOBODY;

        int ownedShortfall = Room.of(Subgroup.of(group, isOwned).group()).shortfall();

        Subgroup split = Subgroup.of(group, isOwned, isOwned.negate().and(group::hasSubscriber));
        List<Member> members = new ArrayList<>(split.group().members());
        if (group.options().maxMoves() != null) {
            // A choice that suits the racks could force moves that the cap does not allow.
            members.replaceAll(Member::withoutRack);
        }
        members.add(imaginary("\0owned", split, isOwned, ownedShortfall));
        members.add(imaginary("\0unowned", split, isOwned.negate(), shortfall - ownedShortfall));
        Assignment all = split.copy(StickySolver.solve(split.group().withMembers(members)), new Assignment(group));
        return Subgroup.of(group, partition -> all.memberOf(partition) < group.memberCount());
    }

    private static Member imaginary(String id, Subgroup split, IntPredicate reads, int cap) {
        Topics topics = split.group().topics();
        Subscription subscription = Subscription.of(
                IntStream.range(0, topics.count()).filter(topic -> reads.test(split.originals()[topics.first(topic)])));
        return new Member(id, subscription).withRules(null, cap, true);
    }
}
