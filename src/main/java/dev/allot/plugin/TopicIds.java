package dev.allot.plugin;

import dev.allot.core.group.Topics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.Uuid;

/**
 * Numbers topic ids as they come. It is asked once for each topic of each member, so it is a hash table of primitive
 * arrays, without the boxed values and nodes of a {@code HashMap}.
 */
final class TopicIds {
    private final List<Uuid> all = new ArrayList<>();

    /** Open addressing, at most an eighth full. A slot holds an index plus one. */
    private int[] slots = new int[128];

    /** By index: both halves of the id, so that comparing follows no pointer. */
    private long[] halves = new long[slots.length / 4];

    /** The id's index, or {@link Topics#UNKNOWN}. */
    int indexOf(Uuid id) {
        return slots[slotOf(id)] - 1;
    }

    /** The id's index, which is the next one if it is new. */
    int add(Uuid id) {
        int slot = slotOf(id);
        if (slots[slot] != 0) {
            return slots[slot] - 1;
        }
        halves[2 * all.size()] = id.getMostSignificantBits();
        halves[2 * all.size() + 1] = id.getLeastSignificantBits();
        all.add(id);
        slots[slot] = all.size();
        if (2 * all.size() == halves.length) {
            slots = new int[4 * slots.length];
            halves = Arrays.copyOf(halves, 4 * halves.length);
            for (int index = 0; index < all.size(); index++) {
                slots[slotOf(all.get(index))] = index + 1;
            }
        }
        return all.size() - 1;
    }

    private int slotOf(Uuid id) {
        int slot = id.hashCode() & (slots.length - 1);
        while (slots[slot] != 0 && !isAt(slots[slot] - 1, id)) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    private boolean isAt(int index, Uuid id) {
        return halves[2 * index] == id.getMostSignificantBits()
                && halves[2 * index + 1] == id.getLeastSignificantBits();
    }

    List<Uuid> all() {
        return all;
    }
}
