package dev.allot.core.exact;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.Buckets;
import dev.allot.core.IntList;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Topics;

/**
 * Shares topics more evenly after the deal, by swaps that leave balance, racks, moves and returns as good as they were.
 * If A got two partitions of orders and B got two of payments, one swap gives each of them one of both.
 *
 * <p>Every swap involves a partition that changes hands anyway. It trades places with another such partition, or goes
 * back to its owner in exchange for one that was to stay. The work is quadratic, so large groups skip this step.
 */
final class Smoother {
    private static final int MOST_PARTITIONS = 2000;
    private static final int MOST_TOPIC_MEMBER_PAIRS = 10_000;
    private static final int MOST_CHANGING_HANDS = 200;

    private final Group group;
    private final Assignment assignment;
    private final int[] topicOf;

    /** By topic, then member. */
    private final int[][] counts;

    private Smoother(Group group, Assignment assignment) {
        this.group = group;
        this.assignment = assignment;
        Topics topics = group.topics();
        topicOf = new int[topics.partitionCount()];
        counts = new int[topics.count()][group.memberCount()];
        for (int topic = 0; topic < topics.count(); topic++) {
            for (int partition = topics.first(topic); partition < topics.end(topic); partition++) {
                topicOf[partition] = topic;
                if (assignment.memberOf(partition) != NOBODY) {
                    counts[topic][assignment.memberOf(partition)]++;
                }
            }
        }
    }

    static Assignment smooth(Group group, Assignment assignment) {
        if (group.topics().partitionCount() <= MOST_PARTITIONS
                && (long) group.topics().count() * group.memberCount() <= MOST_TOPIC_MEMBER_PAIRS) {
            new Smoother(group, assignment).sweepUntilStill();
        }
        return assignment;
    }

    /** Each swap lowers the sum of the squared counts, so this ends. */
    private void sweepUntilStill() {
        int[] memberOf = new int[topicOf.length];
        for (boolean changed = true; changed; ) {
            changed = false;
            IntList changingHands = new IntList();
            for (int partition = 0; partition < topicOf.length; partition++) {
                memberOf[partition] = assignment.memberOf(partition);
                if (memberOf[partition] != NOBODY
                        && memberOf[partition] != group.ownership().owner(partition)) {
                    changingHands.add(partition);
                }
            }
            int[] movable = changingHands.toArray();
            int[][] held = Buckets.byKey(group.memberCount(), memberOf);
            for (int i = 0; i < movable.length && movable.length <= MOST_CHANGING_HANDS; i++) {
                int owner = group.ownership().owner(movable[i]);
                changed |= swapWithOneOf(movable, movable[i]) || (owner >= 0 && swapWithOneOf(held[owner], movable[i]));
            }
        }
    }

    private boolean swapWithOneOf(int[] others, int partition) {
        int here = assignment.memberOf(partition);
        int[] ofTopic = counts[topicOf[partition]];
        for (int other : others) {
            int there = assignment.memberOf(other);
            int[] ofOther = counts[topicOf[other]];
            if (ofTopic[here] - ofTopic[there] + ofOther[there] - ofOther[here] > 2
                    && isFree(partition, here, other, there)) {
                move(partition, here, there);
                move(other, there, here);
                return true;
            }
        }
        return false;
    }

    private boolean isFree(int partition, int here, int other, int there) {
        return cost(partition, there) + cost(other, here) == cost(partition, here) + cost(other, there)
                && group.members().get(there).subscription().includes(topicOf[partition])
                && group.members().get(here).subscription().includes(topicOf[other]);
    }

    /** Racks, moves and returns each have digits of their own, so two sums are equal only if all three are. */
    private long cost(int partition, int member) {
        return (group.looksRemote(partition, member) ? 1L << 40 : 0)
                + (group.ownership().owner(partition) == member
                        ? 0
                        : 10L * group.ownership().stakes(partition).movesTo(member))
                + (group.ownership().formerOwner(partition) == member ? 0 : 1);
    }

    private void move(int partition, int from, int to) {
        counts[topicOf[partition]][from]--;
        counts[topicOf[partition]][to]++;
        assignment.assign(partition, to);
    }
}
