package dev.allot.diagnose.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.allot.cluster.watch.LiveCase;
import dev.allot.plugin.Broker;
import dev.allot.plugin.Feed;
import dev.allot.testing.RealConsumers;
import dev.allot.testing.TestService;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Groups on a real broker, on Kafka's defaults unless a case says otherwise, diagnosed from a live sample of 15 seconds. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("long")
class RealVerdictsIT {
    private static final double FAST = 1e6;

    private static Broker broker;
    private static TestService service;
    private static KafkaProducer<byte[], byte[]> transactional;
    private static final Map<String, Feed> FEEDS = new HashMap<>();

    @BeforeAll
    static void start() throws Exception {
        broker = new Broker();
        for (String topic : List.of(
                "behind",
                "half-speed",
                "half-of-2",
                "half-of-4",
                "bursts",
                "transaction",
                "offline",
                "uncommitted",
                "retention")) {
            FEEDS.put(topic, new Feed(broker, topic, new double[6]));
        }
        // These two make Kafka's own topics, which must not come to lie on the second broker.
        transactional = producer(Map.of("transactional.id", "open", "transaction.timeout.ms", 300_000));
        transactional.initTransactions();
        commitZero("uncommitted", 4);
        broker.addOfflinePartition("offline", 6);
        service = TestService.start("allot.clusters.main.bootstrap.servers=" + broker.address());
    }

    @AfterAll
    static void stop() {
        service.close();
        transactional.close(Duration.ZERO);
        FEEDS.values().forEach(Feed::close);
        broker.close();
    }

    private static KafkaProducer<byte[], byte[]> producer(Map<String, Object> more) {
        return LiveCase.producer(broker, more);
    }

    private static void commitZero(String name, int partitions) {
        broker.commit(name, name, partitions, 0);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Closing waits for them.
    private static void sendAtOnce(String topic, int each) {
        try (var producer = producer(Map.of())) {
            IntStream.range(0, 6 * each)
                    .forEach(record -> producer.send(new ProducerRecord<>(topic, record % 6, null, new byte[8])));
        }
    }

    private static void sendSteadily(String topic, double each) {
        FEEDS.get(topic).setRates(DoubleStream.generate(() -> each).limit(6).toArray());
    }

    /** The group has its topic's name. */
    private static RealConsumers group(String name, Map<String, String> settings, double... speeds) {
        RealConsumers group = new RealConsumers(broker, name, List.of(name));
        DoubleStream.of(speeds).forEach(speed -> group.start(speed, settings));
        await().atMost(Duration.ofMinutes(1))
                .until(() -> group.all.stream().noneMatch(reader -> reader.held.isEmpty()));
        await().atMost(Duration.ofMinutes(1)).until(() -> broker.describe(name).groupState() == GroupState.STABLE);
        return group;
    }

    private static JsonNode diagnose(String name) {
        JsonNode request = service.api()
                .get("/clusters/main/groups/" + name + "?sampleMs=15000")
                .ok()
                .get("request");
        return service.api().post("/comparisons", request).ok();
    }

    private static List<String> codes(JsonNode answer) {
        return answer.get("findings").findValuesAsString("code");
    }

    /** A batch of 500 takes 50 seconds, and a commit waits for it. */
    @Test
    void twoConsumersThatReadTwentyOfThirtyRecordsASecondAreNotHealthy() throws Exception {
        commitZero("behind", 6);
        try (RealConsumers group = group("behind", Map.of(), 10, 10)) {
            sendAtOnce(group.id, 700);
            sendSteadily(group.id, 5);
            JsonNode answer = diagnose(group.id);

            assertThat(codes(answer)).as("%s", answer.get("findings")).containsAnyOf("falling-behind", "unclear");
            assertThat(answer.at("/recommendation/action").asString()).isIn("scale", "investigate");
        }
    }

    @Test
    void aMemberAtHalfSpeedIsNamed() throws Exception {
        try (RealConsumers group = group("half-speed", Map.of(), FAST, 100, FAST)) {
            sendSteadily(group.id, 100);
            Thread.sleep(10_000);
            JsonNode answer = diagnose(group.id);

            assertThat(codes(answer)).as("%s", answer.get("findings")).containsExactly("slow-member");
            assertThat(answer.at("/findings/0/figures/readPerSecond").asDouble())
                    .isBetween(80.0, 110.0);
        }
    }

    /** Among four members, six partitions do not divide evenly. */
    @ParameterizedTest
    @ValueSource(ints = {2, 4})
    void aHalfSpeedPodIsNamedWhereTheOthersHaveLittleToSpare(int members) throws Exception {
        double speed = members == 2 ? 360 : 240;
        try (RealConsumers group = group(
                "half-of-" + members,
                Map.of("max.poll.records", "50"),
                DoubleStream.generate(() -> speed).limit(members).toArray())) {
            RealConsumers.Reader slow =
                    Collections.max(group.all, Comparator.comparingInt(reader -> reader.held.size()));
            slow.recordsPerSecond /= 2;
            sendSteadily(group.id, 90);
            Thread.sleep(20_000);
            JsonNode answer = diagnose(group.id);

            assertThat(codes(answer)).as("%s", answer.get("findings")).containsExactly("slow-member");
            JsonNode named = answer.at("/current/assignment")
                    .get(answer.at("/findings/0/members/0").asString());
            assertThat(named.get(group.id).valueStream().map(JsonNode::asInt))
                    .containsExactlyInAnyOrderElementsOf(
                            slow.held.stream().map(TopicPartition::partition).toList());
        }
    }

    @Test
    void aHealthyGroupWithABurstEvery45SecondsIsNeverToldToScale() throws Exception {
        ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
        try (RealConsumers group = group("bursts", Map.of(), 300, 300)) {
            sendSteadily(group.id, 10);
            Future<?> bursts = clock.scheduleAtFixedRate(() -> sendAtOnce(group.id, 2000), 10, 45, TimeUnit.SECONDS);
            for (int sample = 0; sample < 4; sample++) {
                JsonNode answer = diagnose(group.id);
                assertThat(codes(answer)).as("%s", answer.get("findings")).isSubsetOf("unclear");
            }
            assertThat(bursts).isNotDone();
        } finally {
            clock.shutdownNow();
        }
    }

    @Test
    void anOpenTransactionIsNotBlamedOnTheConsumer() throws Exception {
        try (RealConsumers group = group("transaction", Map.of("isolation.level", "read_committed"), FAST, FAST)) {
            sendSteadily(group.id, 50);
            transactional.beginTransaction();
            transactional
                    .send(new ProducerRecord<>(group.id, 2, null, new byte[8]))
                    .get();
            JsonNode answer = diagnose(group.id);

            assertThat(codes(answer)).containsExactly("open-transaction");
            assertThat(answer.at("/findings/0/partitions/transaction").toString())
                    .isEqualTo("[2]");

            // The step says that this ends it.
            try (var restarted = producer(Map.of("transactional.id", "open"))) {
                restarted.initTransactions();
            }
            assertThat(codes(diagnose(group.id))).isEmpty();
        }
    }

    @Test
    void anOfflinePartitionIsFound() {
        try (RealConsumers group = group("offline", Map.of(), FAST, FAST)) {
            sendSteadily(group.id, 20);
            assertThat(codes(diagnose(group.id))).containsExactly("offline-partition");
        }
    }

    @Test
    void recordsOfPartitionsWithoutACommitCountAsWaiting() {
        try (RealConsumers group = group("uncommitted", Map.of("enable.auto.commit", "false"), FAST, FAST)) {
            sendAtOnce(group.id, 12_000);
            sendSteadily(group.id, 1);
            JsonNode request = service.api()
                    .get("/clusters/main/groups/uncommitted?sampleMs=4000")
                    .ok()
                    .get("request");

            assertThat(request.at("/topics/0/lag")
                            .valueStream()
                            .mapToDouble(JsonNode::asDouble)
                            .sum())
                    .isBetween(72_000.0, 73_000.0);
            assertThat(codes(service.api().post("/comparisons", request).ok())).contains("not-committing");
        }
    }

    @Test
    void recordsThatWereDeletedUnreadAreFound() throws Exception {
        commitZero("retention", 6);
        sendAtOnce("retention", 100);
        broker.admin
                .deleteRecords(Map.of(new TopicPartition("retention", 1), RecordsToDelete.beforeOffset(50)))
                .all()
                .get();
        JsonNode request =
                service.api().get("/clusters/main/groups/retention").ok().get("request");

        assertThat(codes(service.api().post("/comparisons", request).ok()))
                .containsExactly("no-members", "near-retention");
    }
}
