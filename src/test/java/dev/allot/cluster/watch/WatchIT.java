package dev.allot.cluster.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import dev.allot.cluster.watch.LiveCase.Trouble;
import dev.allot.plugin.Broker;
import dev.allot.testing.Api;
import dev.allot.testing.RealConsumers;
import dev.allot.testing.Server;
import dev.allot.testing.TestService;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import tools.jackson.databind.JsonNode;

/** The watch on a real broker, with a short window. A second cluster is configured, and is dead throughout. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("long")
class WatchIT {
    private static final Map<String, String> QUICK =
            Map.of("auto.commit.interval.ms", "500", "max.poll.records", "25", "heartbeat.interval.ms", "300");

    private static Broker broker;
    private static TestService service;

    @BeforeAll
    static void start() throws Exception {
        broker = new Broker();
        service = TestService.start(
                "allot.clusters.dead.bootstrap.servers=127.0.0.1:" + Server.freePort(),
                "allot.clusters.main.bootstrap.servers=" + broker.address(),
                "allot.watch.groups=[^_].*",
                "allot.watch.interval=1s",
                "allot.watch.window=25s");
    }

    @AfterAll
    static void stop() {
        service.close();
        broker.close();
    }

    private static ConditionFactory patiently() {
        return await().atMost(Duration.ofMinutes(2)).pollInterval(Duration.ofMillis(500));
    }

    private static JsonNode health(String group) {
        return service.api()
                .get("/clusters/main/groups/" + Api.segment(group) + "/health")
                .json();
    }

    private static List<String> codes(String group) {
        return health(group).path("findings").findValuesAsString("code");
    }

    private static void awaitStatus(String group, String status) {
        patiently()
                .untilAsserted(() -> assertThat(health(group).get("status").asString())
                        .as(() -> health(group).toString().replaceAll(",\"request\".*", ""))
                        .isEqualTo(status));
    }

    private static String metrics() {
        return service.api().get("/actuator/prometheus").text();
    }

    private static void create(String topic, Map<String, String> settings) throws Exception {
        broker.admin
                .createTopics(List.of(new NewTopic(topic, 1, (short) 1).configs(settings)))
                .all()
                .get();
    }

    private static void commit(String group, String topic, long offset) {
        broker.commit(group, topic, 1, offset);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Closing waits for them.
    private static void sendAged(String topic, DoubleStream secondsAgo) {
        long now = System.currentTimeMillis();
        try (var producer = LiveCase.producer(broker, Map.of())) {
            secondsAgo.forEach(
                    age -> producer.send(new ProducerRecord<>(topic, 0, now - (long) (1000 * age), null, new byte[8])));
        }
    }

    @Test
    void eachTroubleIsRaisedAndIsClearedAfterItsCure() throws Exception {
        Map<Trouble, LiveCase> cases = new EnumMap<>(Trouble.class);
        try {
            for (Trouble trouble : Trouble.values()) {
                cases.put(trouble, new LiveCase(broker, trouble.groupId(), QUICK));
            }
            for (Trouble trouble : Trouble.values()) {

                awaitStatus(trouble.groupId(), "healthy");
                cases.get(trouble).begin(trouble, Duration.ofSeconds(2));
            }
            cases.forEach((trouble, group) -> patiently()
                    .untilAsserted(
                            () -> assertThat(codes(group.id)).as(group.id).contains(trouble.code)));

            assertThat(metrics())
                    .contains(
                            "allot_watch_finding{code=\"stuck-partition\",group=\"stuck\",kafka_cluster=\"main\",severity=\"critical\"} 1.0")
                    .contains("allot_watch_members_needed{group=\"stuck\",kafka_cluster=\"main\"} 3.0");
            JsonNode tooFew = health("too-few");
            assertThat(tooFew.at("/findings/0/since").asString())
                    .isLessThan(tooFew.get("readAt").asString());
            service.api().post("/comparisons", tooFew.get("request")).ok();
            assertThat(service.api()
                            .get("/clusters/main/groups/too-few/scale?membersPerReplica=2")
                            .ok()
                            .get("replicas")
                            .asInt())
                    .isEqualTo(3);

            for (LiveCase group : cases.values()) {
                group.cure();
            }
            cases.values().forEach(group -> awaitStatus(group.id, "healthy"));
        } finally {
            cases.values().parallelStream().forEach(LiveCase::close);
        }
    }

    @Test
    void theAgeOfRecordsFromBeforeTheWatchComesFromTheirTimestamps() throws Exception {
        create("old", Map.of());
        // Half of them came in a rush, so a straight line between the first and the last would be far off.
        IntToDoubleFunction age = offset -> offset < 5000 ? 200_000 - offset / 100.0 : 3 * (10_000.0 - offset);
        sendAged("old", IntStream.range(0, 10_000).mapToDouble(age));
        for (int offset : List.of(0, 4999, 5000, 9000)) {
            commit("old-" + offset, "old", offset);
        }
        for (int offset : List.of(0, 4999, 5000, 9000)) {
            awaitStatus("old-" + offset, "idle");
            patiently()
                    .untilAsserted(() -> assertThat(
                                    health("old-" + offset).get("lagSeconds").asDouble())
                            .isCloseTo(age.applyAsDouble(offset), withinPercentage(10)));
            assertThat(health("old-" + offset).get("lag").asInt()).isEqualTo(10_000 - offset);
        }
    }

    @Test
    void theMarkerAtTheEndOfAQuietTopicHasNoAgeAndDoesNotAgeWhatFollows() throws Exception {
        create("markers", Map.of());
        try (var producer = LiveCase.producer(broker, Map.of("transactional.id", "markers"))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>("markers", new byte[8])).get();
            producer.commitTransaction();
        }
        commit("markers", "markers", 1);
        awaitStatus("markers", "idle");
        patiently().until(() -> health("markers").get("series").size() >= 15);
        assertThat(health("markers").get("lag").asInt()).isOne();
        assertThat(health("markers").get("lagSeconds").asDouble()).isZero();

        Instant before = Instant.now();
        sendAged("markers", DoubleStream.generate(() -> 0).limit(100));
        JsonNode health =
                patiently().until(() -> health("markers"), now -> now.get("lag").asInt() == 101);
        JsonNode lastQuiet = health.get("series")
                .valueStream()
                .filter(point -> Instant.parse(point.get("at").asString()).isBefore(before))
                .reduce((first, second) -> second)
                .orElseThrow();
        assertThat(health.get("lagSeconds").asDouble())
                .isLessThanOrEqualTo(
                        Duration.between(Instant.parse(lastQuiet.get("at").asString()), Instant.now())
                                        .toMillis()
                                / 1e3);
    }

    @Test
    void recordsThatWillSoonBeDeletedAreFoundUntilRetentionIsRaised() throws Exception {
        create("expiring", Map.of("retention.ms", "3600000"));
        sendAged("expiring", DoubleStream.generate(() -> 3000).limit(200));
        commit("expiring", "expiring", 0);
        try (RealConsumers group = new RealConsumers(broker, "expiring", List.of("expiring"))) {
            group.start(0, QUICK);
            patiently().until(() -> codes("expiring").contains("near-retention"));

            var longer = new AlterConfigOp(new ConfigEntry("retention.ms", "86400000"), AlterConfigOp.OpType.SET);
            broker.admin
                    .incrementalAlterConfigs(
                            Map.of(new ConfigResource(ConfigResource.Type.TOPIC, "expiring"), List.of(longer)))
                    .all()
                    .get();
            patiently().until(() -> !codes("expiring").contains("near-retention"));
        }
    }

    @Test
    void theAdviceForATopicThatTheGroupHasDroppedEndsItsFinding() throws Exception {
        create("left", Map.of());
        create("kept", Map.of());
        try (RealConsumers before = new RealConsumers(broker, "moved", List.of("left", "kept"))) {
            before.start(1e6, QUICK);
            awaitStatus("moved", "healthy");
        }
        try (RealConsumers after = new RealConsumers(broker, "moved", List.of("kept"))) {
            after.start(1e6, QUICK);
            patiently().until(() -> codes("moved").contains("left-topic"));
            awaitStatus("moved", "healthy");

            sendAged("left", DoubleStream.generate(() -> 0).limit(100));
            awaitStatus("moved", "warning");
            patiently()
                    .until(() -> health("moved")
                            .at("/recommendation/steps/0/instruction")
                            .asString("")
                            .contains("--delete-offsets"));
            broker.tool(
                    "consumer.group.ConsumerGroupCommand", "--delete-offsets", "--group", "moved", "--topic", "left");
            patiently().until(() -> codes("moved").isEmpty());
            assertThat(after.deaths).isEmpty();
        }
    }

    @Test
    void aGroupThatIsDeletedWithALagIsAWarningAndItsAdviceFindsThePlace() throws Exception {
        create("owed", Map.of());
        sendAged(
                "owed",
                DoubleStream.concat(
                        DoubleStream.generate(() -> 7200).limit(40),
                        DoubleStream.generate(() -> 0).limit(60)));
        commit("deleted", "owed", 40);
        patiently()
                .ignoreExceptions()
                .untilAsserted(
                        () -> assertThat(health("deleted").path("lag").asInt()).isEqualTo(60));
        broker.admin.deleteConsumerGroups(List.of("deleted")).all().get();

        awaitStatus("deleted", "warning");
        assertThat(codes("deleted")).containsExactly("vanished");
        assertThat(health("deleted").get("lag").asInt()).isEqualTo(60);
        String anHourAgo = Instant.now()
                .minusSeconds(3600)
                .truncatedTo(ChronoUnit.SECONDS)
                .toString()
                .replace("Z", ".000Z");
        assertThat(broker.tool(
                        "consumer.group.ConsumerGroupCommand",
                        "--group",
                        "deleted",
                        "--reset-offsets",
                        "--topic",
                        "owed",
                        "--to-datetime",
                        anHourAgo,
                        "--dry-run"))
                .containsPattern("owed\\s+0\\s+40");
    }

    @Test
    void deletedGroupsAndTopicsLeaveAndOddNamesStayText() throws Exception {
        String odd = "a/b \"c\"\n} 1";
        create("goes", Map.of());
        create("stays", Map.of());
        sendAged("goes", DoubleStream.generate(() -> 0).limit(100));
        commit(odd, "goes", 0);
        commit(odd, "stays", 0);
        commit("_unwatched", "stays", 0);
        String series = "allot_watch_lag_records{group=\"a/b \\\"c\\\"\\n} 1\",kafka_cluster=\"main\"}";
        patiently().until(() -> metrics().contains(series + " 100.0"));

        broker.admin.deleteTopics(List.of("goes")).all().get();
        patiently().until(() -> metrics().contains(series + " 0.0"));
        broker.admin.deleteConsumerGroups(List.of(odd)).all().get();
        patiently().until(() -> !metrics().contains("a/b"));
        assertThat(metrics()).doesNotContain("_unwatched");
        service.api().get("/clusters/main/groups/_unwatched/health").problem(404);
    }

    @Test
    void theOverviewComesInPagesAndADeadClusterIsStale() throws Exception {
        create("paged", Map.of());
        for (int group = 0; group < 5; group++) {
            commit("Paged " + group, "paged", 0);
        }
        IntStream.range(0, 5).forEach(group -> awaitStatus("Paged " + group, "idle"));
        List<String> seen = new ArrayList<>();
        String cursor = "";
        do {
            JsonNode page = service.api()
                    .get("/clusters/main/health?search=paged&limit=2&cursor=" + cursor)
                    .ok();
            seen.addAll(page.findValuesAsString("groupId"));
            cursor = page.path("next").asString("");
        } while (!cursor.isEmpty());
        assertThat(seen).containsExactly("Paged 0", "Paged 1", "Paged 2", "Paged 3", "Paged 4");

        service.api().get("/clusters/main/health?cursor=eA").problem(400);
        for (String query : List.of(
                "catchUp=soon", "catchUp=0s", "targetUtilization=80", "targetUtilization=NaN", "membersPerReplica=0")) {
            service.api().get("/clusters/main/groups/Paged%200/scale?" + query).problem(400);
        }
        patiently().until(() -> service.api().get("/clusters/dead/health").ok().has("problem"));
        assertThat(service.api().get("/clusters/dead/health").ok().get("stale").asBoolean())
                .isTrue();
        service.api().get("/clusters/dead/groups/any/scale").problem(503);
        assertThat(metrics()).contains("allot_watch_stale{kafka_cluster=\"dead\"} 1.0");
    }

    @Test
    void pastItsLimitsTheWatchSaysWhatItLeavesOut() throws Exception {
        create("limited", Map.of());
        for (int group = 0; group < 5; group++) {
            commit("_limited-" + group, "limited", 0);
        }
        try (TestService small = TestService.start(
                "allot.clusters.main.bootstrap.servers=" + broker.address(),
                "allot.watch.groups=_limited.*",
                "allot.watch.max-groups=4",
                "allot.watch.max-partitions=3",
                "allot.watch.max-series=7")) {
            JsonNode overview = patiently()
                    .until(() -> small.api().get("/clusters/main/health").ok(), now -> now.has("readAt"));
            assertThat(overview.get("groups")).hasSize(3);
            assertThat(overview.get("leftOut").asInt()).isEqualTo(2);
            assertThat(small.api().metric("allot_watch_groups_left_out{kafka_cluster=\"main\",limit=\"series\"}"))
                    .isOne();
        }
    }
}
