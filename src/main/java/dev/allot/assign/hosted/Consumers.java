package dev.allot.assign.hosted;

import static java.util.Objects.requireNonNull;

import dev.allot.core.group.Member;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Assignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.GroupAssignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A group's consumers. Each keeps one instance of the assignor for as long as it is a member, so that the assignor can
 * remember earlier rebalances.
 */
final class Consumers {
    private static final class HostedConsumer {
        final Member member;
        final ConsumerPartitionAssignor assignor;
        int generation = -1;

        HostedConsumer(Member member, ConsumerPartitionAssignor assignor) {
            this.member = member;
            this.assignor = assignor;
        }

        @SuppressWarnings("removal") // Kafka offers no other way to make the metadata.
        void receive(Assignment assignment, int generation) {
            this.generation = generation;
            assignor.onAssignment(
                    new Assignment(new ArrayList<>(assignment.partitions()), copy(assignment.userData())),
                    new ConsumerGroupMetadata(
                            "allot", generation, member.id(), Optional.ofNullable(member.instanceId())));
        }
    }

    private final Supplier<ConsumerPartitionAssignor> maker;

    /** By member id, in the order in which they joined. */
    private final Map<String, HostedConsumer> consumers = new LinkedHashMap<>();

    private int generation = 1;

    Consumers(Supplier<ConsumerPartitionAssignor> maker) {
        this.maker = maker;
    }

    /**
     * Drops the consumers that have left, and adds the new ones. A new one that already holds partitions is told of
     * them, as if by an earlier rebalance with no user data.
     */
    void updateMembers(List<Member> members, List<List<TopicPartition>> held) {
        consumers.keySet().retainAll(members.stream().map(Member::id).collect(Collectors.toSet()));
        for (int index = 0; index < members.size(); index++) {
            Member member = members.get(index);
            if (!consumers.containsKey(member.id())) {
                HostedConsumer consumer = new HostedConsumer(member, maker.get());
                consumers.put(member.id(), consumer);
                if (!held.get(index).isEmpty()) {
                    consumer.receive(new Assignment(held.get(index)), generation);
                }
            }
        }
    }

    /** The instance of the oldest member. */
    ConsumerPartitionAssignor leader() {
        return consumers.values().iterator().next().assignor;
    }

    Subscription subscription(Member member, List<String> topics, List<TopicPartition> owned) {
        HostedConsumer consumer = requireNonNull(consumers.get(member.id()));
        Subscription subscription = new Subscription(
                topics,
                copy(consumer.assignor.subscriptionUserData(new HashSet<>(topics))),
                owned,
                consumer.generation,
                Optional.ofNullable(member.rack()));
        subscription.setGroupInstanceId(Optional.ofNullable(member.instanceId()));
        return subscription;
    }

    /** Ends a generation. */
    void receive(GroupAssignment result) {
        generation++;
        Assignment nothing = new Assignment(List.of());
        consumers.forEach(
                (id, consumer) -> consumer.receive(result.groupAssignment().getOrDefault(id, nothing), generation));
    }

    /** In Kafka user data crosses the network, so no two parties share a buffer. */
    private static @Nullable ByteBuffer copy(@Nullable ByteBuffer data) {
        return data == null
                ? null
                : ByteBuffer.allocate(data.remaining()).put(data.duplicate()).flip();
    }
}
