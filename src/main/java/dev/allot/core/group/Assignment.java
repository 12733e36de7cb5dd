package dev.allot.core.group;

import static dev.allot.core.group.Group.NOBODY;

import java.util.Arrays;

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

    /**
     * Makes sure that each partition with a subscriber went to one of them, and every other to nobody.
     *
     * @throws IllegalStateException naming the first partition that did not
     */
    public void check(Cohorts cohorts) {
        Topics topics = group.topics();
        // By cohort: the last topic so far that it reads, plus one.
        int[] reads = new int[cohorts.count()];
        for (int topic = 0; topic < topics.count(); topic++) {
            for (int cohort : cohorts.reading(topic)) {
                reads[cohort] = topic + 1;
            }
            boolean unread = cohorts.subscriberCount(topic) == 0;
            for (int partition = topics.first(topic); partition < topics.end(topic); partition++) {
                int member = members[partition];
                boolean subscriber =
                        member >= 0 && member < group.memberCount() && reads[cohorts.of(member)] == topic + 1;
                if (unread ? member != NOBODY : !subscriber) {
                    throw new IllegalStateException("Partition %d of '%s' did not go to a subscriber."
                            .formatted(
                                    partition - topics.first(topic),
                                    topics.get(topic).name()));
                }
            }
        }
    }

    /** Under their names, with every member present. */
    public Holdings toHoldings() {
        int[] counts = counts();
        int[] firstEntry = new int[counts.length + 1];
        for (int member = 0; member < counts.length; member++) {
            firstEntry[member + 1] = firstEntry[member] + counts[member];
        }
        int[] next = firstEntry.clone();
        int[] topicOfEntry = new int[firstEntry[counts.length]];
        int[] numberOfEntry = new int[topicOfEntry.length];
        Topics topics = group.topics();
        for (int topic = 0; topic < topics.count(); topic++) {
            int first = topics.first(topic);
            for (int partition = first; partition < topics.end(topic); partition++) {
                if (members[partition] != NOBODY) {
                    int entry = next[members[partition]]++;
                    topicOfEntry[entry] = topic;
                    numberOfEntry[entry] = partition - first;
                }
            }
        }
        return new Holdings(
                group.members().stream().map(Member::id).toList(),
                topics.all().stream().map(Topic::name).toList(),
                firstEntry,
                topicOfEntry,
                numberOfEntry);
    }
}
