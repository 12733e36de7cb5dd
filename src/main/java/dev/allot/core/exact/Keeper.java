package dev.allot.core.exact;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.Cancellation;
import dev.allot.core.Tally;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Cohorts;
import dev.allot.core.group.Group;
import dev.allot.core.group.Topics;
import java.util.Arrays;
import java.util.PriorityQueue;

/**
 * Picks the partitions that stay with their owners. The flow has said only how many of each owned part stay, and a part
 * may span several topics. So there is a choice, which is used to share each topic evenly.
 *
 * <p>A partition's <i>height</i> is its place among its owner's partitions of that topic, counted from 0, less the
 * topic's even share. Take a topic of 6 partitions with 3 subscribers, so that the share is 2. An owner of 4 of them
 * has heights −2, −1, 0 and 1, and the last two are beyond its share.
 *
 * <p>Owners give up their highest partitions first. Where heights are equal, the topic with the most partitions held
 * beyond the share goes first, because its other subscribers lack the most.
 */
final class Keeper {
    private static final byte NO_HEIGHT = Byte.MIN_VALUE;

    /** Heights up to this are exact. Above it 5 to 8 count as 5, 9 to 16 as 6, and so on, to keep the passes few. */
    private static final int EXACT_HEIGHTS = 4;

    private final Topics topics;
    private final Cohorts cohorts;
    private final PartitionClasses partitionClasses;
    private final Assignment assignment;

    /** By owned part: how many its owner has yet to give up. */
    private final int[] surplus;

    /** By partition; {@link #NO_HEIGHT} unless its owner keeps some of its owned part and gives up some. */
    private final byte[] heights;

    /** By topic: how many partitions are held beyond the share, less the remainder, which somebody must hold. */
    private final int[] overshoot;

    /** By topic: the greatest of its heights. */
    private final int[] peak;

    private int surplusLeft;

    /** Returns an assignment of just the partitions that stay. */
    static Assignment keep(Group group, PartitionClasses partitionClasses, int[] keptOfOwnedPart) {
        Keeper keeper = new Keeper(group, partitionClasses, keptOfOwnedPart);
        if (Arrays.stream(keptOfOwnedPart).anyMatch(kept -> kept > 0)) {
            keeper.keepAll(group, keptOfOwnedPart);
            keeper.giveUpSurplus();
        }
        return keeper.assignment;
    }

    private Keeper(Group group, PartitionClasses partitionClasses, int[] keptOfOwnedPart) {
        cohorts = group.cohorts();
        this.partitionClasses = partitionClasses;
        topics = group.topics();
        assignment = new Assignment(group);
        heights = new byte[topics.partitionCount()];
        overshoot = new int[topics.count()];
        peak = new int[topics.count()];
        surplus = new int[keptOfOwnedPart.length];
        for (int ownedPart = 0; ownedPart < surplus.length; ownedPart++) {
            surplus[ownedPart] = keptOfOwnedPart[ownedPart] == 0
                    ? 0
                    : partitionClasses.ownedPartSize(ownedPart) - keptOfOwnedPart[ownedPart];
            surplusLeft += surplus[ownedPart];
        }
    }

    private void keepAll(Group group, int[] keptOfOwnedPart) {
        int[] keeperOfOwnedPart = new int[keptOfOwnedPart.length];
        Arrays.setAll(
                keeperOfOwnedPart,
                ownedPart -> keptOfOwnedPart[ownedPart] > 0 ? partitionClasses.owner(ownedPart) : NOBODY);
        Tally counts = new Tally(group.memberCount());
        Arrays.fill(heights, NO_HEIGHT);
        Arrays.fill(peak, NO_HEIGHT);
        for (int topic = 0; topic < topics.count(); topic++) {
            if (cohorts.subscriberCount(topic) > 0) {
                keepTopic(topic, keeperOfOwnedPart, counts);
            }
        }
    }

    private void keepTopic(int topic, int[] keeperOfOwnedPart, Tally counts) {
        int subscribers = cohorts.subscriberCount(topic);
        int share = topics.size(topic) / subscribers;
        int beyondShare = 0;
        int highest = NO_HEIGHT;
        counts.reset();
        for (int partition = topics.first(topic), end = topics.end(topic); partition < end; partition++) {
            int ownedPart = partitionClasses.ownedPartOf(partition);
            int owner = keeperOfOwnedPart[ownedPart];
            if (owner != NOBODY) {
                assignment.assign(partition, owner);
                int height = counts.raise(owner) - 1 - share;
                beyondShare += height >= 0 ? 1 : 0;
                if (surplus[ownedPart] > 0) {
                    heights[partition] = coarse(height);
                    highest = Math.max(highest, heights[partition]);
                }
            }
        }
        overshoot[topic] = beyondShare - topics.size(topic) % subscribers;
        peak[topic] = highest;
    }

    private static byte coarse(int height) {
        int size = Math.abs(height);
        if (size <= EXACT_HEIGHTS) {
            return (byte) height;
        }
        int doublings = Integer.SIZE - Integer.numberOfLeadingZeros((size - 1) / EXACT_HEIGHTS);
        return (byte) (Integer.signum(height) * (EXACT_HEIGHTS + doublings));
    }

    private void giveUpSurplus() {
        // By topic: the partitions from here on have been looked at for the height at hand.
        int[] cursor = new int[topics.count()];
        for (int height = Arrays.stream(peak).max().orElse(0); surplusLeft > 0; height--) {
            Cancellation.check();
            PriorityQueue<Integer> turns =
                    new PriorityQueue<>((a, b) -> overshoot[a] != overshoot[b] ? overshoot[b] - overshoot[a] : a - b);
            for (int topic = 0; topic < topics.count(); topic++) {
                if (peak[topic] >= height) {
                    cursor[topic] = topics.end(topic);
                    turns.add(topic);
                }
            }
            while (surplusLeft > 0 && !turns.isEmpty()) {
                int topic = turns.remove();
                cursor[topic] = nextToGo(topic, cursor[topic], height);
                if (cursor[topic] >= topics.first(topic)) {
                    giveUp(topic, cursor[topic]);
                    turns.add(topic);
                }
            }
        }
    }

    /** Searches downwards, so that owners keep their lowest numbers. */
    private int nextToGo(int topic, int before, int height) {
        int first = topics.first(topic);
        int partition = before - 1;
        while (partition >= first
                && (heights[partition] != height || surplus[partitionClasses.ownedPartOf(partition)] == 0)) {
            partition--;
        }
        return partition;
    }

    private void giveUp(int topic, int partition) {
        assignment.assign(partition, NOBODY);
        surplus[partitionClasses.ownedPartOf(partition)]--;
        surplusLeft--;
        overshoot[topic]--;
    }
}
