package dev.allot.cluster.steer;

import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.allot.plugin.Broker;
import dev.allot.plugin.BusyGroup;
import dev.allot.plugin.Feed;
import dev.allot.testing.Api;
import dev.allot.testing.Server;
import dev.allot.testing.TestService;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.JsonNode;

/** Unchanged consumers on a real broker. Three members read nine partitions, and a record takes 5 ms. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("long")
class SteeringIT {
    private static final Map<String, Object> KIP_848 = Map.of(
            "group.protocol",
            "consumer",
            "group.remote.assignor",
            "allot-weighted",
            "auto.commit.interval.ms",
            500,
            "max.poll.records",
            20);
    private static final Map<String, Object> EAGER =
            Map.of("heartbeat.interval.ms", 300, "auto.commit.interval.ms", 500, "max.poll.records", 20);

    private static Broker broker;
    private static TestService service;
    private static Server second;

    /** A group with its topic, which has its name. */
    private record Case(String id, Feed feed, BusyGroup group) implements AutoCloseable {

        static Case start(String id, Map<String, Object> settings, double... speeds) throws Exception {
            Feed feed = new Feed(broker, id, new double[9]);
            BusyGroup group = new BusyGroup(
                    broker,
                    id,
                    feed,
                    DoubleStream.generate(() -> 0.005).limit(9).toArray());
            DoubleStream.of(speeds).forEach(speed -> group.join(speed, settings, identity()));
            group.awaitCounts(3, 3, 3);
            return new Case(id, feed, group);
        }

        /** The first member then needs 150% of its time. */
        Case heat() {
            double[] rates = DoubleStream.generate(() -> 10).limit(9).toArray();
            IntStream.of(group.holdings().get(0)).forEach(partition -> rates[partition] = 100);
            feed.setRates(rates);
            return this;
        }

        JsonNode steering() {
            return service.api()
                    .get("/clusters/main/groups/" + id + "/health")
                    .json()
                    .path("steering");
        }

        void awaitRelief() {
            patiently().untilAsserted(() -> {
                assertThat(group.peak()).as(() -> steering().toString()).isLessThan(1);
                assertThat(steering().at("/steps/0/outcome").asString("")).isIn("helped", "did-not-help");
            });
        }

        List<MemberDescription> steeringMembers() throws Exception {
            return broker.describe(id).members().stream()
                    .filter(member -> member.clientId().equals("allot-steering"))
                    .toList();
        }

        @Override
        public void close() {
            group.assertEveryRecordReadByOneOwnerAtATime();
            group.close();
        }
    }

    @BeforeAll
    static void start() throws Exception {
        broker = new Broker();
        service = TestService.start(settings("steered-.*", "500ms", "10s"));
    }

    private static String[] settings(String groups, String interval, String window) {
        return new String[] {
            "allot.clusters.main.bootstrap.servers=" + broker.address(),
            "allot.watch.interval=" + interval,
            "allot.watch.window=" + window,
            "allot.steer.main.groups=" + groups,
            "allot.steer.main.convert-classic=true"
        };
    }

    @AfterAll
    static void stop() {
        service.close();
        Optional.ofNullable(second).ifPresent(Server::close);
        broker.close();
    }

    private static ConditionFactory patiently() {
        return await().atMost(Duration.ofSeconds(100)).pollInterval(Duration.ofMillis(300));
    }

    @Test
    @Order(Integer.MAX_VALUE) // It leaves the groups on a second broker.
    void aSlowMemberStaysRelievedAfterItsCoordinatorMovesAndAnotherMemberJoins() throws Exception {
        try (Case slow = Case.start("steered-slow", KIP_848, 0.3, 1, 1)) {
            slow.feed.setRates(DoubleStream.generate(() -> 35).limit(9).toArray());
            slow.awaitRelief();
            String history =
                    "/groups/" + Api.segment(slow.steering().get("historyId").asString());
            JsonNode recorded = service.api().get(history).ok().get("response");
            assertThat(recorded.get("moves")).hasSameSizeAs(slow.steering().at("/steps/0/moves"));
            assertThat(
                            service.api()
                                    .metric(
                                            "allot_watch_steering_steps{group=\"steered-slow\",kafka_cluster=\"main\",outcome=\"made\"}"))
                    .isPositive();
            patiently().until(() -> slow.steeringMembers().isEmpty());

            // A move of the coordinator can change the group's epoch by itself, so that does not show the reminder.
            moveTheCoordinator();
            patiently().ignoreExceptions().until(() -> !slow.steeringMembers().isEmpty());
            patiently().until(() -> slow.steeringMembers().isEmpty());

            // Offsets cannot tell slowness from costly records, so the broker may give it too much, and a step follows.
            slow.group.join(1, KIP_848, identity());
            patiently().until(() -> slow.group.counts().get(3) > 0 && slow.group.peak() < 1);
        }
    }

    private static void moveTheCoordinator() throws Exception {
        second = broker.addNode();
        broker.awaitNodes(2);
        broker.admin
                .alterPartitionReassignments(Map.of(
                        new TopicPartition("__consumer_offsets", 0),
                        Optional.of(new NewPartitionReassignment(List.of(2)))))
                .all()
                .get();
        patiently()
                .ignoreExceptions()
                .until(() -> broker.describe("steered-slow").coordinator().id() == 2);
    }

    @Test
    void aClassicGroupIsConvertedBearsARollAndGoesBackWhenPaused() throws Exception {
        try (Case classic = Case.start("steered-classic", EAGER, 1, 1, 1).heat()) {
            classic.awaitRelief();
            patiently().ignoreExceptions().until(() -> classic.steeringMembers().size() == 1);
            assertThat(classic.steeringMembers().get(0).assignment().topicPartitions())
                    .isEmpty();
            assertThat(service.api()
                            .get("/clusters/main/groups/steered-classic")
                            .ok()
                            .at("/request/members"))
                    .hasSize(3);
            assertThat(service.api()
                            .get("/clusters/main/groups/steered-classic/scale")
                            .ok()
                            .get("members")
                            .asInt())
                    .isEqualTo(3);
            String members = broker.tool(
                    "consumer.group.ConsumerGroupCommand",
                    "--describe",
                    "--group",
                    classic.id,
                    "--members",
                    "--verbose");
            assertThat(members).contains("allot-steering");
            assertThat(service.api().post("/imports", members).ok().at("/groups/0/request/members"))
                    .hasSize(3);

            for (int pod = 0; pod < 3; pod++) {
                classic.group.stopOldest();
                classic.group.join(1, EAGER, identity());
                patiently().until(() -> !classic.group.counts().contains(0L) && Double.isFinite(classic.group.peak()));
            }
            patiently().until(() -> classic.group.peak() < 1);

            String path = "/clusters/main/groups/steered-classic/steering";
            service.api().put(path, Api.json("{}")).problem(400);
            service.api().put(path, Api.json("{'paused': true}")).ok();
            patiently()
                    .ignoreExceptions()
                    .until(() -> broker.describe(classic.id).type() == GroupType.CLASSIC);
            assertThat(classic.steering().get("mode").asString()).isEqualTo("paused");
            assertThat(broker.admin.listTopics().names().get()).doesNotContain(SteeringMember.TOPIC);
            assertThat(broker.admin
                            .listConsumerGroupOffsets(classic.id)
                            .partitionsToOffsetAndMetadata()
                            .get())
                    .hasSize(9);
        }
    }

    @Test
    void aConvertedGroupOutlastsARestartOfAllot() throws Exception {
        try (Server allot = Server.jar(settings("kept-.*", "500ms", "10s"));
                Case kept = Case.start("kept-classic", EAGER, 1, 1, 1).heat()) {
            patiently()
                    .until(() -> kept.group.peak() < 1
                            && allot.api()
                                    .get("/clusters/main/groups/kept-classic/health")
                                    .json()
                                    .at("/steering/steps/0/outcome")
                                    .asString("")
                                    .equals("helped"));
            List<String> before = kept.steeringMembers().stream()
                    .map(MemberDescription::consumerId)
                    .toList();
            allot.stop();
            assertThat(broker.describe(kept.id).type()).isEqualTo(GroupType.CONSUMER);
            allot.start();

            patiently()
                    .until(() ->
                            kept.steeringMembers().stream().noneMatch(member -> before.contains(member.consumerId())));
            assertThat(kept.steeringMembers()).hasSize(1);
            patiently().until(() -> Double.isFinite(kept.group.peak()));
            assertThat(kept.group.peak()).isLessThan(1);
            assertThat(allot.output()).doesNotContain("classic again");
        }
    }

    @Test
    void aGroupThatTheBrokerWillNotConvertIsLeftAlone() throws Exception {
        Map<String, Object> settings = new HashMap<>(EAGER);
        settings.put("partition.assignment.strategy", WithUserData.class.getName());
        try (Case refused = Case.start("steered-refused", settings, 1, 1, 1).heat()) {
            patiently()
                    .until(() -> refused.steering()
                            .at("/steps/0/outcome")
                            .asString("")
                            .equals("refused"));
            int moves = refused.group.moves();
            patiently()
                    .during(Duration.ofSeconds(5))
                    .until(() -> refused.steering().get("mode").asString().equals("unable"));

            assertThat(refused.steering().get("reason").asString()).contains("refuses to convert");
            assertThat(refused.steering().get("steps")).hasSize(1);
            assertThat(refused.group.moves()).isEqualTo(moves);
            assertThat(broker.describe(refused.id).type()).isEqualTo(GroupType.CLASSIC);
        }
    }

    @Test
    void aGroupThatIsNotListedIsMovedOnlyByHand() throws Exception {
        try (Case manual = Case.start("manual", KIP_848, 1, 1, 1).heat()) {
            int moves = manual.group.moves();
            patiently().until(() -> !manual.steering().path("moves").isEmpty());
            assertThat(manual.steering().get("mode").asString()).isEqualTo("off");
            service.api()
                    .put("/clusters/main/groups/manual/steering", Api.json("{'paused': false}"))
                    .problem(400);
            assertThat(rebalance()).contains("Nothing was changed");
            assertThat(manual.group.moves()).isEqualTo(moves);

            assertThat(rebalance("--execute")).contains("The moves have been made");
            patiently().until(() -> manual.group.peak() < 1.5 && manual.group.moves() > moves);
        }
    }

    private static String rebalance(String... more) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Server.java(),
                "-XX:TieredStopAtLevel=1",
                "-jar",
                "target/allot.jar",
                "rebalance",
                "--bootstrap-server",
                broker.address(),
                "--group",
                "manual",
                "--sample",
                "10s"));
        command.addAll(List.of(more));
        return new String(
                new ProcessBuilder(command)
                        .redirectErrorStream(true)
                        .start()
                        .getInputStream()
                        .readAllBytes(),
                StandardCharsets.UTF_8);
    }

    @Test
    void groupsCarryOnWhenAllotIsKilledInTheMiddleOfAStep() throws Exception {
        try (Server doomed = Server.jar(settings("killed-.*", "2s", "20s"));
                Case classic = Case.start("killed-classic", EAGER, 1, 1, 1).heat();
                Case modern = Case.start("killed-modern", KIP_848, 1, 1, 1)) {
            patiently()
                    .ignoreExceptions()
                    .until(() -> !classic.steeringMembers().isEmpty());
            // A member stays until the reading after its step, which is longer than the time between two looks.
            modern.heat();
            patiently().ignoreExceptions().until(() -> !modern.steeringMembers().isEmpty());
            doomed.kill();

            patiently()
                    .ignoreExceptions()
                    .until(() -> modern.steeringMembers().isEmpty()
                            && classic.steeringMembers().isEmpty());
            patiently().until(() -> Double.isFinite(modern.group.peak()) && Double.isFinite(classic.group.peak()));
            assertThat(broker.describe(classic.id).type()).isEqualTo(GroupType.CLASSIC);
        }
    }
}
