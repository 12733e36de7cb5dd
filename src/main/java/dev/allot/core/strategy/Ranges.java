package dev.allot.core.strategy;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Topics;

/** One topic under range's rule: each subscriber may have its even share, and one more while the remainder lasts. */
final class Ranges {
    private final Assignment assignment;
    private final int first;
    private final int size;
    private final int[] subscribers;
    private final int share;
    private int remainder;

    /** By place among the subscribers. */
    private final int[] taken;

    Ranges(Topics topics, int topic, int[] subscribers, Assignment assignment) {
        this.assignment = assignment;
        this.subscribers = subscribers;
        first = topics.first(topic);
        size = topics.size(topic);
        share = subscribers.length == 0 ? 0 : size / subscribers.length;
        remainder = size - share * subscribers.length;
        taken = new int[subscribers.length];
    }

    boolean hasRoom(int place) {
        return taken[place] < (remainder > 0 ? share + 1 : share);
    }

    boolean isFree(int number) {
        return assignment.memberOf(first + number) == NOBODY;
    }

    void give(int number, int place) {
        assignment.assign(first + number, subscribers[place]);
        if (++taken[place] > share) {
            remainder--;
        }
    }

    /** Fills each subscriber in turn from the partitions that are still free. */
    void dealRest() {
        int number = 0;
        for (int place = 0; place < subscribers.length; place++) {
            for (; number < size && hasRoom(place); number++) {
                if (isFree(number)) {
                    give(number, place);
                }
            }
        }
    }
}
