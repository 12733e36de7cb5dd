package dev.allot.plugin;

import static dev.allot.plugin.SimulatedGroupRun.TOPIC;

import dev.allot.plugin.control.ConsumerProxy;
import dev.allot.plugin.control.Environment;
import dev.allot.plugin.control.SelfBalancingMXBean;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Assignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.GroupSubscription;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.TopicPartition;

/** A consumer in a {@link SimulatedGroupRun}, and its application, whose work is off by up to 30% a batch. */
final class SimulatedMember extends MockConsumer<String, String> {
    /** What it does with its records. */
    enum Style {
        WRAPPED,
        NOT_WRAPPED,
        /** It hands them to another thread, and pauses its partitions until that is done. */
        HANDS_OVER,
        /** All of its work is in a deserializer, inside {@code poll}. */
        DESERIALIZES
    }

    final String id;
    final Style style;
    final Consumer<String, String> consumer;
    List<TopicPartition> held = List.of();
    double speed;

    /** When it polls next. */
    double due;

    /** Seconds that each batch takes on top of its records, as a sleep between polls or a bulk write does. */
    double perBatch;

    double commitInterval;

    /** A partition whose next record fails. It then waits for a second, and seeks back, as Spring Kafka does. */
    TopicPartition poisoned;

    private final SimulatedGroupRun group;
    private final ConsumerPartitionAssignor assignor;
    private final int fullBatch;
    private final Map<TopicPartition, Long> positions = new HashMap<>();
    private final Set<TopicPartition> paused = new HashSet<>();
    private ConsumerRebalanceListener listener;
    private int generation;
    private double spentInPoll;
    private double lastCommit;
    private boolean handedOver;

    SimulatedMember(SimulatedGroupRun group, String id, double speed, Style style) {
        super("earliest");
        this.group = group;
        this.id = id;
        this.speed = speed;
        this.style = style;
        due = group.now;
        Map<String, Object> settings = new HashMap<>(group.settings);
        settings.putAll(Map.of("allot.host", id, "client.id", id));
        fullBatch = (int) settings.get("max.poll.records");
        assignor = ConsumerPartitionAssignor.getAssignorInstances(
                        List.of((String) settings.get("partition.assignment.strategy")), settings)
                .get(0);
        if (assignor instanceof WeightedConsumerAssignor weighted) {
            weighted.learnFrom((topics, stretch) -> group.ratesOver(stretch));
        }
        Environment fake =
                new Environment(() -> (long) ((group.now + spentInPoll) * 1e9), Runnable::run, kafka -> group);
        consumer = style == Style.NOT_WRAPPED ? this : ConsumerProxy.around(this, fake);
        consumer.subscribe(List.of(TOPIC));
    }

    SelfBalancingMXBean bean() {
        return Beans.of(id);
    }

    /** The share of its time that it truly needs. */
    double load() {
        return held.stream()
                        .mapToDouble(
                                partition -> group.rates[partition.partition()] * group.costs[partition.partition()])
                        .sum()
                / speed;
    }

    /** The application's loop, once. */
    void step() {
        spentInPoll = 0;
        if (handedOver) {
            consumer.resume(held);
        }
        if (group.now - lastCommit >= commitInterval) {
            commit(held);
            lastCommit = group.now;
        }
        ConsumerRecords<String, String> records = consumer.poll(Duration.ZERO);
        if (records.isEmpty()) {
            due = group.nextArrival();
        } else if (records.partitions().contains(poisoned)) {
            retry(records);
        } else {
            due = group.now + perBatch + (style == Style.DESERIALIZES ? spentInPoll : work(records, null));
        }
        handedOver = style == Style.HANDS_OVER && !records.isEmpty();
        if (handedOver) {
            consumer.pause(held);
            consumer.poll(Duration.ZERO);
        }
    }

    /** The seconds that the records take, up to those of the given partition. */
    private double work(ConsumerRecords<String, String> records, TopicPartition until) {
        return records.partitions().stream()
                        .takeWhile(partition -> !partition.equals(until))
                        .mapToDouble(
                                partition -> records.records(partition).size() * group.costs[partition.partition()])
                        .sum()
                / speed
                * group.random.nextDouble(0.7, 1.3);
    }

    private void retry(ConsumerRecords<String, String> records) {
        records.partitions().stream()
                .dropWhile(partition -> !partition.equals(poisoned))
                .forEach(partition -> consumer.seek(
                        partition, records.records(partition).get(0).offset()));
        due = group.now + work(records, poisoned) + 1;
    }

    private void commit(Collection<TopicPartition> partitions) {
        partitions.forEach(partition -> group.committed[partition.partition()] = positions.get(partition));
    }

    @Override
    public synchronized ConsumerRecords<String, String> poll(Duration timeout) {
        group.coordinate(this);
        Map<TopicPartition, List<ConsumerRecord<String, String>>> polled = new LinkedHashMap<>();
        int room = fullBatch;
        for (int at = 0, first = group.random.nextInt(1000); at < held.size() && room > 0; at++) {
            TopicPartition partition = held.get((first + at) % held.size());
            long from = positions.get(partition);
            long to = Math.min(from + room, group.ends[partition.partition()]);
            if (to > from && !paused.contains(partition)) {
                polled.put(
                        partition,
                        LongStream.range(from, to)
                                .mapToObj(offset -> new ConsumerRecord<>(TOPIC, partition.partition(), offset, "", ""))
                                .toList());
                positions.put(partition, to);
                room -= (int) (to - from);
            }
        }
        ConsumerRecords<String, String> records = new ConsumerRecords<>(polled, Map.of());
        spentInPoll = style == Style.DESERIALIZES ? work(records, null) : 0;
        return records;
    }

    Subscription join() {
        return new Subscription(
                List.of(TOPIC), assignor.subscriptionUserData(Set.of(TOPIC)), held, generation, Optional.empty());
    }

    Map<String, Assignment> lead(Cluster cluster, GroupSubscription joined) {
        return assignor.assign(cluster, joined).groupAssignment();
    }

    /** In the order of Kafka's {@code ConsumerCoordinator}. */
    void take(Assignment given) {
        generation = group.generation;
        List<TopicPartition> revoked = without(held, given.partitions());
        List<TopicPartition> added = without(given.partitions(), held);
        commit(revoked);
        if (listener != null && !revoked.isEmpty()) {
            listener.onPartitionsRevoked(revoked);
        }
        assignor.onAssignment(given, groupMetadata());
        held = given.partitions();
        paused.retainAll(held);
        added.forEach(partition -> positions.put(partition, group.committed[partition.partition()]));
        if (listener != null) {
            listener.onPartitionsAssigned(added);
        }
    }

    private static List<TopicPartition> without(List<TopicPartition> all, List<TopicPartition> some) {
        List<TopicPartition> rest = new ArrayList<>(all);
        rest.removeAll(some);
        return rest;
    }

    @Override
    @SuppressWarnings("removal") // Kafka offers no other way to make the metadata.
    public ConsumerGroupMetadata groupMetadata() {
        return new ConsumerGroupMetadata("simulated", generation, id, Optional.empty());
    }

    @Override
    public void subscribe(Collection<String> topics, ConsumerRebalanceListener given) {
        listener = given;
    }

    @Override
    public void enforceRebalance(String reason) {
        group.rebalance();
    }

    @Override
    public synchronized Map<MetricName, ? extends Metric> metrics() {
        return Beans.metricsOf(id);
    }

    @Override
    public synchronized Set<TopicPartition> assignment() {
        return Set.copyOf(held);
    }

    @Override
    public synchronized void seek(TopicPartition partition, long offset) {
        positions.put(partition, offset);
    }

    @Override
    public synchronized void pause(Collection<TopicPartition> partitions) {
        paused.addAll(partitions);
    }

    @Override
    public synchronized void resume(Collection<TopicPartition> partitions) {
        paused.removeAll(partitions);
    }

    @Override
    public synchronized Set<TopicPartition> paused() {
        return Set.copyOf(paused);
    }
}
