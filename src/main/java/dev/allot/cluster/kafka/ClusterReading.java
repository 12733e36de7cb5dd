package dev.allot.cluster.kafka;

import static java.util.Objects.requireNonNull;

import dev.allot.traffic.offsets.Answers;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.protocol.types.SchemaException;

/**
 * One reading of any number of groups, in a few batched calls. Groups are described first, so that the caller knows
 * their sizes before it asks for their logs. Each call has a share of the time limit, and what has not come by then is
 * left out, so that one hung broker does not spoil the rest.
 */
public final class ClusterReading {
    /** Why each group that was asked for and is not described could not be read. */
    public final Map<String, Throwable> failed = new HashMap<>();

    private final ClusterReader reader;
    private final Brokers brokers;
    private final Set<String> empty;
    private final Predicate<String> readsTopic;
    private final Function<String, List<String>> formerTopics;
    private final Function<String, SortedMap<String, List<String>>> fleets;
    private final Logs logs = new Logs();

    /**
     * @param empty the groups that are known to have no members, and so need not be described
     * @param formerTopics by group: the topics to go on reading while no member shows what the group subscribes to
     * @param fleets by name: what each worker of that fleet holds
     */
    public ClusterReading(
            ClusterReader reader,
            Set<String> empty,
            Predicate<String> readsTopic,
            Function<String, List<String>> formerTopics,
            Function<String, SortedMap<String, List<String>>> fleets) {
        this.fleets = fleets;
        this.reader = reader;
        this.empty = empty;
        this.readsTopic = readsTopic;
        this.formerTopics = formerTopics;
        brokers = reader.brokers;
    }

    /** Those that fail are left out. */
    public List<DescribedGroup> describe(Collection<String> groupIds) throws InterruptedException {
        Duration limit = groupIds.size() == 1 ? reader.timeout : reader.timeout.dividedBy(2);
        long askedAt = brokers.now();
        var asked =
                askMembers(groupIds.stream().filter(id -> !empty.contains(id)).toList(), limit);
        var offsets = brokers.committed(groupIds, limit);
        Map<String, Throwable> failures = new HashMap<>();
        Map<String, ConsumerGroupDescription> members = members(asked, limit, failures);
        Map<String, Map<TopicPartition, OffsetAndMetadata>> committed =
                Answers.within(limit.minusMillis(brokers.now() - askedAt), offsets, failures::putIfAbsent);
        failures.values().removeIf(ClusterReading::meansNoSuchGroup);
        failed.putAll(failures);

        List<DescribedGroup> groups = groupIds.stream()
                .filter(id -> !failed.containsKey(id))
                .map(id -> new DescribedGroup(
                        id,
                        askedAt,
                        members.get(id),
                        empty.contains(id),
                        committed.getOrDefault(id, Map.of()),
                        readsTopic,
                        formerTopics.apply(id),
                        fleets.apply(id)))
                .toList();
        logs.describe(groups, brokers, reader.timeout.dividedBy(2));
        groups.forEach(group -> group.fitTo(logs).ifPresent(failure -> failed.put(group.id, failure)));
        return groups.stream().filter(group -> !failed.containsKey(group.id)).toList();
    }

    private Map<String, Future<ConsumerGroupDescription>> askMembers(List<String> groupIds, Duration limit) {
        Map<String, Future<ConsumerGroupDescription>> asked = new HashMap<>();
        Map<Boolean, List<String>> apart =
                groupIds.stream().collect(Collectors.partitioningBy(reader.describedApart::contains));
        asked.putAll(brokers.describe(requireNonNull(apart.get(false)), limit));
        requireNonNull(apart.get(true)).forEach(id -> asked.putAll(brokers.describe(List.of(id), limit)));
        return asked;
    }

    /**
     * One assignment that Kafka's client cannot decode fails every classic group in the request. So those are asked
     * for again one by one, and the one that fails again stays apart.
     */
    private Map<String, ConsumerGroupDescription> members(
            Map<String, Future<ConsumerGroupDescription>> asked, Duration limit, Map<String, Throwable> failures)
            throws InterruptedException {
        Map<String, ConsumerGroupDescription> members = Answers.within(limit, asked, failures::put);
        List<String> suspects = failures.keySet().stream()
                .filter(id -> failures.get(id) instanceof SchemaException && reader.describedApart.add(id))
                .toList();
        if (!suspects.isEmpty()) {
            suspects.forEach(failures::remove);
            members.putAll(Answers.within(limit, askMembers(suspects, limit), failures::put));
        }
        reader.describedApart.removeIf(members::containsKey);
        return members;
    }

    /**
     * Kafka's DescribeConsumerGroupsHandler fails with an IllegalArgumentException for a classic group of another
     * protocol type, such as that of Connect workers.
     */
    private static boolean meansNoSuchGroup(Throwable failure) {
        return failure instanceof GroupIdNotFoundException || failure instanceof IllegalArgumentException;
    }

    /** By group. The groups share the logs' offsets, which are read after the commits so that no lag is negative. */
    public Map<String, Snapshot> snapshots(Collection<DescribedGroup> groups)
            throws ExecutionException, InterruptedException {
        logs.read(groups, brokers, reader.timeout.dividedBy(2));
        return groups.stream().collect(Collectors.toMap(group -> group.id, group -> group.snapshot(logs)));
    }
}
