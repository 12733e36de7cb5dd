package dev.allot.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElseGet;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Subscription;
import dev.allot.core.strategy.Strategy;
import dev.allot.plugin.config.ConsumerSettings;
import dev.allot.plugin.config.Settings;
import dev.allot.plugin.control.Balancer.MemberReport;
import dev.allot.plugin.control.Wrapper;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/** A strategy under the classic group protocol. Each consumer has its own instance, and the leader's assigns. */
abstract class ConsumerAssignor implements ConsumerPartitionAssignor, Configurable {
    private static final String STRATEGIES = "partition.assignment.strategy";

    private record LastAssignment(int generation, List<TopicPartition> partitions) {}

    private final String name;
    private final Strategy strategy;
    private Settings settings = Settings.DEFAULT;
    private ConsumerSettings kafka = new ConsumerSettings(Map.of());
    private Leader leader;
    private int host = UserData.NO_HOST;
    private boolean cooperative;

    /**
     * The wrapper that was polling when this consumer last joined. It is kept because Kafka's
     * {@code AbstractCoordinator} calls {@link #assign} wherever it reads the JoinGroup response, which may be in a
     * commit and not in {@code poll}.
     */
    private volatile @Nullable Wrapper joiningWrapper;

    private volatile LastAssignment last = new LastAssignment(-1, List.of());

    ConsumerAssignor(String name, Strategy strategy) {
        this.name = name;
        this.strategy = strategy;
        leader = new Leader(name, strategy, this::planByCount);
    }

    /** Kafka calls this while it constructs the consumer, which is the last harmless moment to fail. */
    @Override
    public void configure(Map<String, ?> properties) {
        // Subscription.rackId() came with KIP-881. Without this check an older client would fail in its first
        // rebalance.
        if (Stream.of(Subscription.class.getMethods())
                .noneMatch(method -> method.getName().equals("rackId"))) {
            throw new KafkaException(getClass().getName()
                    + " needs kafka-clients 3.4 or later. Upgrade the client, or take the class out of " + STRATEGIES
                    + ".");
        }
        settings = Settings.of(properties);
        kafka = new ConsumerSettings(properties);
        planWith(this::planByCount);
        // Only a real consumer has this list. Any other caller, such as the service, runs all members on one machine,
        // whose name says nothing about their hosts.
        if (ConfigDef.parseType(STRATEGIES, properties.get(STRATEGIES), ConfigDef.Type.LIST) instanceof List<?> list) {
            cooperative = list.stream().allMatch(ConsumerAssignor::isKnownToBeCooperative);
            CRC32C hash = new CRC32C();
            hash.update(
                    requireNonNullElseGet(settings.host(), () -> LocalHost.NAME).getBytes(UTF_8));
            host = (int) hash.getValue();
        }
    }

    /**
     * Kafka's {@code ConsumerCoordinator} rebalances cooperatively only if every assignor on the list can (KIP-429),
     * and does not tell an assignor which protocol it chose.
     */
    private static boolean isKnownToBeCooperative(Object assignor) {
        String className = assignor instanceof Class<?> type ? type.getName() : assignor.toString();
        return className.equals(CooperativeStickyAssignor.class.getName())
                || className.startsWith(ConsumerAssignor.class.getPackageName() + ".");
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public List<RebalanceProtocol> supportedProtocols() {
        return List.of(RebalanceProtocol.COOPERATIVE, RebalanceProtocol.EAGER);
    }

    @Override
    public void onAssignment(Assignment assignment, ConsumerGroupMetadata metadata) {
        last = new LastAssignment(
                metadata.generationId(),
                assignment.partitions().stream().sorted(UserData.ORDER).toList());
        Wrapper.polling().ifPresent(wrapper -> wrapper.assigned(metadata, last.partitions, cooperative, byLoad()));
    }

    /**
     * While an eager assignor is on its list, a consumer gives up everything before it rejoins, so only its user data
     * can keep the group sticky. A cooperative consumer needs no such memory, since Kafka tells the leader what it owns
     * (KIP-429).
     */
    @Override
    public ByteBuffer subscriptionUserData(Set<String> topics) {
        LastAssignment known = last;
        joiningWrapper = Wrapper.polling().orElse(null);
        MemberReport report = Optional.ofNullable(joiningWrapper)
                .map(wrapper -> wrapper.joining(settings, kafka, topics, known.partitions, byLoad()))
                .orElse(MemberReport.NONE);
        return new UserData(
                        known.generation,
                        cooperative ? List.of() : known.partitions,
                        host,
                        byLoad() ? settings.capacity() : 1,
                        report.ask(),
                        report.costs())
                .encode();
    }

    @Override
    public GroupAssignment assign(Cluster cluster, GroupSubscription subscriptions) {
        long start = System.nanoTime();
        return leader.assign(
                new ConsumerGroup(cluster, subscriptions.groupSubscription(), settings),
                cluster,
                cooperative,
                Optional.ofNullable(joiningWrapper),
                start);
    }

    private Plan planByCount(ConsumerGroup consumers, Group group) {
        return Plan.of(group, strategy);
    }

    final void planWith(Planner planner) {
        leader =
                new Leader(kafka.groupId().isEmpty() ? name : name + " assigned " + kafka.groupId(), strategy, planner);
    }

    private boolean byLoad() {
        return strategy.uses().contains(Strategy.Input.WEIGHTS);
    }

    final Settings settings() {
        return settings;
    }

    final ConsumerSettings kafka() {
        return kafka;
    }

    /** Looked up once, and only if it is needed. */
    private static final class LocalHost {
        static final String NAME = lookUp();

        private static String lookUp() {
            try {
                return InetAddress.getLocalHost().getHostName();
            } catch (UnknownHostException e) {
                // The consumers of this process still share it.
                return UUID.randomUUID().toString();
            }
        }
    }
}
