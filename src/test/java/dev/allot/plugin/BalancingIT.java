package dev.allot.plugin;

import static java.util.Objects.requireNonNullElse;
import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import dev.allot.plugin.config.ConsumerSettings;
import dev.allot.plugin.traffic.Sampler;
import dev.allot.plugin.traffic.TrafficProbe;
import dev.allot.testing.Logged;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.DoubleStream;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.listener.MessageListener;
import org.springframework.kafka.listener.MessageListenerContainer;

/** The ways to balance by load, against a real broker. The loads differ so much that a busy machine cannot blur them. */
class BalancingIT {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** One partition has more than the other five, so only counts of 1 and 5 are balanced. */
    private static final double[] ONE_HOT = {500, 50, 50, 50, 50, 50};

    private static Broker broker;

    @BeforeAll
    static void start() throws Exception {
        broker = new Broker();
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    private static Map<String, Object> weighted(Object... more) throws Exception {
        Map<String, Object> settings = new HashMap<>(Map.of(
                "partition.assignment.strategy",
                List.of(Broker.packaged("WeightedConsumerAssignor")),
                "heartbeat.interval.ms",
                200));
        for (int at = 0; at < more.length; at += 2) {
            settings.put((String) more[at], more[at + 1]);
        }
        return settings;
    }

    @ParameterizedTest(name = "producer's clock off by {0} minutes")
    @ValueSource(ints = {0, -30, 30})
    void consumersBalanceByTrafficWithTheirOwnCredentials(int minutes) throws Exception {
        String id = "clock" + minutes;
        Map<String, Object> settings = weighted(
                "bootstrap.servers",
                "127.0.0.1:" + broker.saslPort,
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"allot\" password=\"right\";");
        try (Feed feed = new Feed(broker, id, new double[6]);
                BusyGroup group = new BusyGroup(broker, id, feed, new double[6])) {
            feed.setClockError(Duration.ofMinutes(minutes));
            feed.setRates(new double[] {5000, 500, 500, 500, 500, 500});
            group.join(1, settings, identity());
            group.awaitCounts(6);
            group.join(1, settings, identity());

            group.awaitCounts(1, 5);
            group.assertEveryRecordReadByOneOwnerAtATime();
            await().until(() -> Thread.getAllStackTraces().keySet().stream()
                    .noneMatch(thread -> thread.getName().matches("allot-traffic|.*-allot")));
        }
    }

    @Test
    void aBrokerBalancesByTrafficAndSamplesOnlyForGroupsThatUseIt() throws Exception {
        Map<String, Object> settings = Map.of("group.protocol", "consumer", "group.remote.assignor", "allot-weighted");
        try (Feed feed = new Feed(broker, "on-broker", ONE_HOT);
                Feed unread = new Feed(broker, "unread", ONE_HOT);
                BusyGroup group = new BusyGroup(broker, "on-broker", feed, new double[6])) {
            group.join(1, settings, identity());
            group.awaitCounts(6);
            // As in a broker that has just become the group's coordinator, nobody has named a topic to this one.
            Sampler fresh = Sampler.shared(
                    Map.of("node.id", 1, "allot.sampler.bootstrap.servers", broker.address()),
                    "allot-weighted",
                    Duration.ofSeconds(5));
            // The broker's own sampler needs two readings, 3 seconds apart.
            Thread.sleep(10_000);
            assertThat(fresh.rates(idOf(feed))).hasSize(6);
            assertThat(fresh.rates(idOf(unread))).isNull();
            group.join(1, settings, identity());

            group.awaitCounts(1, 5);
            group.assertEveryRecordReadByOneOwnerAtATime();
        }
    }

    private static Uuid idOf(Feed feed) throws Exception {
        return broker.admin
                .describeTopics(List.of(feed.topic))
                .allTopicNames()
                .get()
                .get(feed.topic)
                .topicId();
    }

    @Test
    void timestampsThatTrailMakeNoTopicLookCold() throws Exception {
        try (Feed mirrored = new Feed(broker, "mirrored", new double[1])) {
            mirrored.setClockError(Duration.ofSeconds(-3));
            mirrored.setRates(new double[] {1000});
            await().atMost(PATIENCE).until(() -> mirrored.mark()[0] > 6000);

            assertThat(probe(mirrored, 1, Duration.ofSeconds(5))[0]).isBetween(750.0, 1250.0);
        }
    }

    private static double[] probe(Feed feed, int partitions, Duration window) throws Exception {
        return new TrafficProbe(new ConsumerSettings(Map.of("bootstrap.servers", broker.address())))
                .rates(new Topics(List.of(new Topic(feed.topic, partitions))), window)
                .get(feed.topic);
    }

    /** Waiting for it would use up the leader's time, and the group would be balanced by count, as the control is. */
    @Test
    void anOfflinePartitionSpoilsNoOtherReading() throws Exception {
        double[] costs = new double[7];
        try (Feed feed = new Feed(broker, "offline", ONE_HOT);
                BusyGroup group = new BusyGroup(broker, "offline", feed, costs);
                BusyGroup control = new BusyGroup(broker, "offline-control", feed, costs)) {
            Map<String, Object> kafkas = weighted(
                    "partition.assignment.strategy",
                    CooperativeStickyAssignor.class.getName(),
                    "metadata.max.age.ms",
                    500);
            control.join(1, kafkas, identity());
            // The groups' own topic must not come to lie on the second broker.
            control.awaitCounts(6);
            broker.addOfflinePartition("offline", 6);
            group.join(1, weighted(), SelfBalancing::wrap);
            group.awaitCounts(7);
            group.join(1, weighted(), SelfBalancing::wrap);
            control.join(1, kafkas, identity());

            group.awaitCounts(1, 6);
            control.awaitCounts(3, 4);
            assertThat(probe(feed, 7, Duration.ofSeconds(5))[6]).isNaN();
        }
    }

    /** It takes 25 ms for each record, inside {@code poll}. */
    public static final class SlowDeserializer extends ByteArrayDeserializer {
        @Override
        public byte[] deserialize(String topic, byte[] data) {
            LockSupport.parkNanos(25_000_000);
            return data;
        }
    }

    @Test
    void aMemberThatIsSlowInItsDeserializerIsRelieved() throws Exception {
        Map<String, Object> settings = weighted(
                "partition.assignment.strategy",
                WeightedConsumerAssignor.class.getName(),
                "allot.window.ms",
                1000,
                "max.poll.records",
                10,
                "auto.commit.interval.ms",
                200);
        try (Feed feed = new Feed(broker, "deserializer", new double[8]);
                BusyGroup group = new BusyGroup(broker, "deserializer", feed, new double[8])) {
            group.join(1, settings, SelfBalancing::wrap);
            settings.put("value.deserializer", SlowDeserializer.class);
            group.join(1, settings, SelfBalancing::wrap);
            group.awaitCounts(4, 4);
            feed.setRates(DoubleStream.generate(() -> 20).limit(8).toArray());

            await().atMost(PATIENCE).until(() -> group.counts().get(0) >= 6);
        }
    }

    @Test
    void aGroupOnTheOldestClientThatIsSupportedBalancesItself() throws Exception {
        try (Feed feed = new Feed(broker, "old-client", new double[8]);
                OldClient fast = new OldClient(broker, feed, 1);
                OldClient slow = new OldClient(broker, feed, 40)) {
            await().atMost(PATIENCE).until(() -> fast.held() == 4 && slow.held() == 4);
            feed.setRates(DoubleStream.generate(() -> 10).limit(8).toArray());

            await().atMost(PATIENCE).until(() -> fast.held() >= 6 && fast.held() + slow.held() == 8);
            assertThat(slow.output()).contains("Kafka version: 3.4.", "asks for a rebalance");
            assertThat(fast.output() + slow.output()).doesNotContainPattern("(WARN|ERROR) +dev.allot");
        }
    }

    /** Both listeners get the same traffic, so only measuring can show that one is slow. */
    @Test
    void springsListenersRelieveASlowOneByThemselves() throws Exception {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                broker.address(),
                "group.id",
                "spring",
                "partition.assignment.strategy",
                WeightedConsumerAssignor.class.getName(),
                "allot.window.ms",
                1000,
                "heartbeat.interval.ms",
                200,
                "max.poll.records",
                10);
        var factory =
                new DefaultKafkaConsumerFactory<>(settings, ByteArrayDeserializer::new, ByteArrayDeserializer::new);
        factory.addPostProcessor(SelfBalancing::wrap);
        var fast = listener(factory, Duration.ofMillis(5));
        var slow = listener(factory, Duration.ofMillis(40));
        try (Feed feed = new Feed(broker, "spring", new double[8])) {
            fast.start();
            slow.start();
            await().atMost(PATIENCE).until(() -> held(fast) == 4 && held(slow) == 4);
            feed.setRates(DoubleStream.generate(() -> 10).limit(8).toArray());

            await().atMost(PATIENCE).until(() -> held(fast) >= 6 && held(fast) + held(slow) == 8);
        } finally {
            fast.stop();
            slow.stop();
        }
    }

    private static MessageListenerContainer listener(ConsumerFactory<byte[], byte[]> factory, Duration each) {
        ContainerProperties properties = new ContainerProperties("spring");
        properties.setPollTimeout(200);
        properties.setMessageListener(
                (MessageListener<byte[], byte[]>) record -> LockSupport.parkNanos(each.toNanos()));
        return new KafkaMessageListenerContainer<>(factory, properties);
    }

    private static int held(MessageListenerContainer container) {
        return requireNonNullElse(container.getAssignedPartitions(), List.of()).size();
    }

    @Test
    void aWrappedConsumerUnderKip848OnlyPassesCallsThrough() throws Exception {
        try (Logged logged = new Logged("dev.allot.plugin");
                Feed feed = new Feed(broker, "wrapped-848", ONE_HOT);
                BusyGroup group = new BusyGroup(broker, "wrapped-848", feed, new double[6])) {
            group.join(1, Map.of("group.protocol", "consumer"), SelfBalancing::wrap);
            await().atMost(PATIENCE).until(() -> feed.mark()[0] > 500);

            group.assertEveryRecordReadByOneOwnerAtATime();
            assertThat(logged.lines()).singleElement().asString().contains("cannot act");
        }
    }

    @Test
    void theJarNamesItsVersion() throws Exception {
        assertThat(Broker.packaged("SelfBalancing").getPackage().getImplementationVersion())
                .matches("\\d+\\.\\d+\\..+");
    }
}
