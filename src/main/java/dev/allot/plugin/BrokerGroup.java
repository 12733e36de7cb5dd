package dev.allot.plugin;

import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Subscription;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.GroupSpec;
import org.apache.kafka.coordinator.group.api.assignor.MemberAssignment;
import org.apache.kafka.coordinator.group.api.assignor.MemberSubscription;
import org.apache.kafka.coordinator.group.api.assignor.SubscribedTopicDescriber;
import org.apache.kafka.coordinator.group.api.assignor.SubscriptionType;
import org.jspecify.annotations.Nullable;

/** A KIP-848 group's members and topics, in the core's terms and in the broker's order. */
final class BrokerGroup {
    /**
     * The broker gives topic ids and no names, so topics are named by counting up from here. All the names have ten
     * digits, and so sort in the order of the topics' indexes.
     */
    private static final int FIRST_NAME = 1_000_000_000;

    private final SubscribedTopicDescriber describer;
    private final TopicIds topicIds = new TopicIds();
    private final Map<BitSet, Subscription> subscriptions = new HashMap<>();
    private final List<MemberAssignment> held;
    private final Group group;

    BrokerGroup(GroupSpec spec, SubscribedTopicDescriber describer) {
        this.describer = describer;
        boolean alike = spec.subscriptionType() == SubscriptionType.HOMOGENEOUS;
        List<String> ids = new ArrayList<>(spec.memberIds());
        List<MemberSubscription> listed = new ArrayList<>(ids.size());
        held = new ArrayList<>(ids.size());
        // The look-ups have a loop of their own, in which their cache misses overlap.
        for (String id : ids) {
            listed.add(spec.memberSubscription(id));
            held.add(spec.memberAssignment(id));
        }
        boolean racks = false;
        List<Member> members = new ArrayList<>(ids.size());
        for (MemberSubscription member : listed) {
            racks |= member.rackId().isPresent();
            members.add(new Member(
                    ids.get(members.size()),
                    member.instanceId().orElse(null),
                    alike && !members.isEmpty() ? members.get(0).subscription() : subscription(member),
                    Member.NO_GENERATION,
                    member.rackId().orElse(null)));
        }
        List<Topic> topics = new ArrayList<>();
        for (Uuid id : topicIds.all()) {
            topics.add(topic(Integer.toString(FIRST_NAME + topics.size()), id, racks));
        }
        group = Group.inOrder(new Topics(topics), members);
    }

    private Subscription subscription(MemberSubscription member) {
        BitSet read = new BitSet(topicIds.all().size());
        for (Uuid id : member.subscribedTopicIds()) {
            int topic = topicIds.indexOf(id);
            if (topic != Topics.UNKNOWN) {
                read.set(topic);
            } else if (describer.numPartitions(id) > 0) {
                read.set(topicIds.add(id));
            }
        }
        return subscriptions.computeIfAbsent(read, Subscription::of);
    }

    /**
     * Unlike a consumer's metadata, Kafka's {@code SubscribedTopicDescriber} knows the rack of a broker that is
     * restarting, since the broker stays registered.
     */
    private Topic topic(String name, Uuid id, boolean racks) {
        int size = describer.numPartitions(id);
        List<List<@Nullable String>> replicas = new ArrayList<>();
        for (int number = 0; racks && number < size; number++) {
            replicas.add(new ArrayList<>(describer.racksForPartition(id, number)));
        }
        return new Topic(name, size, replicas.stream().allMatch(List::isEmpty) ? null : replicas, null);
    }

    /** Nobody holds anything in it yet. */
    Group group() {
        return group;
    }

    /** By member: its part of the last target. */
    List<MemberAssignment> held() {
        return held;
    }

    TopicIds topicIds() {
        return topicIds;
    }
}
