package dev.allot.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.plugin.SimulatedMember.Style;
import dev.allot.plugin.assess.GroupReader;
import dev.allot.traffic.load.Weights;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Assignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.GroupSubscription;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.TopicPartition;

/**
 * A broker on a fake clock, for the real wrapper and assignor in {@link SimulatedMember}s. It plays Kafka's cooperative
 * protocol, and records that arrive at random.
 */
final class SimulatedGroupRun implements GroupReader {
    static final String TOPIC = "t";
    static final int WINDOW = 5;

    private static final double TICK = 0.25;

    /** Those of the members that join from now on. */
    final Map<String, Object> settings = new HashMap<>(Map.of(
            "partition.assignment.strategy",
            WeightedConsumerAssignor.class.getName(),
            "allot.window.ms",
            WINDOW * 1000,
            "enable.auto.commit",
            false,
            "max.poll.records",
            100));

    final List<SimulatedMember> members = new ArrayList<>();
    final Random random;
    final long[] ends;
    final long[] committed;
    final double[] costs;
    double[] rates;
    double now;
    int moves;
    int generation;
    int surveys;

    private final Cluster cluster;
    private final List<double[]> arrivals = new ArrayList<>();
    private final SimulatedMember[] lastOwners;
    private final Map<String, Subscription> joined = new HashMap<>();
    private final Map<String, Assignment> synced = new HashMap<>();
    private boolean rebalancing;

    /** Rates are records a second, and costs seconds a record at speed 1. */
    SimulatedGroupRun(int seed, double[] rates, double[] costs) {
        this.rates = rates;
        this.costs = costs;
        random = new Random(seed);
        ends = new long[rates.length];
        committed = new long[rates.length];
        lastOwners = new SimulatedMember[rates.length];
        cluster = TestClusters.of(Map.of(TOPIC, rates.length));
    }

    SimulatedMember join(double speed, Style style) {
        SimulatedMember member = new SimulatedMember(this, "m" + random.nextInt(1_000_000), speed, style);
        members.add(member);
        rebalance();
        return member;
    }

    /** The first member leads. */
    void replaceLeader() {
        SimulatedMember gone = members.remove(0);
        gone.consumer.close();
        joined.remove(gone.id);
        join(1, gone.style);
    }

    void rebalance() {
        rebalancing = true;
    }

    void run(double seconds) {
        double end = now + seconds;
        while (true) {
            SimulatedMember next = Collections.min(members, Comparator.comparingDouble(member -> member.due));
            now = Math.min(end, next.due);
            while (nextArrival() <= now) {
                arrive();
            }
            if (now == end) {
                return;
            }
            next.step();
        }
    }

    double nextArrival() {
        return arrivals.size() * TICK;
    }

    private void arrive() {
        double[] counts = new double[rates.length];
        for (int partition = 0; partition < rates.length; partition++) {
            for (double at = random.nextExponential(); at < rates[partition] * TICK; at += random.nextExponential()) {
                counts[partition]++;
                ends[partition]++;
            }
        }
        arrivals.add(counts);
    }

    /** So many records come at once. */
    void burst(int partition, int records) {
        ends[partition] += records;
        arrivals.get(arrivals.size() - 1)[partition] += records;
    }

    Map<String, double[]> ratesOver(Duration stretch) {
        int ticks = (int) (stretch.toMillis() / 1e3 / TICK);
        double[] counts = new double[rates.length];
        for (double[] tick : arrivals.subList(Math.max(0, arrivals.size() - ticks), arrivals.size())) {
            Arrays.setAll(counts, partition -> counts[partition] + tick[partition]);
        }
        return Map.of(TOPIC, Weights.rates(counts, ticks * TICK));
    }

    /** What a member's poll does about the group. */
    void coordinate(SimulatedMember member) {
        Assignment given = synced.remove(member.id);
        if (given != null) {
            rebalancing |= !given.partitions().containsAll(member.held);
            member.take(given);
            for (TopicPartition partition : member.held) {
                SimulatedMember last = lastOwners[partition.partition()];
                boolean moved = last != null && last != member;
                assertThat(moved && members.contains(last) && last.held.contains(partition))
                        .isFalse();
                moves += moved ? 1 : 0;
                lastOwners[partition.partition()] = member;
            }
        }
        if (rebalancing && !joined.containsKey(member.id) && mayJoin(member)) {
            joined.put(member.id, member.join());
        }
        if (joined.size() == members.size()) {
            synced.putAll(members.get(0).lead(cluster, new GroupSubscription(joined)));
            joined.clear();
            rebalancing = false;
            generation++;
        }
    }

    /** The leader assigns inside its own poll, so it is the last to join. */
    private boolean mayJoin(SimulatedMember member) {
        return member != members.get(0) || joined.size() == members.size() - 1;
    }

    @Override
    public Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions) {
        return offsets(partitions, ends);
    }

    @Override
    public GroupSnapshot survey() {
        surveys++;
        List<TopicPartition> all = IntStream.range(0, ends.length)
                .mapToObj(number -> new TopicPartition(TOPIC, number))
                .toList();
        Map<String, Set<TopicPartition>> holdings = new HashMap<>();
        if (!rebalancing && synced.isEmpty()) {
            members.forEach(member -> holdings.put(member.id, Set.copyOf(member.held)));
        }
        return new GroupSnapshot(holdings, offsets(all, committed), ends(all));
    }

    private static Map<TopicPartition, Long> offsets(Collection<TopicPartition> partitions, long[] byNumber) {
        return partitions.stream().collect(Collectors.toMap(key -> key, key -> byNumber[key.partition()]));
    }

    SimulatedMember holderOf(int partition) {
        return lastOwners[partition];
    }

    long lag(int partition) {
        return ends[partition] - committed[partition];
    }

    long asks() {
        return members.stream()
                .filter(member -> member.style != Style.NOT_WRAPPED)
                .mapToLong(member -> member.bean().getAsksMade())
                .sum();
    }

    /** The share of its time that the busiest member truly needs. A handover is finished first. */
    double peak() {
        while (rebalancing || !synced.isEmpty()) {
            run(TICK);
        }
        assertThat(members.stream().mapToInt(member -> member.held.size()).sum())
                .isEqualTo(rates.length);
        return members.stream().mapToDouble(SimulatedMember::load).max().orElseThrow();
    }

    void stop() {
        members.forEach(member -> member.consumer.close());
    }
}
