package dev.allot.plugin;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Topics;
import dev.allot.core.strategy.Strategy;
import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Set;

/** The last resort when a solver fails. Every owner keeps what it has, and the rest goes to whoever has least. */
final class KeepOwners implements Strategy {
    @Override
    public String name() {
        return "keep-owners";
    }

    /** Joined topics must stay together even now. */
    @Override
    public Set<Input> uses() {
        return Set.of(Input.RULES);
    }

    @Override
    public Assignment assign(Group group) {
        Assignment assignment = Assignment.asHeld(group);
        int[] counts = assignment.counts();
        Topics topics = group.topics();
        for (int topic = 0; topic < topics.count(); topic++) {
            PriorityQueue<Integer> takers = new PriorityQueue<>(Comparator.comparingInt(member -> counts[member]));
            Arrays.stream(group.cohorts().subscribers(topic)).forEach(takers::add);
            for (int partition = topics.first(topic); partition < topics.end(topic) && !takers.isEmpty(); partition++) {
                if (assignment.memberOf(partition) == NOBODY) {
                    int member = takers.remove();
                    assignment.assign(partition, member);
                    counts[member]++;
                    takers.add(member);
                }
            }
        }
        return assignment;
    }
}
