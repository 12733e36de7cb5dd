package dev.allot.core.strategy;

import dev.allot.core.Buckets;
import dev.allot.core.Cancellation;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Cohorts;
import dev.allot.core.group.Group;
import dev.allot.core.group.Pools;
import dev.allot.core.group.Racks;
import dev.allot.core.group.Topics;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Range as Kafka's {@code RangeAssignor} deals it when racks are known (KIP-881, KAFKA-14451). A member is
 * <i>beside</i> a partition if it is in the rack of one of its replicas, or has no rack.
 *
 * <p>If racks can make a difference to any topic, partitions first go to members beside them, and the rest is dealt in
 * ranges. Topics with the same subscribers and size are matched together, because Kafka puts co-partitioning before
 * racks.
 */
final class RackAwareRanges {
    private final Topics topics;
    private final Racks racks;
    private final Cohorts cohorts;
    private final Assignment assignment;

    RackAwareRanges(Group group, Assignment assignment) {
        this.topics = group.topics();
        this.racks = group.racks();
        cohorts = group.cohorts();
        this.assignment = assignment;
    }

    void deal() {
        Pools pools = Pools.of(topics, cohorts);
        BitSet needingRacks = new BitSet();
        for (int pool = 0; pool < pools.count(); pool++) {
            BitSet memberRacks = new BitSet();
            Arrays.stream(subscribers(pools, pool))
                    .map(racks::rackOf)
                    .filter(rack -> rack != Racks.NO_RACK)
                    .forEach(memberRacks::set);
            Arrays.stream(pools.topics(pool))
                    .filter(topic -> needsRacks(topic, memberRacks))
                    .forEach(needingRacks::set);
        }
        for (int pool = 0; pool < pools.count(); pool++) {
            int[] subscribers = subscribers(pools, pool);
            for (List<Integer> alike : Arrays.stream(pools.topics(pool))
                    .boxed()
                    .collect(Collectors.groupingBy(topics::size))
                    .values()) {
                dealTogether(alike, subscribers, needingRacks);
            }
        }
    }

    private int[] subscribers(Pools pools, int pool) {
        return cohorts.subscribers(pools.topics(pool)[0]);
    }

    /** Some subscriber is beside a replica, and the partitions are not all in the same racks. */
    private boolean needsRacks(int topic, BitSet memberRacks) {
        List<Racks.Placement> placements = IntStream.range(topics.first(topic), topics.end(topic))
                .map(racks::placementOf)
                .distinct()
                .mapToObj(racks::placement)
                .toList();
        return placements.stream()
                        .anyMatch(placement -> Arrays.stream(placement.racks()).anyMatch(memberRacks::get))
                && placements.stream()
                        .anyMatch(placement ->
                                !placement.names().equals(placements.get(0).names()));
    }

    private void dealTogether(List<Integer> alike, int[] subscribers, BitSet needingRacks) {
        int leader = alike.get(0);
        Ranges ranges = new Ranges(topics, leader, subscribers, assignment);
        if (alike.size() == 1 && needingRacks.get(leader)) {
            matchByMember(leader, subscribers, ranges);
        } else if (alike.size() > 1
                && !needingRacks.isEmpty()
                && Arrays.stream(subscribers).anyMatch(member -> racks.rackOf(member) != Racks.NO_RACK)) {
            matchByPartition(alike, subscribers, ranges);
        }
        ranges.dealRest();
        for (int topic : alike) {
            for (int number = 0; number < topics.size(topic); number++) {
                assignment.assign(topics.first(topic) + number, assignment.memberOf(topics.first(leader) + number));
            }
        }
    }

    /** Each member in turn takes the first free partitions that it is beside. */
    private void matchByMember(int topic, int[] subscribers, Ranges ranges) {
        // By rack plus one: the partitions before this number are taken or not beside the rack.
        int[] cursor = new int[racks.count() + 1];
        for (int place = 0; place < subscribers.length; place++) {
            Cancellation.check();
            int rack = racks.rackOf(subscribers[place]);
            while (cursor[rack + 1] < topics.size(topic) && ranges.hasRoom(place)) {
                int number = cursor[rack + 1]++;
                if (ranges.isFree(number)
                        && (rack == Racks.NO_RACK || placement(topic, number).includes(rack))) {
                    ranges.give(number, place);
                }
            }
        }
    }

    /** Each partition number in turn goes to the first member with room that is beside it in all the topics. */
    private void matchByPartition(List<Integer> alike, int[] subscribers, Ranges ranges) {
        int[][] placesOfRack = Buckets.byKey(
                racks.count() + 1,
                Arrays.stream(subscribers)
                        .map(member -> racks.rackOf(member) + 1)
                        .toArray());
        // By rack plus one: how many of its members are full.
        int[] full = new int[placesOfRack.length];
        IntUnaryOperator firstWithRoom = rack -> {
            int[] places = placesOfRack[rack + 1];
            while (full[rack + 1] < places.length && !ranges.hasRoom(places[full[rack + 1]])) {
                full[rack + 1]++;
            }
            return full[rack + 1] < places.length ? places[full[rack + 1]] : subscribers.length;
        };
        for (int number = 0; number < topics.size(alike.get(0)); number++) {
            int place = firstWithRoom.applyAsInt(Racks.NO_RACK);
            for (int rack : placement(alike.get(0), number).racks()) {
                if (isBesideAll(rack, alike, number)) {
                    place = Math.min(place, firstWithRoom.applyAsInt(rack));
                }
            }
            if (place < subscribers.length) {
                ranges.give(number, place);
            }
        }
    }

    private boolean isBesideAll(int rack, List<Integer> alike, int number) {
        return alike.stream().allMatch(topic -> placement(topic, number).includes(rack));
    }

    private Racks.Placement placement(int topic, int number) {
        return racks.placement(racks.placementOf(topics.first(topic) + number));
    }
}
