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

    private record Last(int generation, List<TopicPartition> partitions) {}

    private final String name;
    private final Strategy strategy;
    private Settings settings = Settings.DEFAULT;
    private ConsumerSettings kafka = new ConsumerSettings(Map.of());
    private Leader leader;
    private int host = UserData.NO_HOST;
    private boolean cooperative;

    /** Kafka assigns wherever it reads the answer to its JoinGroup, which may be in a commit and not in {@code poll}. */
    private volatile @Nullable Wrapper wrapping;

    private volatile Last last = new Last(-1, List.of());

    ConsumerAssignor(String name, Strategy strategy) {
        this.name = name;
        this.strategy = strategy;
        leader = new Leader(name, strategy, this::planByCount);
    }

    /** Kafka calls this while it constructs the consumer, which is the last harmless moment to fail. */
    @Override
    public void configure(Map<String, ?> properties) {
        if (Stream.of(Subscription.class.getMethods())
                .noneMatch(method -> method.getName().equals("rackId"))) {
            throw new KafkaException(getClass().getName()
                    + " needs kafka-clients 3.4 or later. Upgrade the client, or take the class out of " + STRATEGIES
                    + ".");
        }
        settings = Settings.of(properties);
        kafka = new ConsumerSettings(properties);
        planWith(this::planByCount);
        // Without a list it is not a consumer that runs this, and the machine says nothing about the members.
        if (ConfigDef.parseType(STRATEGIES, properties.get(STRATEGIES), ConfigDef.Type.LIST) instanceof List<?> list) {
            cooperative = list.stream().allMatch(ConsumerAssignor::isKnownToBeCooperative);
            CRC32C hash = new CRC32C();
            hash.update(
                    requireNonNullElseGet(settings.host(), () -> Machine.NAME).getBytes(UTF_8));
            host = (int) hash.getValue();
        }
    }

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
        last = new Last(
                metadata.generationId(),
                assignment.partitions().stream().sorted(UserData.ORDER).toList());
        Wrapper.polling().ifPresent(wrapper -> wrapper.assigned(metadata, last.partitions, cooperative, byLoad()));
    }

    /**
     * While an eager assignor is on its list a consumer gives up everything before it rejoins, and only its user data
     * keeps the group sticky. Otherwise Kafka tells the leader what it holds.
     */
    @Override
    public ByteBuffer subscriptionUserData(Set<String> topics) {
        Last known = last;
        wrapping = Wrapper.polling().orElse(null);
        MemberReport report = Optional.ofNullable(wrapping)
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
                Optional.ofNullable(wrapping),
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
    private static final class Machine {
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
