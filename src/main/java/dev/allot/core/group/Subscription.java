package dev.allot.core.group;

import dev.allot.core.IntList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The topics that a member reads. Members that read the same should share one object: comparing is then free. */
public final class Subscription {
    private final int[] topics;
    private final int hash;

    private Subscription(int[] topics) {
        this.topics = topics;
        this.hash = Arrays.hashCode(topics);
    }

    public static Subscription of(IntStream topics) {
        IntList distinct = new IntList();
        topics.forEach(distinct::add);
        distinct.sortDistinct();
        return new Subscription(distinct.toArray());
    }

    public static Subscription of(BitSet topics) {
        int[] ascending = new int[topics.cardinality()];
        for (int i = 0, topic = -1; i < ascending.length; i++) {
            topic = topics.nextSetBit(topic + 1);
            ascending[i] = topic;
        }
        return new Subscription(ascending);
    }

    /** Takes the array over. No topic may be in it twice. */
    public static Subscription of(int[] topics) {
        Arrays.sort(topics);
        return new Subscription(topics);
    }

    /** Topic indexes, ascending. The array is shared: do not change it. */
    public int[] topics() {
        return topics;
    }

    public boolean includes(int topic) {
        return Arrays.binarySearch(topics, topic) >= 0;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Subscription that && Arrays.equals(topics, that.topics);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
