package dev.allot.core.group;

import java.util.Comparator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One consumer.
 *
 * @param instanceId Kafka's {@code group.instance.id}, which makes the member static
 * @param generation how recent its claims are; the highest wins a contested partition
 * @param givenCapacity its speed relative to the others
 * @param cap the most partitions that it may have
 * @param draining whether it may have only what no other member can take
 */
public record Member(
        String id,
        @Nullable String instanceId,
        Subscription subscription,
        long generation,
        @Nullable String rack,
        @Nullable Double givenCapacity,
        @Nullable String host,
        int cap,
        boolean draining) {
    public static final long NO_GENERATION = -1;
    public static final int NO_CAP = Integer.MAX_VALUE;

    public Member(String id, Subscription subscription) {
        this(id, null, subscription, NO_GENERATION, null);
    }

    /** With just what Kafka knows of a member. */
    public Member(
            String id, @Nullable String instanceId, Subscription subscription, long generation, @Nullable String rack) {
        this(id, instanceId, subscription, generation, rack, null, null, NO_CAP, false);
    }

    public Member withCapacity(double capacity) {
        return new Member(id, instanceId, subscription, generation, rack, capacity, host, cap, draining);
    }

    public Member withRules(@Nullable String host, int cap, boolean draining) {
        return new Member(id, instanceId, subscription, generation, rack, givenCapacity, host, cap, draining);
    }

    public Member withoutRack() {
        return new Member(id, instanceId, subscription, generation, null, givenCapacity, host, cap, draining);
    }

    public Member reading(Subscription other) {
        return new Member(id, instanceId, other, generation, rack, givenCapacity, host, cap, draining);
    }

    public double capacity() {
        return givenCapacity == null ? 1 : givenCapacity;
    }

    public boolean isLimited() {
        return draining || cap != NO_CAP;
    }

    /**
     * The order of Kafka's range and round-robin assignors: static members first, by instance id, then the rest by id
     * (KAFKA-8355, KAFKA-8356). A static member gets a new id when it restarts, and so keeps its place in this order.
     */
    public static <T> Comparator<T> order(Function<T, @Nullable String> instanceId, Function<T, String> id) {
        return Comparator.comparing(instanceId, Comparator.nullsLast(Comparator.<String>naturalOrder()))
                .thenComparing(id);
    }
}
