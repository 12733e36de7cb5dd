package dev.allot.assign.hosted;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.Buckets;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import dev.allot.core.strategy.Protocol;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.GroupAssignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.GroupSubscription;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One rebalance of Kafka's classic protocol. It calls an assignor as ConsumerCoordinator does. */
final class ClassicRebalance {
    /** A cooperative assignor holds back what moves, and should finish in the next round. */
    private static final int MOST_ROUNDS = 5;

    private final Group group;
    private final Topics topics;
    private final Consumers consumers;
    private final boolean cooperative;

    ClassicRebalance(Group group, Consumers consumers, Protocol protocol) {
        this.group = group;
        this.consumers = consumers;
        topics = group.topics();
        cooperative = protocol == Protocol.COOPERATIVE;
    }

    Assignment settle() {
        List<List<TopicPartition>> before = byMember(group.ownership()::owner);
        consumers.updateMembers(group.members(), before);
        if (group.memberCount() == 0) {
            return new Assignment(group);
        }
        Cluster cluster = cluster();
        // Before it joins, an eager consumer gives up everything, and a cooperative one what it no longer subscribes
        // to.
        Assignment owned = cooperative ? Assignment.asHeld(group) : new Assignment(group);
        for (int round = 0; round < MOST_ROUNDS; round++) {
            ConsumerPartitionAssignor leader = consumers.leader();
            GroupAssignment result = leader.assign(cluster, subscriptions(owned));
            Assignment given = read(result);
            int[] revoked = revoked(owned, given);
            if (!leader.name().equals(CooperativeStickyAssignor.COOPERATIVE_STICKY_ASSIGNOR_NAME)) {
                checkHeldBack(revoked, given);
            }
            consumers.receive(result);
            // Only a consumer that had to give something up asks for another round.
            if (revoked.length == 0) {
                return given;
            }
            owned = given;
        }
        throw new IllegalStateException(
                "The assignor still revokes partitions after %d rounds.".formatted(MOST_ROUNDS));
    }

    private int[] revoked(Assignment owned, Assignment given) {
        return IntStream.range(0, topics.partitionCount())
                .filter(partition ->
                        owned.memberOf(partition) != NOBODY && owned.memberOf(partition) != given.memberOf(partition))
                .toArray();
    }

    /**
     * The check of {@code ConsumerCoordinator.validateCooperativeAssignment} (KIP-429). Kafka exempts its own
     * cooperative assignor from it, by name.
     */
    private void checkHeldBack(int[] revoked, Assignment given) {
        for (int partition : revoked) {
            if (given.memberOf(partition) != NOBODY) {
                throw new IllegalStateException(
                        "%s went straight from its owner to another member. Kafka requires a cooperative assignor to leave it unassigned for one round."
                                .formatted(named(partition)));
            }
        }
    }

    /** One broker stands for each rack. */
    private Cluster cluster() {
        Map<Optional<String>, Node> brokers = new HashMap<>();
        Function<@Nullable String, Node> brokerIn = rack -> brokers.computeIfAbsent(
                Optional.ofNullable(rack), key -> new Node(brokers.size(), "broker.invalid", 0, rack));
        List<PartitionInfo> partitions = new ArrayList<>();
        for (Topic topic : topics.all()) {
            for (int number = 0; number < topic.partitions(); number++) {
                Node[] replicas = topic.replicaRacks() == null
                        ? new Node[] {brokerIn.apply(null)}
                        : replicas(topic.replicaRacks().get(number), brokerIn);
                partitions.add(new PartitionInfo(topic.name(), number, replicas[0], replicas, replicas));
            }
        }
        return new Cluster("allot", brokers.values(), partitions, Set.of(), Set.of());
    }

    /** A replica whose rack is unknown is an empty node, as Kafka shows one whose broker is down (KAFKA-20778). */
    private static Node[] replicas(List<@Nullable String> racks, Function<@Nullable String, Node> brokerIn) {
        return racks.isEmpty()
                ? new Node[] {Node.noNode()}
                : racks.stream()
                        .map(rack -> rack == null ? Node.noNode() : brokerIn.apply(rack))
                        .toArray(Node[]::new);
    }

    private GroupSubscription subscriptions(Assignment owned) {
        List<List<TopicPartition>> partitions = byMember(owned::memberOf);
        Map<String, ConsumerPartitionAssignor.Subscription> subscriptions = new HashMap<>();
        for (int index = 0; index < group.memberCount(); index++) {
            Member member = group.members().get(index);
            List<String> names = Arrays.stream(member.subscription().topics())
                    .mapToObj(topics.names()::get)
                    .collect(Collectors.toCollection(ArrayList::new));
            subscriptions.put(member.id(), consumers.subscription(member, names, partitions.get(index)));
        }
        return new GroupSubscription(subscriptions);
    }

    /** The lists may be changed, as Kafka's may. */
    private List<List<TopicPartition>> byMember(IntUnaryOperator memberOf) {
        int[] members =
                IntStream.range(0, topics.partitionCount()).map(memberOf).toArray();
        return Stream.of(Buckets.byKey(group.memberCount(), members))
                .<List<TopicPartition>>map(own ->
                        Arrays.stream(own).mapToObj(this::named).collect(Collectors.toCollection(ArrayList::new)))
                .toList();
    }

    private TopicPartition named(int partition) {
        int topic = topics.topicOf(partition);
        return new TopicPartition(topics.get(topic).name(), partition - topics.first(topic));
    }

    /** An Assignment cannot even hold these mistakes, so they are caught here. The usual check finds the rest. */
    private Assignment read(GroupAssignment result) {
        Assignment assignment = new Assignment(group);
        result.groupAssignment()
                .forEach((id, given) -> given.partitions().forEach(named -> {
                    int partition = named.partition() < 0
                            ? Topics.UNKNOWN
                            : topics.partition(topics.indexOf(named.topic()), named.partition());
                    if (group.indexOf(id) == NOBODY
                            || partition == Topics.UNKNOWN
                            || assignment.memberOf(partition) != NOBODY) {
                        throw new IllegalStateException(
                                "%s does not exist, or was given twice or to an unknown member.".formatted(named));
                    }
                    assignment.assign(partition, group.indexOf(id));
                }));
        return assignment;
    }
}
