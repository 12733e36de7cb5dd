package dev.allot.core.group;

import dev.allot.core.flow.Scratch;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Everything that a strategy may know. Topics and members are sorted, so the order of the input cannot matter. */
public final class Group {
    /** Stands where a member index would. */
    public static final int NOBODY = -1;

    private final Topics topics;
    private final List<Member> members;
    private final Map<String, Integer> indexById;
    private final Racks racks;
    private final Ownership ownership;
    private final Options options;
    private final Scratch scratch;

    private Group(
            Topics topics,
            List<Member> members,
            Map<String, Integer> indexById,
            Racks racks,
            Ownership ownership,
            Options options,
            Scratch scratch) {
        this.topics = topics;
        this.members = members;
        this.indexById = indexById;
        this.racks = racks;
        this.ownership = ownership;
        this.options = options;
        this.scratch = scratch;
    }

    /** A group in which nobody holds anything yet. */
    public static Group of(Topics topics, Collection<Member> members) {
        List<Member> sorted = new ArrayList<>(members);
        sorted.sort(Member.ORDER);
        Map<String, Integer> indexById = new HashMap<>();
        for (int member = 0; member < sorted.size(); member++) {
            indexById.put(sorted.get(member).id(), member);
        }
        return new Group(
                topics,
                List.copyOf(sorted),
                indexById,
                new Racks(topics, sorted),
                Ownership.NONE,
                Options.NONE,
                Scratch.UNLIMITED);
    }

    public Group with(Ownership ownership) {
        return new Group(topics, members, indexById, racks, ownership, options, scratch);
    }

    public Group with(Options options) {
        return new Group(topics, members, indexById, racks, ownership, options, scratch);
    }

    public Group with(Scratch scratch) {
        return new Group(topics, members, indexById, racks, ownership, options, scratch);
    }

    public Topics topics() {
        return topics;
    }

    /** In Kafka's order. A member's place in this list is its index everywhere else. */
    public List<Member> members() {
        return members;
    }

    public int memberCount() {
        return members.size();
    }

    /** The index of the member with this id, or {@link #NOBODY}. */
    public int indexOf(String memberId) {
        return indexById.getOrDefault(memberId, NOBODY);
    }

    public Racks racks() {
        return racks;
    }

    public Ownership ownership() {
        return ownership;
    }

    /** A partition's owner if that member still reads its topic, else {@link #NOBODY}. */
    public int keeperOf(int topic, int partition) {
        int owner = ownership.owner(partition);
        return owner >= 0 && members.get(owner).subscription().includes(topic) ? owner : NOBODY;
    }

    public Options options() {
        return options;
    }

    /** To be told before taking memory that is not simply in proportion to the group. */
    public Scratch scratch() {
        return scratch;
    }

    public boolean hasCapacities() {
        return members.stream().anyMatch(member -> member.capacity() != 1);
    }
}
