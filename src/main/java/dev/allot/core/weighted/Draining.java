package dev.allot.core.weighted;

import dev.allot.core.exact.Room;
import dev.allot.core.exact.StickySolver;
import dev.allot.core.group.Cohorts;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Subscription;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Restates draining as subscriptions and caps, so that no step of the search needs to know of it. */
final class Draining {
    private static final Subscription NOTHING = Subscription.of(IntStream.empty());

    private Draining() {}

    /**
     * Returns a group in which nobody is draining, but in which every valid assignment leaves as few partitions as
     * possible on the members that were. Usually they just lose the topics that another member can read. If the others'
     * caps are too low for that, each gets a cap of what it must keep. Owners and racks play no part.
     */
    static Group restated(Group group) {
        if (!group.cohorts().haveLimits()) {
            return group;
        }
        BitSet theirs = topicsOfDrainingAlone(group);
        if (Room.of(group).onDraining()
                == theirs.stream().map(group.topics()::size).sum()) {
            return changing(group, index -> {
                Member member = group.members().get(index);
                return member.reading(Subscription.of(
                        Arrays.stream(member.subscription().topics()).filter(theirs::get)));
            });
        }
        // The others are full, and what overflows is shared out by count.
        int[] counts = StickySolver.solve(withoutOwnersOrRacks(group)).counts();
        return changing(group, index -> {
            Member member = group.members().get(index);
            return member.withRules(member.host(), counts[index], true);
        });
    }

    private static BitSet topicsOfDrainingAlone(Group group) {
        Cohorts cohorts = group.cohorts();
        BitSet topics = new BitSet();
        for (int topic = 0; topic < group.topics().count(); topic++) {
            topics.set(
                    topic,
                    cohorts.subscriberCount(topic) > 0
                            && Arrays.stream(cohorts.reading(topic))
                                    .allMatch(cohort -> cohorts.isDraining(cohort) || cohorts.cap(cohort) == 0));
        }
        return topics;
    }

    /**
     * Applies a change to each draining member. For all members, a cap of 0 becomes an empty subscription, and a cap
     * too high to matter is dropped.
     */
    private static Group changing(Group group, IntFunction<Member> ofDraining) {
        List<Member> members = IntStream.range(0, group.memberCount())
                .mapToObj(index -> group.members().get(index).draining()
                        ? ofDraining.apply(index)
                        : group.members().get(index))
                .map(member -> member.cap() == 0 ? member.reading(NOTHING) : member)
                .map(member -> {
                    boolean binds = member.subscription().topics().length > 0
                            && member.cap() < group.topics().partitionCount();
                    return member.withRules(member.host(), binds ? member.cap() : Member.NO_CAP, false);
                })
                .toList();
        return group.reading(group.topics(), members).with(group.ownership());
    }

    static Group withoutOwnersOrRacks(Group group) {
        Topics topics = new Topics(group.topics().all().stream()
                .map(topic -> new Topic(topic.name(), topic.partitions()))
                .toList());
        return group.reading(topics, group.members());
    }
}
