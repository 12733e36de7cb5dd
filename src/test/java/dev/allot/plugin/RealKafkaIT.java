package dev.allot.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.allot.testing.Api;
import dev.allot.testing.Requests;
import dev.allot.testing.TestService;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.JoinGroupRequest;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The packaged plug-in and both imports, against a real broker. */
class RealKafkaIT {
    private static Broker broker;

    @BeforeAll
    static void start() throws Exception {
        broker = new Broker();
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    private static Map<String, Object> classic(Class<?>... assignors) {
        return Map.of("partition.assignment.strategy", List.of(assignors), "heartbeat.interval.ms", 200);
    }

    private static Map<String, Object> onBroker(String assignor) {
        return Map.of("group.protocol", "consumer", "group.remote.assignor", assignor);
    }

    private static void awaitStable(RunningGroup group, String assignor, int members) {
        await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
            ConsumerGroupDescription described = broker.describe(group.id);
            assertThat(described.groupState()).isEqualTo(GroupState.STABLE);
            assertThat(described.partitionAssignor()).isEqualTo(assignor);
            assertThat(described.members()).hasSize(members);
            assertThat(described.members().stream()
                            .mapToInt(member ->
                                    member.assignment().topicPartitions().size())
                            .sum())
                    .isEqualTo(group.topics.partitionCount());
        });
    }

    @ParameterizedTest
    @CsvSource({"classic, Sticky", "classic, Spread", "consumer, Sticky", "consumer, Spread"})
    void membersJoinAndLeaveWhileRecordsFlow(String protocol, String kind) throws Exception {
        String name = "allot-" + kind.toLowerCase(Locale.ROOT);
        boolean spread = kind.equals("Spread");
        Map<String, Object> settings =
                protocol.equals("classic") ? classic(Broker.packaged(kind + "ConsumerAssignor")) : onBroker(name);
        try (RunningGroup group = new RunningGroup(broker, protocol + kind)) {
            group.join("a", "x", settings);
            group.join("b", "xyz", settings);
            group.awaitOptimalLoads(spread);
            group.join("c", "yz", settings);
            group.join("d", "xz", settings);
            group.awaitOptimalLoads(spread);
            group.leave("b");
            group.awaitOptimalLoads(spread);

            awaitStable(group, name, 3);
            group.assertEveryRecordReadByOneOwnerAtATime();
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {RangeAssignor.class, CooperativeStickyAssignor.class})
    void takesOverByARollingUpgradeAndGivesBack(Class<?> kafkas) throws Exception {
        Class<?> ours = Broker.packaged("StickyConsumerAssignor");
        String theirName = kafkas == RangeAssignor.class ? "range" : "cooperative-sticky";
        try (RunningGroup group = new RunningGroup(broker, "from-" + theirName)) {
            group.join("a", "xy", classic(kafkas));
            group.join("b", "xyz", classic(kafkas));
            awaitStable(group, theirName, 2);

            roll(group, classic(ours, kafkas), theirName, "allot-sticky");
            roll(group, classic(ours), "allot-sticky", "allot-sticky");
            group.awaitOptimalLoads(false);

            roll(group, classic(ours, kafkas), "allot-sticky", "allot-sticky");
            roll(group, classic(kafkas), theirName, theirName);
            group.assertEveryRecordReadByOneOwnerAtATime();
        }
    }

    private static void roll(RunningGroup group, Map<String, Object> settings, String halfway, String atTheEnd) {
        group.leave("a");
        group.join("a", "xy", settings);
        awaitStable(group, halfway, 2);
        group.leave("b");
        group.join("b", "xyz", settings);
        awaitStable(group, atTheEnd, 2);
    }

    @Test
    void bothImportsAgreeWithWhatTheConsumersHold() throws Exception {
        try (RunningGroup classic = new RunningGroup(broker, "old");
                RunningGroup modern = new RunningGroup(broker, "new");
                TestService service = TestService.start(Stream.of("right", "wrong")
                        .flatMap(RealKafkaIT::clusterWithPassword)
                        .toArray(String[]::new))) {
            for (RunningGroup group : List.of(classic, modern)) {
                Map<String, Object> settings = new HashMap<>(
                        group == classic
                                ? classic(Broker.packaged("StickyConsumerAssignor"))
                                : onBroker("allot-sticky"));
                group.join("my app", "xy", settings);
                settings.put("group.instance.id", "pod-0");
                group.join("static", "xyz", settings);
                group.awaitOptimalLoads(false);
                awaitStable(group, "allot-sticky", 2);
                group.assertEveryRecordReadByOneOwnerAtATime();
            }
            Api api = service.api();
            String offsets = broker.tool("consumer.group.ConsumerGroupCommand", "--describe", "--all-groups");
            String members = broker.tool(
                    "consumer.group.ConsumerGroupCommand", "--describe", "--all-groups", "--members", "--verbose");
            String topics = broker.tool("TopicCommand", "--describe");

            for (RunningGroup group : List.of(classic, modern)) {
                JsonNode live =
                        api.get("/clusters/right/groups/" + group.id).ok().get("request");
                assertThat(live.get("previous").valueStream().map(Requests::partitions))
                        .containsExactlyInAnyOrderElementsOf(group.held().values());
                assertThat(live.get("running"))
                        .isEqualTo(Api.json(
                                "{'protocol': '%s', 'assignor': 'allot-sticky'}",
                                group == classic ? "classic" : "consumer"));
                assertThat(live.findValuesAsString("instanceId")).containsExactly("pod-0");
                assertThat(live.findValuesAsString("rack"))
                        .isEqualTo(group == classic ? List.of() : List.of(Broker.RACK, Broker.RACK));
                assertThat(live.at("/topics/0/replicaRacks/6/0").asString()).isEqualTo(Broker.RACK);
                api.assign(live).ok();
                for (String text : List.of(offsets, members, topics + members + offsets)) {
                    JsonNode pasted = api.post("/imports", text)
                            .ok()
                            .get("groups")
                            .valueStream()
                            .filter(one -> one.get("groupId").asString().equals(group.id))
                            .findFirst()
                            .orElseThrow();
                    assertThat(pasted.at("/request/previous")).isEqualTo(live.get("previous"));
                    assertThat(pasted.at("/request/running/protocol")).isEqualTo(live.at("/running/protocol"));
                    assertThat(pasted.findValues("clientId")).isEqualTo(live.findValues("clientId"));
                    assertThat(pasted.findValues("partitions")).isEqualTo(live.findValues("partitions"));
                }
            }

            assertThat(api.get("/clusters/right/groups").ok().get("items"))
                    .contains(
                            Api.json("{'groupId': 'old', 'protocol': 'classic', 'state': 'stable'}"),
                            Api.json("{'groupId': 'new', 'protocol': 'consumer', 'state': 'stable'}"));
            api.get("/clusters/right/groups/nope").problem(404);
            assertThat(api.get("/clusters/wrong/groups")
                            .problem(503)
                            .get("detail")
                            .asString())
                    .contains("credentials");
        }
    }

    @Test
    void aStoppedGroupHasLagButNoWeights() throws Exception {
        try (RunningGroup group = new RunningGroup(broker, "behind");
                TestService service = TestService.start("allot.clusters.main.bootstrap.servers=" + broker.address())) {
            group.join("a", "xyz", classic(RangeAssignor.class));
            group.assertEveryRecordReadByOneOwnerAtATime();
            group.leave("a");
            TopicPartition rewound = new TopicPartition("behind.x", 1);
            long end = broker.admin
                    .listConsumerGroupOffsets("behind")
                    .partitionsToOffsetAndMetadata()
                    .get()
                    .get(rewound)
                    .offset();
            broker.admin
                    .alterConsumerGroupOffsets("behind", Map.of(rewound, new OffsetAndMetadata(end - 5)))
                    .all()
                    .get();

            JsonNode request =
                    service.api().get("/clusters/main/groups/behind").ok().get("request");
            assertThat(request.at("/topics/0/lag")).hasToString("[0.0,5.0,0.0,0.0,0.0,0.0,0.0]");
            assertThat(request.findValues("weights")).isEmpty();
            assertThat(request.has("running")).isFalse();
        }
    }

    @Test
    void aSampleLongerThanTheTimeoutGivesTrafficEvenWithoutCommits() throws Exception {
        try (RunningGroup group = new RunningGroup(broker, "sampled");
                TestService service = TestService.start(
                        "allot.limits.cluster-timeout=2s",
                        "allot.clusters.main.bootstrap.servers=" + broker.address())) {
            group.join("consumer-sampled-1", "xy", classic(RangeAssignor.class));
            Map<String, Object> neverCommits = new HashMap<>(classic(RangeAssignor.class));
            neverCommits.put("enable.auto.commit", false);
            group.join("consumer-sampled-2", "z", neverCommits);
            awaitStable(group, "range", 2);

            JsonNode imported = service.api()
                    .get("/clusters/main/groups/sampled?sampleMs=2500")
                    .ok();

            JsonNode request = imported.get("request");
            assertThat(request.findValues("weights").stream().flatMap(JsonNode::valueStream))
                    .hasSize(14)
                    .allMatch(figure -> figure.asDouble() > 0);
            assertThat(request.at("/topics/0/consumed")).isNotEmpty().allMatch(figure -> figure.asDouble() > 0);
            assertThat(request.at("/topics/2/consumed")).isNotEmpty().allMatch(figure -> figure.asDouble() == 0);
            assertThat(request.at("/observed/partitions/not-committed").propertyNames())
                    .containsExactly("sampled.z");
            assertThat(imported.findValuesAsString("code")).contains("missing-consumption");
            assertThat(request.get("running"))
                    .isEqualTo(Api.json("{'protocol': 'classic', 'assignor': 'range', 'client': 'java'}"));
            assertThat(request.findValuesAsString("host")).containsExactly("127.0.0.1", "127.0.0.1");
            assertThat(request.at("/members/1/topics")).hasToString("[\"sampled.z\"]");
            service.api().post("/comparisons", request).ok();
            service.api().get("/clusters/main/groups/sampled?sampleMs=60001").problem(400);
        }
    }

    @Test
    void aConnectOrShareGroupIsNamedAsSuch() throws Exception {
        broker.admin
                .createTopics(List.of(new NewTopic("jobs", 1, (short) 1)))
                .all()
                .get();
        try (TestService service = TestService.start("allot.clusters.main.bootstrap.servers=" + broker.address());
                var sharer = new KafkaShareConsumer<>(
                        Map.of("bootstrap.servers", broker.address(), "group.id", "sharers"),
                        new StringDeserializer(),
                        new StringDeserializer())) {
            sharer.subscribe(List.of("jobs"));
            await().atMost(Duration.ofMinutes(1)).pollInSameThread().untilAsserted(() -> {
                sharer.poll(Duration.ofMillis(100));
                assertThat(refusalOf(service, "sharers")).contains("share group");
            });
            joinAsConnectWorker("workers");
            assertThat(refusalOf(service, "workers")).contains("Kafka Connect");
            assertThat(refusalOf(service, "nobody")).contains("no consumer group with this id");
        }
    }

    private static String refusalOf(TestService service, String groupId) {
        return service.api()
                .get("/clusters/main/groups/" + groupId)
                .problem(404)
                .get("detail")
                .asString();
    }

    /** The request with which a worker joins, in the last version that takes one round. */
    private static void joinAsConnectWorker(String groupId) throws IOException {
        JoinGroupRequestData join = new JoinGroupRequestData()
                .setGroupId(groupId)
                .setProtocolType("connect")
                .setSessionTimeoutMs(60_000)
                .setRebalanceTimeoutMs(60_000);
        join.protocols().add(new JoinGroupRequestData.JoinGroupRequestProtocol().setName("sessioned"));
        short version = 3;
        byte[] bytes = Utils.toArray(new JoinGroupRequest(join, version)
                .serializeWithHeader(new RequestHeader(ApiKeys.JOIN_GROUP, version, "worker", 1)));
        try (Socket socket = new Api("kafka://" + broker.address()).connect()) {
            DataOutputStream out = new DataOutputStream(socket.getOutputStream());
            out.writeInt(bytes.length);
            out.write(bytes);
            assertThat(socket.getInputStream().read()).isNotNegative();
        }
    }

    private static Stream<String> clusterWithPassword(String password) {
        return Stream.of(
                        "bootstrap.servers=127.0.0.1:" + broker.saslPort,
                        "security.protocol=SASL_PLAINTEXT",
                        "sasl.mechanism=PLAIN",
                        "sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username=\"allot\" password=\""
                                + password + "\";")
                .map(setting -> "allot.clusters." + password + "." + setting);
    }
}
