package dev.allot.core.group;

import dev.allot.core.Budget;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Everything that a strategy may know. Topics and members are sorted, so the order of the input cannot matter.
 *
 * @param members in Kafka's order. A member's place in this list is its index everywhere else.
 * @param joins the sets of co-partitioned topics. A strategy that uses {@code RULES} finds each set merged into one
 *     topic.
 * @param budget to be asked before taking memory that is not simply in proportion to the group
 */
public record Group(
        Topics topics,
        List<Member> members,
        Map<String, Integer> indexById,
        Racks racks,
        Hosts hosts,
        Cohorts cohorts,
        List<List<String>> joins,
        Ownership ownership,
        Options options,
        Budget budget) {
    /** Stands where a member index would. */
    public static final int NOBODY = -1;

    /** A group in which nobody holds anything yet. */
    public static Group of(Topics topics, Collection<Member> unsorted) {
        return inOrder(
                topics,
                unsorted.stream()
                        .sorted(Member.order(Member::instanceId, Member::id))
                        .toList());
    }

    /** Spares the sort, where it does not matter which of several equally good answers a strategy gives. */
    public static Group inOrder(Topics topics, List<Member> members) {
        Map<String, Integer> indexById = new HashMap<>(2 * members.size());
        members.forEach(member -> indexById.put(member.id(), indexById.size()));
        Racks racks = new Racks(topics, members);
        Cohorts cohorts = new Cohorts(topics, members);
        return new Group(
                topics,
                members,
                indexById,
                racks,
                new Hosts(members),
                cohorts,
                List.of(),
                Ownership.NONE,
                Options.NONE,
                Budget.UNLIMITED);
    }

    public Group with(Ownership ownership) {
        return new Group(topics, members, indexById, racks, hosts, cohorts, joins, ownership, options, budget);
    }

    public Group with(Options options) {
        return new Group(topics, members, indexById, racks, hosts, cohorts, joins, ownership, options, budget);
    }

    public Group with(Budget budget) {
        return new Group(topics, members, indexById, racks, hosts, cohorts, joins, ownership, options, budget);
    }

    /** The topics of a set must exist and have equal sizes, and none may be in two sets. */
    public Group joining(List<List<String>> joins) {
        return new Group(topics, members, indexById, racks, hosts, cohorts, joins, ownership, options, budget);
    }

    /** The topics must differ from the group's in their weights alone. */
    public Group reweighted(Topics topics) {
        return new Group(topics, members, indexById, racks, hosts, cohorts, joins, ownership, options, budget);
    }

    /** The same members in the same order, with subscriptions to other topics. Nobody holds any of those. */
    public Group reading(Topics topics, List<Member> members) {
        Racks racks = new Racks(topics, members);
        Cohorts cohorts = new Cohorts(topics, members);
        return new Group(topics, members, indexById, racks, hosts, cohorts, List.of(), Ownership.NONE, options, budget);
    }

    /** The same, with other rules for the members, or with more members behind them. */
    public Group withMembers(List<Member> changed) {
        return inOrder(topics, changed)
                .joining(joins)
                .with(ownership)
                .with(options)
                .with(budget);
    }

    /** Whether any member subscribes to a partition's topic. */
    public boolean hasSubscriber(int partition) {
        return cohorts.subscriberCount(topics.topicOf(partition)) > 0;
    }

    public int memberCount() {
        return members.size();
    }

    /** The index of the member with this id, or {@link #NOBODY}. */
    public int indexOf(String memberId) {
        return indexById.getOrDefault(memberId, NOBODY);
    }

    /** A partition's owner if that member still reads its topic, else {@link #NOBODY}. */
    public int keeperOf(int topic, int partition) {
        int owner = ownership.owner(partition);
        return owner >= 0 && members.get(owner).subscription().includes(topic) ? owner : NOBODY;
    }

    /**
     * Whether a solver counts a read as cross-rack. While a broker is down, the rack of its replicas is unknown. The
     * owner of such a partition then counts as local, and other members are judged by the racks that are known. So an
     * outage never makes a move look better than it did before.
     */
    public boolean looksRemote(int partition, int member) {
        return racks.looksRemote(racks.placementOf(partition), member, ownership.owner(partition) == member);
    }

    public boolean hasCapacities() {
        return members.stream().anyMatch(member -> member.capacity() != 1);
    }
}
