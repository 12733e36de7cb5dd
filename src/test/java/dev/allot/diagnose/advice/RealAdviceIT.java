package dev.allot.diagnose.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.allot.plugin.Broker;
import dev.allot.plugin.Feed;
import dev.allot.testing.RealConsumers;
import dev.allot.testing.TestService;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Troubles caused on a real broker, and the steps done there. The figures differ so much that a busy machine cannot blur them. */
class RealAdviceIT {
    private static final String LIST = "partition.assignment.strategy";
    private static final Map<String, String> KIP_848 =
            Map.of("group.protocol", "consumer", "auto.commit.interval.ms", "500");
    private static final double FAST = 1e6;
    private static final double[] EVEN = {100, 100, 100, 100, 100, 100};
    /** The first has as much as the others together, so only counts of 1 and 5 are balanced. */
    private static final double[] ONE_HOT = {500, 100, 100, 100, 100, 100};

    private static final double[] TWO_HOT = {250, 250, 25, 25, 25, 25};

    private static Broker broker;
    private static TestService service;
    private static List<Feed> feeds;

    /** The feeds start with the broker, whose sampler needs two readings. */
    @BeforeAll
    static void start() throws Exception {
        broker = new Broker();
        feeds = List.of(
                new Feed(broker, "even", EVEN),
                new Feed(broker, "two-hot", TWO_HOT),
                new Feed(broker, "one-hot", ONE_HOT));
        broker.admin
                .createTopics(Stream.of("x", "y", "z")
                        .map(name -> new NewTopic(name, 4, (short) 1))
                        .toList())
                .all()
                .get();
        service = TestService.start("allot.clusters.main.bootstrap.servers=" + broker.address());
    }

    @AfterAll
    static void stop() {
        service.close();
        feeds.forEach(Feed::close);
        broker.close();
    }

    @Test
    void eachTroubleGetsItsFinding() throws Exception {
        sideBySide(
                () -> diagnosed("healthy", "even", List.of(FAST, FAST, FAST), "keep"),
                () -> diagnosed("hot-keys", "two-hot", List.of(400.0, 400.0, 400.0), "switch", "uneven-load"),
                () -> diagnosed("throttled", "even", List.of(FAST, 60.0, FAST), "investigate", "slow-member"),
                () -> diagnosed("too-few", "even", List.of(180.0, 180.0), "scale", "falling-behind"));
    }

    private static void diagnosed(String id, String topic, List<Double> speeds, String action, String... codes) {
        try (RealConsumers group = new RealConsumers(broker, id, List.of(topic))) {
            speeds.forEach(speed -> group.start(speed, classic("RangeAssignor")));
            awaitStable(group, "range");
            // Until its first commit, nothing shows how much of a partition is read.
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> broker.admin
                                    .listConsumerGroupOffsets(id)
                                    .partitionsToOffsetAndMetadata()
                                    .get()
                                    .size()
                            == EVEN.length);
            JsonNode request = imported(group, "?sampleMs=8000");
            JsonNode answer = compared(request);

            assertThat(answer.get("findings").findValuesAsString("code"))
                    .as("%s", request)
                    .containsExactly(codes);
            assertThat(answer.at("/recommendation/action").asString()).as(id).isEqualTo(action);
            switch (action) {
                case "switch" ->
                    assertThat(answer.at("/recommendation/strategy").asString()).isEqualTo("weighted");
                case "scale" ->
                    assertThat(answer.at("/recommendation/members").asInt()).isEqualTo(6);
                case "investigate" ->
                    assertThat(answer.at("/findings/0/members")
                                    .valueStream()
                                    .map(member -> request.get("previous")
                                            .get(member.asString())
                                            .get(topic)
                                            .get(0)
                                            .asInt()))
                            .containsExactly(group.all.get(1).held.stream()
                                    .mapToInt(TopicPartition::partition)
                                    .min()
                                    .orElseThrow());
                default -> assertThat(answer.at("/recommendation/steps")).isEmpty();
            }
        }
    }

    @Test
    void theStepsLeadToWhatWasPredicted() throws Exception {
        sideBySide(
                RealAdviceIT::byCounts,
                () -> byLoad("on-range-hot", each -> classic("RangeAssignor"), "range"),
                () -> byLoad("on-sticky", each -> classic("CooperativeStickyAssignor"), "cooperative-sticky"),
                () -> byLoad("on-broker", each -> KIP_848, "uniform"),
                () -> byLoad("static-on-range", fixed(classic("RangeAssignor")), "range"),
                () -> byLoad("static-on-broker", fixed(KIP_848), "uniform"),
                RealAdviceIT::byHosts);
    }

    private static void byCounts() {
        try (RealConsumers group = new RealConsumers(broker, "on-range", List.of("x", "y", "z"))) {
            Stream.of(1, 2, 3).forEach(each -> group.start(FAST, classic("RangeAssignor")));
            awaitStable(group, "range");
            JsonNode answer = compared(imported(group, ""));

            follow(answer, group, "range", "cooperative-sticky");

            assertThat(compared(imported(group, ""))
                            .at("/current/metrics/balance/max")
                            .asInt())
                    .isEqualTo(predicted(answer).at("/balance/max").asInt())
                    .isEqualTo(4);
        }
    }

    private static void byLoad(String id, IntFunction<Map<String, String>> settings, String running) {
        try (RealConsumers group = new RealConsumers(broker, id, List.of("one-hot"))) {
            Stream.of(1, 2).forEach(each -> group.start(FAST, settings.apply(each)));
            awaitStable(group, running);
            JsonNode request = imported(group, "?sampleMs=8000");
            JsonNode answer = compared(request);

            follow(answer, group, running, "allot-weighted");

            double peak = group.all.stream()
                    .mapToDouble(reader -> reader.held.stream()
                            .mapToDouble(held -> request.at("/topics/0/weights/" + held.partition())
                                    .asDouble())
                            .sum())
                    .max()
                    .orElseThrow();
            assertThat(peak).as(id).isEqualTo(predicted(answer).at("/load/max").asDouble());
        }
    }

    /** All members are on loopback here, so the request and the consumers are told of two hosts. */
    private static void byHosts() {
        try (RealConsumers group = new RealConsumers(broker, "on-hosts", List.of("x"))) {
            // The first four keep a partition each, and the others idle.
            for (int count = 0; count < 6; count++) {
                Map<String, String> settings = classic("CooperativeStickyAssignor");
                settings.putAll(Map.of("allot.host", count < 4 ? "a" : "b", "client.id", "consumer-on-hosts-" + count));
                group.start(FAST, settings);
                if (count >= 3 && count % 2 == 1) {
                    awaitStable(group, "cooperative-sticky");
                }
            }
            JsonNode request = imported(group, "");
            request.get("members")
                    .forEach(member -> ((ObjectNode) member)
                            .put("host", member.get("clientId").asString().matches(".*[45]") ? "b" : "a"));
            JsonNode answer = compared(request);

            follow(answer, group, "cooperative-sticky", "allot-sticky");

            assertThat(group.all.stream()
                            .collect(Collectors.groupingBy(
                                    reader -> reader.settings.get("allot.host"),
                                    Collectors.summingInt(reader -> reader.held.size()))))
                    .isEqualTo(Map.of("a", 2, "b", 2));
            assertThat(predicted(answer).at("/hosts/max").asInt()).isEqualTo(2);
        }
    }

    /** Rolls the group once for each step that has consumer settings, and holds the stated cost against what happens. */
    private static void follow(JsonNode answer, RealConsumers group, String from, String to) {
        JsonNode recommendation = answer.get("recommendation");
        assertThat(recommendation.get("action").asString()).as("%s", answer).isEqualTo("switch");
        int rolls = 0;
        List<RealConsumers.Reader> old = List.copyOf(group.all);
        int pausesBefore = old.get(old.size() - 1).fullPauses.get();
        for (JsonNode step : recommendation.get("steps")) {
            Map<String, String> settings = new HashMap<>();
            step.get("settings").forEachEntry((name, value) -> settings.put(name, value.asString()));
            if (settings.containsKey("group.consumer.assignors")) {
                // The broker was started with it.
                assertThat(settings.get("group.consumer.assignors"))
                        .endsWith(",dev.allot.plugin.WeightedBrokerAssignor");
            } else if (step.toString().contains("then add one consumer")) {
                // The broker's second reading comes after 6 seconds.
                LockSupport.parkNanos(Duration.ofSeconds(12).toNanos());
                Map<String, String> extra = new HashMap<>(group.all.get(0).settings);
                extra.remove("group.instance.id");
                group.start(FAST, extra);
                awaitStable(group, to);
                group.stopNewest();
                awaitStable(group, to);
            } else if (!settings.isEmpty()) {
                rolls++;
                for (int count = 0; count < old.size(); count++) {
                    group.restartOldest(settings);
                    awaitStable(group, rolls == 1 && count < old.size() - 1 ? from + "|" + to : to);
                }
            }
        }
        String reasons = recommendation.get("reasons").toString();
        assertThat(reasons).contains("takes %d rolling restart".formatted(rolls));
        assertThat(old.get(old.size() - 1).fullPauses.get() > pausesBefore)
                .as(reasons)
                .isEqualTo(reasons.contains("every stop and every start pauses all"));
    }

    private static void awaitStable(RealConsumers group, String assignors) {
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(200))
                .failFast(() -> assertThat(group.deaths).isEmpty())
                .ignoreExceptions()
                .untilAsserted(() -> {
                    ConsumerGroupDescription described = broker.describe(group.id);
                    assertThat(described.groupState()).isEqualTo(GroupState.STABLE);
                    assertThat(described.partitionAssignor()).matches(assignors);
                    assertThat(described.members()).hasSameSizeAs(group.all);
                    assertThat(described.members().stream()
                                    .map(member -> member.assignment().topicPartitions()))
                            .containsExactlyInAnyOrderElementsOf(group.all.stream()
                                    .map(reader -> Set.copyOf(reader.held))
                                    .toList());
                    assertThat(group.all.stream()
                                    .mapToInt(reader -> reader.held.size())
                                    .sum())
                            .isEqualTo(group.partitionCount());
                });
    }

    private static Map<String, String> classic(String assignor) {
        return new HashMap<>(Map.of(
                LIST,
                "org.apache.kafka.clients.consumer." + assignor,
                "heartbeat.interval.ms",
                "200",
                "auto.commit.interval.ms",
                "500",
                "max.poll.records",
                "50"));
    }

    private static IntFunction<Map<String, String>> fixed(Map<String, String> common) {
        return each -> {
            Map<String, String> settings = new HashMap<>(common);
            settings.put("group.instance.id", "pod-" + each);
            return settings;
        };
    }

    private static JsonNode imported(RealConsumers group, String query) {
        return service.api()
                .get("/clusters/main/groups/" + group.id + query)
                .ok()
                .get("request");
    }

    private static JsonNode compared(JsonNode request) {
        return service.api().post("/comparisons", request).ok();
    }

    private static JsonNode predicted(JsonNode answer) {
        return answer.get("results")
                .valueStream()
                .filter(result -> result.get("strategy").equals(answer.at("/recommendation/strategy")))
                .findFirst()
                .orElseThrow()
                .get("metrics");
    }

    private static void sideBySide(Runnable... cases) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<Object> outcome : threads.invokeAll(
                    Arrays.stream(cases).map(Executors::callable).toList())) {
                outcome.get();
            }
        } finally {
            threads.shutdown();
        }
    }
}
