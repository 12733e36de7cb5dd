package dev.allot.plugin;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Claims;
import dev.allot.core.group.Group;
import dev.allot.core.group.Holdings;
import dev.allot.core.group.Member;
import dev.allot.core.group.Ownership;
import dev.allot.core.group.Subscription;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import dev.allot.plugin.assess.Ask;
import dev.allot.plugin.config.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.GroupAssignment;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One rebalance of a classic group, in the core's terms. */
final class ConsumerGroup {
    /** What a member sent when it joined. */
    private record Joiner(String id, ConsumerPartitionAssignor.Subscription subscription, UserData data) {
        List<TopicPartition> held() {
            return subscription.ownedPartitions().isEmpty() ? data.remembered() : subscription.ownedPartitions();
        }
    }

    private final List<Joiner> joiners = new ArrayList<>();
    private final Topics topics;
    private final Group group;

    /** The partitions that some member is still reading, which no other may be given yet. */
    private final BitSet inUse = new BitSet();

    ConsumerGroup(Cluster cluster, Map<String, ConsumerPartitionAssignor.Subscription> members, Settings settings) {
        members.forEach((id, subscription) ->
                joiners.add(new Joiner(id, subscription, UserData.decode(subscription.userData()))));
        DistinctValues<List<String>> lists = new DistinctValues<>();
        int[] listOfJoiner = joiners.stream()
                .mapToInt(joiner -> lists.indexOf(joiner.subscription.topics()))
                .toArray();
        boolean racks =
                joiners.stream().anyMatch(joiner -> joiner.subscription.rackId().isPresent());
        topics = new Topics(lists.all().stream()
                .flatMap(List::stream)
                .distinct()
                .filter(name -> !cluster.partitionsForTopic(name).isEmpty())
                .map(name -> topic(name, cluster.partitionsForTopic(name), racks))
                .toList());
        List<Subscription> subscriptions =
                lists.all().stream().map(topics::named).toList();
        boolean hosts = joiners.stream()
                .anyMatch(joiner -> joiner.data.host() != joiners.get(0).data.host());
        Group unowned = Group.of(
                topics,
                IntStream.range(0, joiners.size())
                        .mapToObj(at -> member(joiners.get(at), subscriptions.get(listOfJoiner[at]), hosts))
                        .toList());
        group = unowned.with(ownership(unowned))
                .joining(settings.joins().fitting(unowned))
                .with(settings.options());
    }

    /**
     * In a consumer's metadata, a replica on a broker that is down is an empty node with no rack (KAFKA-20778). The
     * core takes its rack as unknown.
     */
    private static Topic topic(String name, List<PartitionInfo> partitions, boolean racks) {
        boolean placed = racks
                && partitions.stream()
                        .flatMap(partition -> Arrays.stream(partition.replicas()))
                        .anyMatch(replica -> replica.hasRack() || replica.isEmpty());
        return new Topic(
                name,
                partitions.size(),
                placed
                        ? partitions.stream()
                                .sorted(Comparator.comparingInt(PartitionInfo::partition))
                                .map(partition -> racksOf(partition.replicas()))
                                .toList()
                        : null,
                null);
    }

    private static List<@Nullable String> racksOf(Node[] replicas) {
        List<@Nullable String> racks = new ArrayList<>(replicas.length);
        for (Node replica : replicas) {
            racks.add(replica.rack());
        }
        return racks;
    }

    private static Member member(Joiner joiner, Subscription subscription, boolean hosts) {
        UserData data = joiner.data;
        return new Member(
                        joiner.id,
                        joiner.subscription.groupInstanceId().orElse(null),
                        subscription,
                        // The subscription has the generation (KIP-792), but Kafka's AbstractCoordinator resets that on
                        // some errors, though the consumer keeps its partitions. The user data still has it.
                        Math.max(joiner.subscription.generationId().orElse(-1), data.generation()),
                        joiner.subscription.rackId().orElse(null))
                .withRules(
                        hosts && data.host() != UserData.NO_HOST ? Integer.toString(data.host()) : null,
                        Member.NO_CAP,
                        false);
    }

    private Ownership ownership(Group unowned) {
        Holdings.Builder claimed = holdings();
        Holdings.Builder lost = holdings();
        for (Joiner joiner : joiners) {
            add(claimed.holder(joiner.id), joiner.subscription.ownedPartitions(), partition -> {
                inUse.set(partition);
                return true;
            });
        }
        // What a member only remembers gives way to whoever is reading it.
        joiners.stream()
                .filter(joiner -> !joiner.data.remembered().isEmpty())
                .sorted(Comparator.comparing(Joiner::id))
                .forEach(joiner -> {
                    add(lost.holder(joiner.id), joiner.data.remembered(), inUse::get);
                    add(claimed.holder(joiner.id), joiner.held(), partition -> !inUse.get(partition));
                });
        Claims claims = new Claims(unowned, claimed.build(), unowned::indexOf);
        claims.remember(lost.build(), unowned::indexOf);
        return claims.ownership();
    }

    /** It numbers the topics as the group does. */
    private Holdings.Builder holdings() {
        Holdings.Builder holdings = new Holdings.Builder();
        topics.names().forEach(holdings::topic);
        return holdings;
    }

    private void add(Holdings.Builder holdings, List<TopicPartition> partitions, IntPredicate wanted) {
        for (TopicPartition named : partitions) {
            int topic = topics.indexOf(named.topic());
            int partition = topics.partition(topic, named.partition());
            if (partition != Topics.UNKNOWN && wanted.test(partition)) {
                holdings.add(topic, named.partition());
            }
        }
    }

    Group group() {
        return group;
    }

    /** By member id: why it asked for this rebalance. */
    SortedMap<String, Ask> asks() {
        SortedMap<String, Ask> asks = new TreeMap<>();
        for (Joiner joiner : joiners) {
            if (joiner.data.ask() != null) {
                asks.put(joiner.id, joiner.data.ask());
            }
        }
        return asks;
    }

    /** Why the group is rebalancing, in words. */
    String cause() {
        return asks().entrySet().stream()
                .findFirst()
                .map(ask ->
                        ask.getKey() + " asked, as " + ask.getValue().reason().words())
                .orElse(RebalanceLog.GROUP_CHANGED);
    }

    /** By member: its {@code allot.capacity}. */
    double[] capacities() {
        double[] capacities = new double[joiners.size()];
        joiners.forEach(joiner -> capacities[group.indexOf(joiner.id)] = joiner.data.capacity());
        return capacities;
    }

    /** By partition: the seconds that a record takes its owner, or NaN. */
    double[] measuredCosts() {
        double[] measured = new double[topics.partitionCount()];
        Arrays.fill(measured, Double.NaN);
        for (Joiner joiner : joiners) {
            double[] costs = joiner.data.costs();
            List<TopicPartition> held =
                    joiner.held().stream().sorted(UserData.ORDER).toList();
            for (int at = 0; costs.length == held.size() && at < costs.length; at++) {
                int partition = indexOf(held.get(at));
                if (partition != Topics.UNKNOWN && group.ownership().owner(partition) == group.indexOf(joiner.id)) {
                    measured[partition] = costs[at];
                }
            }
        }
        return measured;
    }

    /** The members that are wrapped, and have too little to do to measure any cost. */
    IntStream idleMembers() {
        return joiners.stream()
                .filter(joiner -> joiner.data.costs().length > 0
                        && Arrays.stream(joiner.data.costs()).allMatch(Double::isNaN))
                .mapToInt(joiner -> group.indexOf(joiner.id));
    }

    private int indexOf(TopicPartition named) {
        return topics.partition(topics.indexOf(named.topic()), named.partition());
    }

    /**
     * Leaves out the partitions that change hands while they are in use, as the cooperative protocol requires
     * (KIP-429). Their readers revoke them and rejoin, and the next rebalance gives them out.
     */
    GroupAssignment handOut(Assignment assignment) {
        List<List<TopicPartition>> given = Arrays.stream(assignment.counts())
                .<List<TopicPartition>>mapToObj(ArrayList::new)
                .toList();
        for (int topic = 0; topic < topics.count(); topic++) {
            String name = topics.get(topic).name();
            for (int first = topics.first(topic), partition = first; partition < topics.end(topic); partition++) {
                if (!mustWait(assignment, partition)) {
                    given.get(assignment.memberOf(partition)).add(new TopicPartition(name, partition - first));
                }
            }
        }
        Map<String, ConsumerPartitionAssignor.Assignment> byId = new HashMap<>(2 * given.size());
        for (int member = 0; member < given.size(); member++) {
            byId.put(group.members().get(member).id(), new ConsumerPartitionAssignor.Assignment(given.get(member)));
        }
        return new GroupAssignment(byId);
    }

    int withheld(Assignment assignment) {
        int withheld = 0;
        for (int partition = 0, end = topics.partitionCount(); partition < end; partition++) {
            withheld += mustWait(assignment, partition) ? 1 : 0;
        }
        return withheld;
    }

    private boolean mustWait(Assignment assignment, int partition) {
        return assignment.memberOf(partition) != group.ownership().owner(partition) && inUse.get(partition);
    }
}
