package dev.allot.core.group;

import static dev.allot.core.group.Group.NOBODY;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** A strategy's answer: one member for each partition. */
public final class Assignment {
    private final Group group;
    private final int[] members;

    /** Starts with no partition assigned. */
    public Assignment(Group group) {
        this.group = group;
        members = new int[group.topics().partitionCount()];
        Arrays.fill(members, NOBODY);
    }

    /** The previous state: each partition with its owner, if that member still reads its topic. */
    public static Assignment asHeld(Group group) {
        Assignment held = new Assignment(group);
        Topics topics = group.topics();
        for (int topic = 0; topic < topics.count(); topic++) {
            for (int partition = topics.first(topic); partition < topics.end(topic); partition++) {
                held.assign(partition, group.keeperOf(topic, partition));
            }
        }
        return held;
    }

    public void assign(int partition, int member) {
        members[partition] = member;
    }

    /** A member index, or {@link Group#NOBODY}. */
    public int memberOf(int partition) {
        return members[partition];
    }

    /** By member: how many partitions it has. */
    public int[] counts() {
        int[] counts = new int[group.memberCount()];
        for (int member : members) {
            if (member != NOBODY) {
                counts[member]++;
            }
        }
        return counts;
    }

    /** As the previous state of the next assignment. */
    public Ownership asOwnership() {
        return Ownership.of(members.clone());
    }

    /** Under their names, with every member present. */
    public Holdings toHoldings() {
        List<String> ids = new ArrayList<>();
        group.members().forEach(member -> ids.add(member.id()));
        return toHoldings(ids, members, IntUnaryOperator.identity());
    }

    /** Just some assigned partitions, given in ascending order, and just the members that have them. */
    public Holdings toHoldings(int[] partitions) {
        BitSet present = new BitSet();
        for (int partition : partitions) {
            present.set(members[partition]);
        }
        List<String> ids = new ArrayList<>();
        int[] holderOfMember = new int[group.memberCount()];
        for (int member = present.nextSetBit(0); member >= 0; member = present.nextSetBit(member + 1)) {
            holderOfMember[member] = ids.size();
            ids.add(group.members().get(member).id());
        }
        int[] holders = new int[partitions.length];
        for (int i = 0; i < partitions.length; i++) {
            holders[i] = holderOfMember[members[partitions[i]]];
        }
        return toHoldings(ids, holders, i -> partitions[i]);
    }

    /** A counting sort by holder. */
    private Holdings toHoldings(List<String> ids, int[] holders, IntUnaryOperator partitionAt) {
        int[] firstEntry = new int[ids.size() + 1];
        for (int holder : holders) {
            if (holder != NOBODY) {
                firstEntry[holder + 1]++;
            }
        }
        for (int holder = 0; holder < ids.size(); holder++) {
            firstEntry[holder + 1] += firstEntry[holder];
        }
        int[] next = firstEntry.clone();
        int[] topicOfEntry = new int[firstEntry[ids.size()]];
        int[] numberOfEntry = new int[topicOfEntry.length];
        Topics topics = group.topics();
        int topic = 0;
        for (int i = 0; i < holders.length; i++) {
            int partition = partitionAt.applyAsInt(i);
            while (partition >= topics.end(topic)) {
                topic++;
            }
            if (holders[i] != NOBODY) {
                int entry = next[holders[i]]++;
                topicOfEntry[entry] = topic;
                numberOfEntry[entry] = partition - topics.first(topic);
            }
        }
        return new Holdings(ids, topics.names(), firstEntry, topicOfEntry, numberOfEntry);
    }
}
