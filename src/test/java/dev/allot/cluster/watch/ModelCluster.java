package dev.allot.cluster.watch;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.allot.api.limits.Limits;
import dev.allot.assign.assignments.Assigner;
import dev.allot.assign.history.Leases;
import dev.allot.assign.history.Shelves;
import dev.allot.cluster.kafka.Brokers;
import dev.allot.cluster.kafka.ClusterReader;
import dev.allot.cluster.kafka.KafkaCluster;
import dev.allot.cluster.steer.ClusterSteering;
import dev.allot.cluster.steer.Coordinator;
import dev.allot.cluster.steer.SteeringContext;
import dev.allot.cluster.steer.SteeringRules;
import dev.allot.testing.TestService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.protocol.types.SchemaException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

/** A simulated cluster, which the real watch reads through {@link Brokers}. Its clock counts whole seconds. */
final class ModelCluster implements Brokers {
    static final long EPOCH = 1_800_000_000_000L;

    private static final Node BROKER = new Node(1, "broker", 9092);

    /** What a coordinator has of a group. */
    interface Coordinated {
        /** Null if it has no members. */
        ConsumerGroupDescription description();

        Map<TopicPartition, OffsetAndMetadata> offsets();
    }

    record Log(Uuid id, List<ModelLog> partitions) {}

    final Map<String, Log> topics = new TreeMap<>();
    final Map<String, Coordinated> groups = new TreeMap<>();
    final Map<String, Long> retentions = new HashMap<>();

    /** The groups whose assignment Kafka's client cannot decode. */
    final Set<String> garbled = new HashSet<>();

    int now;
    boolean isDown;

    /** While coordinators move, groups are missing from the list, and cannot be read. */
    boolean coordinatorsAreLoading;

    /** Off for a service that forgets a group without members, but keeps its offsets. */
    boolean listsEmptyGroups = true;

    boolean answersLookups = true;
    boolean isManaged;

    /** By fleet: what each worker holds. */
    final Map<String, SortedMap<String, List<String>>> fleets = new HashMap<>();

    /** The size of each request for offsets by timestamp. */
    final List<Integer> lookups = new ArrayList<>();

    /** The most committed offsets that one request has fetched. */
    int largestFetch;

    /** Where steering runs. By default that is within the reading, so that a seed always gives the same result. */
    Executor steering = Runnable::run;

    private int topicIds;

    /** It makes a topic, or makes it anew. */
    List<ModelLog> create(String topic, int partitions) {
        topics.put(topic, new Log(new Uuid(1, ++topicIds), new ArrayList<>()));
        return grow(topic, partitions);
    }

    /** Returns the new partitions. */
    List<ModelLog> grow(String topic, int more) {
        List<ModelLog> all = topics.get(topic).partitions;
        IntStream.range(0, more).forEach(any -> all.add(new ModelLog(new TopicPartition(topic, all.size()))));
        return List.copyOf(all.subList(all.size() - more, all.size()));
    }

    /** Adds a group without members, whose offset in every partition of the topics is what the supplier gives. */
    void addStopped(String groupId, LongSupplier offset, String... read) {
        groups.put(groupId, new Coordinated() {
            @Override
            public ConsumerGroupDescription description() {
                return null;
            }

            @Override
            public Map<TopicPartition, OffsetAndMetadata> offsets() {
                return Stream.of(read)
                        .flatMap(topic -> topics.get(topic).partitions.stream())
                        .collect(Collectors.toMap(log -> log.id, log -> new OffsetAndMetadata(offset.getAsLong())));
            }
        });
    }

    /** The real watch of this cluster. The settings are those under {@code allot.watch}, as {@code name=value}. */
    ClusterWatch watch(
            String name,
            SteeringRules rules,
            Coordinator coordinator,
            Leases leases,
            Shelves shelves,
            String... settings) {
        Limits limits = TestService.sharedBean(Limits.class);
        WatchSettings watch = new Binder(new MapConfigurationPropertySource(Stream.of(settings)
                        .map(setting -> setting.split("=", 2))
                        .collect(Collectors.toMap(pair -> "watch." + pair[0], pair -> pair[1]))))
                .bindOrCreate("watch", WatchSettings.class);
        KafkaCluster cluster = new KafkaCluster(name, Map.of(), isManaged, limits) {
            @Override
            public long now() {
                return ModelCluster.this.now();
            }

            @Override
            public ClusterReader connect() {
                return new ClusterReader(ModelCluster.this, limits.clusterTimeout());
            }
        };
        Assigner assigner = TestService.sharedBean(Assigner.class);
        SteeringContext context = new SteeringContext(
                name,
                rules,
                coordinator,
                leases,
                assigner,
                watch.window().toMillis(),
                Duration.ofMinutes(1),
                Duration.ofHours(1));
        return new ClusterWatch(
                cluster,
                watch,
                assigner,
                limits,
                new ClusterSteering(context, shelves, steering),
                shelves,
                fleet -> fleets.getOrDefault(fleet, new TreeMap<>()));
    }

    @Override
    public long now() {
        return EPOCH + 1000L * now;
    }

    @Override
    public Collection<GroupListing> list(ListGroupsOptions which, Duration limit) throws ExecutionException {
        if (isDown) {
            throw new ExecutionException(new TimeoutException());
        }
        List<GroupListing> listed = new ArrayList<>();
        groups.forEach((id, group) -> {
            ConsumerGroupDescription description = group.description();
            if (!coordinatorsAreLoading && (description != null || listsEmptyGroups)) {
                GroupState state = description == null ? GroupState.EMPTY : description.groupState();
                listed.add(new GroupListing(id, Optional.empty(), "consumer", Optional.of(state)));
            }
        });
        return listed;
    }

    private <V> Map<String, Future<V>> answer(Collection<String> keys, Function<String, Future<V>> each) {
        return keys.stream().collect(Collectors.toMap(key -> key, each));
    }

    @Override
    public Map<String, Future<ConsumerGroupDescription>> describe(Collection<String> groupIds, Duration limit) {
        boolean isSpoilt = groupIds.stream().anyMatch(garbled::contains);
        return answer(groupIds, id -> {
            ConsumerGroupDescription description =
                    groups.containsKey(id) ? groups.get(id).description() : null;
            return coordinatorsAreLoading
                    ? failedFuture(new TimeoutException())
                    : isSpoilt
                            ? failedFuture(new SchemaException("Malformed"))
                            : description == null
                                    ? failedFuture(new GroupIdNotFoundException(id))
                                    : completedFuture(description);
        });
    }

    @Override
    public Map<String, Future<Map<TopicPartition, OffsetAndMetadata>>> committed(
            Collection<String> groupIds, Duration limit) {
        int[] fetched = {0};
        return answer(groupIds, id -> {
            Map<TopicPartition, OffsetAndMetadata> offsets =
                    groups.containsKey(id) ? groups.get(id).offsets() : Map.of();
            fetched[0] += offsets.size();
            largestFetch = Math.max(largestFetch, fetched[0]);
            return coordinatorsAreLoading ? failedFuture(new TimeoutException()) : completedFuture(offsets);
        });
    }

    @Override
    public Map<String, Future<TopicDescription>> topics(Collection<String> names, Duration limit) {
        return answer(
                names,
                name -> !topics.containsKey(name)
                        ? failedFuture(new UnknownTopicOrPartitionException())
                        : completedFuture(new TopicDescription(
                                name,
                                false,
                                topics.get(name).partitions.stream()
                                        .map(log -> new TopicPartitionInfo(
                                                log.id.partition(),
                                                log.hasLeader ? BROKER : null,
                                                List.of(BROKER),
                                                List.of()))
                                        .toList(),
                                Set.of(),
                                topics.get(name).id)));
    }

    private ModelLog log(TopicPartition partition) {
        return topics.get(partition.topic()).partitions.get(partition.partition());
    }

    @Override
    public LogOffsets offsets(Collection<TopicPartition> partitions, Position which, Duration limit)
            throws ExecutionException {
        Map<TopicPartition, ListOffsetsResultInfo> found = new HashMap<>();
        partitions.stream().map(this::log).filter(log -> log.isReachable).forEach(log -> {
            long offset = switch (which) {
                case END -> log.end - log.endError;
                case LAST_STABLE -> log.stable;
                case START -> log.start;
            };
            found.put(log.id, new ListOffsetsResultInfo(offset, -1, Optional.empty()));
        });
        if (found.isEmpty() && !partitions.isEmpty()) {
            throw new ExecutionException(new TimeoutException());
        }
        return new LogOffsets(now(), found);
    }

    @Override
    public Map<TopicPartition, ListOffsetsResultInfo> firstFrom(Map<TopicPartition, Long> timestamps, Duration limit) {
        lookups.add(timestamps.size());
        return timestamps.keySet().stream()
                .filter(partition -> answersLookups && log(partition).isReachable)
                .collect(Collectors.toMap(
                        partition -> partition, partition -> log(partition).firstFrom(timestamps.get(partition))));
    }

    @Override
    public Map<String, Long> retentions(Collection<String> names, Duration limit) {
        return retentions;
    }

    @Override
    public void close() {}
}
