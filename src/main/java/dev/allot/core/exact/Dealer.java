package dev.allot.core.exact;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.Cancellation;
import dev.allot.core.IntList;
import dev.allot.core.Tally;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Topics;

/** Hands the partitions that nobody keeps to the members that are due them, one topic at a time. */
final class Dealer {
    private final Topics topics;

    private final Assignment assignment;

    /** By member: how many it has of the topic at hand. */
    private final Tally counts;

    private final IntList free = new IntList();
    private final IntList waiting = new IntList();
    private final IntList waitingAt = new IntList();
    private int topic;
    private int dealt;

    Dealer(Group group, Assignment assignment) {
        this.assignment = assignment;
        topics = group.topics();
        counts = new Tally(group.memberCount());
    }

    void open(int topic) {
        Cancellation.check();
        this.topic = topic;
        counts.reset();
        free.clear();
        dealt = 0;
        for (int partition = topics.first(topic), end = topics.end(topic); partition < end; partition++) {
            int member = assignment.memberOf(partition);
            if (member == NOBODY) {
                free.add(partition);
            } else {
                counts.raise(member);
            }
        }
    }

    /** Brings a member up to a count with partitions that the flow does not carry. */
    void topUp(int member, int count) {
        while (counts.get(member) < count) {
            give(free.get(dealt++), member);
        }
    }

    void dealRest(ReceiverQueue receivers) {
        for (int i = dealt; i < free.size(); i++) {
            give(free.get(i), receivers.next(topic, counts));
        }
    }

    /**
     * Partitions that the flow sends to a member class are dealt last, once its members' other partitions are known.
     */
    void dealRest(PartitionClasses partitionClasses, AssignmentNetwork.Solution solution) {
        waiting.clear();
        waitingAt.clear();
        for (int i = dealt; i < free.size(); i++) {
            int partition = free.get(i);
            int node = solution.route(partitionClasses.partitionClassOf(partitionClasses.ownedPartOf(partition)));
            if (solution.memberAt(node) == AssignmentNetwork.NONE) {
                waiting.add(partition);
                waitingAt.add(node);
            } else {
                give(partition, solution.memberAt(node));
            }
        }
        for (int i = 0; i < waiting.size(); i++) {
            give(waiting.get(i), solution.queueAt(waitingAt.get(i)).next(topic, counts));
        }
    }

    Tally counts() {
        return counts;
    }

    private void give(int partition, int member) {
        assignment.assign(partition, member);
        counts.raise(member);
    }
}
