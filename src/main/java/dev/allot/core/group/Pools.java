package dev.allot.core.group;

import dev.allot.core.Buckets;
import java.nio.IntBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * A <i>pool</i> is the topics that the same cohorts read. For balance its partitions are interchangeable, so 500 topics
 * that every member reads are solved as one. A topic that nobody reads is in no pool.
 */
public final class Pools {
    private final Cohorts cohorts;
    private final int[][] topicsOfPool;
    private final int[] sizes;

    private Pools(Topics topics, Cohorts cohorts, int count, int[] poolOfTopic) {
        this.cohorts = cohorts;
        topicsOfPool = Buckets.byKey(count, poolOfTopic);
        sizes = new int[count];
        for (int pool = 0; pool < count; pool++) {
            for (int topic : topicsOfPool[pool]) {
                sizes[pool] += topics.size(topic);
            }
        }
    }

    public static Pools of(Topics topics, Cohorts cohorts) {
        // An IntBuffer is an int array that compares by content.
        return byKey(topics, cohorts, topic -> IntBuffer.wrap(cohorts.reading(topic)));
    }

    public static Pools onePerTopic(Topics topics, Cohorts cohorts) {
        return byKey(topics, cohorts, topic -> topic);
    }

    private static Pools byKey(Topics topics, Cohorts cohorts, IntFunction<Object> keyOfTopic) {
        Map<Object, Integer> poolByKey = new HashMap<>();
        int[] poolOfTopic = new int[topics.count()];
        for (int topic = 0; topic < poolOfTopic.length; topic++) {
            poolOfTopic[topic] = cohorts.subscriberCount(topic) == 0
                    ? -1
                    : poolByKey.computeIfAbsent(keyOfTopic.apply(topic), key -> poolByKey.size());
        }
        return new Pools(topics, cohorts, poolByKey.size(), poolOfTopic);
    }

    public int count() {
        return topicsOfPool.length;
    }

    public int[] topics(int pool) {
        return topicsOfPool[pool];
    }

    public int[] cohorts(int pool) {
        return cohorts.reading(topicsOfPool[pool][0]);
    }

    public int subscriberCount(int pool) {
        return cohorts.subscriberCount(topicsOfPool[pool][0]);
    }

    /** How many partitions it has. */
    public int size(int pool) {
        return sizes[pool];
    }
}
