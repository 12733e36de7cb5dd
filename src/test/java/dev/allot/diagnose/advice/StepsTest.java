package dev.allot.diagnose.advice;

import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.group.Group;
import dev.allot.core.strategy.RangeStrategy;
import dev.allot.testing.Api;
import dev.allot.testing.Requests;
import dev.allot.testing.RuledGroups;
import dev.allot.testing.TestService;
import dev.allot.testing.WeightedGroups;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class StepsTest {
    private static final String LOPSIDED = """
        'topics': [{'name': 'x', 'partitions': 3}, {'name': 'y', 'partitions': 3}], 'members': [{'id': 'a'}, {'id': 'b'}],
        'previous': {'a': {'x': [0, 1], 'y': [0, 1]}, 'b': {'x': [2], 'y': [2]}}""";
    private static final String HOT = """
        'topics': [{'name': 'x', 'partitions': 4, 'weights': [9, 1, 9, 1]}, {'name': 'y', 'partitions': 4, 'weights': [0, 0, 0, 0]}], 'members': [{'id': 'a'}, {'id': 'b'}],
        'previous': {'a': {'x': [0, 2], 'y': [0, 1]}, 'b': {'x': [1, 3], 'y': [2, 3]}}""";

    private final Api api = TestService.shared();

    private JsonNode recommend(String group, String protocol, String assignor, String client) {
        ObjectNode request = json("{%s}", group);
        request.putObject("running")
                .put("protocol", protocol)
                .put("assignor", assignor)
                .put("client", client);
        return api.post("/comparisons", request).ok().get("recommendation");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            false | classic  | range              | java       | switch      | CooperativeStickyAssignor,org.apache.kafka.clients.consumer.RangeAssignor | true
            false | classic  | range              | librdkafka | switch      | roundrobin,range             | true
            false | classic  | range              | sarama     | switch      | NewBalanceStrategySticky     | false
            false | classic  | range              | franz-go   | switch      | kgo.CooperativeStickyBalancer(),kgo.RangeBalancer() | false
            false | classic  | range              | kafka-go   | investigate | assign()                     | false
            false | classic  | roundrobin         | kafka-go   | investigate | assign()                     | false
            false | consumer | range              |            | switch      | uniform                      | true
            false | classic  | range              |            | switch      | running.client               | false
            false |          | range              | java       | switch      | running.protocol             | false
            false | classic  | home-made          | java       | switch      | running.assignor             | false
            false | classic  | cooperative-sticky | java       | investigate | members[].topics             | false
            true  | classic  | cooperative-sticky | java       | switch      | WeightedConsumerAssignor,org.apache.kafka.clients.consumer.CooperativeStickyAssignor | true
            true  | consumer | uniform            | librdkafka | switch      | WeightedBrokerAssignor       | false
            true  | classic  | range              | librdkafka | switch      | KIP-848                      | false
            true  | classic  | cooperative-sticky | librdkafka | switch      | full stop                    | false
            true  | classic  | RoundRobinAssigner | kafkajs    | investigate | assign()                     | false
            false | classic  | range              | aiokafka   | switch      | [RoundRobinPartitionAssignor,RangePartitionAssignor] | false
            false | classic  | range              | connect    | switch      | consumer.override.group.protocol | true
            false | classic  | range              | smallrye   | switch      | mp.messaging.incoming.CHANNEL.partition | false
            false | classic  | org.apache.kafka.clients.consumer.RangeAssignor | java | switch | group.protocol | true
            false | assign   |                    | java       | switch      | /assignments                 | false
            true  | classic  | RoundRobinAssigner | kafkajs    | investigate | convert-classic=true         | false
            true  | consumer | allot-weighted     | librdkafka | investigate | allot.steer.CLUSTER.groups   | false
            true  | consumer | uniform            | franz-go   | investigate | cannot name                  | false
            true  | classic  | allot-weighted     | java       | investigate | SelfBalancing                | false
            """)
    void fitTheProtocolAndTheClient(
            boolean hot,
            String protocol,
            String assignor,
            String client,
            String action,
            String says,
            boolean hasConfig) {
        JsonNode recommendation = recommend(hot ? HOT : LOPSIDED, protocol, assignor, client);

        assertThat(recommendation.get("action").asString()).isEqualTo(action);
        assertThat(recommendation.get("steps").toString()).contains(says);
        assertThat(recommendation.has("kafkaConfig")).isEqualTo(hasConfig);
    }

    @Test
    void brokersThatTakeNoPlugInGetTheNextBestWay() {
        assertThat(recommend(HOT, "consumer", "uniform", "java").get("reasons").toString())
                .contains("Managed services", "running.brokerPlugins");
        JsonNode managed = api.post(
                        "/comparisons", json("{%s, 'running': {'assignor': 'uniform', 'brokerPlugins': false}}", HOT))
                .ok();
        assertThat(managed.at("/recommendation/steps").toString())
                .contains("group.protocol=classic")
                .doesNotContain("libs/");
    }

    @Test
    void nothingIsSaidToBeBuiltIntoAnUnknownClient() {
        assertThat(recommend(LOPSIDED, "classic", "range", "home-made").toString())
                .doesNotContain("built in");
    }

    @Test
    void leavingRangeBeginsWithACheckOfJoinsAndNamesItsCost() {
        JsonNode recommendation = recommend(LOPSIDED, "classic", "range", "java");

        assertThat(recommendation.at("/steps/0/instruction").asString()).contains("join any of x, y");
        assertThat(recommendation.get("reasons").toString())
                .contains("2 rolling restarts", "pauses all", "all 6 partitions");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        switch      | allot-sticky | allot.co.partitioned | 'coPartitioned': [['x', 'y']], 'members': [{'id': 'a'}, {'id': 'b'}]
            investigate |              | /assignments         | 'members': [{'id': 'a', 'maxPartitions': 1}, {'id': 'b'}]
            scale       |              | Stop a               | 'members': [{'id': 'a', 'draining': true}, {'id': 'b'}]
            scale       | allot-sticky | allot.co.partitioned | 'coPartitioned': [['x', 'y']], 'members': [{'id': 'a', 'draining': true}, {'id': 'b'}]
            """)
    void aGroupThatBreaksItsRulesIsNotHealthy(String action, String assignor, String says, String fields) {
        JsonNode answer = api.post("/comparisons", json("""
        {'topics': [{'name': 'x', 'partitions': 2}, {'name': 'y', 'partitions': 2}], 'previous': {'a': {'x': [0, 1]}, 'b': {'y': [0, 1]}},
         'running': {'protocol': 'classic', 'assignor': 'cooperative-sticky', 'client': 'java'}, %s}""", fields)).ok();

        assertThat(answer.at("/findings/0/code").asString()).isEqualTo("broken-rule");
        assertThat(answer.at("/findings/0/partitions/x")).hasSize(2);
        assertThat(answer.at("/recommendation/action").asString()).isEqualTo(action);
        assertThat(answer.at("/recommendation/steps").toString()).contains(says);
        assertThat(answer.at("/recommendation/assignor").asString(null)).isEqualTo(assignor);
    }

    @Test
    void declaredJoinsAreKept() {
        String joined = "'coPartitioned': [['x', 'y']], ";

        assertThat(recommend(joined + LOPSIDED, "classic", "range", "java")
                        .get("action")
                        .asString())
                .isEqualTo("keep");
        assertThat(recommend(joined + HOT, "classic", "range", "java")
                        .get("kafkaConfig")
                        .asString())
                .contains("WeightedConsumerAssignor", "\nallot.co.partitioned=x+y");
        assertThat(recommend(joined + HOT, "consumer", "range", "java")
                        .get("action")
                        .asString())
                .isEqualTo("investigate");
    }

    @ParameterizedTest
    @ValueSource(strings = {"librdkafka", "franz-go"})
    void theWayBackToAnEagerAssignorIsAFullStop(String client) {
        JsonNode recommendation = recommend("""
            'topics': [{'name': 'x', 'partitions': 4}, {'name': 'y', 'partitions': 4}], 'members': [{'id': 'a'}, {'id': 'b'}],
            'previous': {'a': {'x': [0, 1, 2, 3]}, 'b': {'y': [0, 1, 2, 3]}}""", "classic", "cooperative-sticky", client);

        assertThat(recommendation.at("/steps/0/instruction").asString()).contains("full stop");
        assertThat(recommendation.has("kafkaConfig")).isFalse();
    }

    @Test
    void evenCountsDoNotCostLocality() {
        JsonNode recommendation = recommend("""
            'topics': [{'name': 'x', 'partitions': 3, 'replicaRacks': [['e'], ['e'], ['w']]}, {'name': 'y', 'partitions': 3, 'replicaRacks': [['e'], ['e'], ['w']]}],
            'members': [{'id': 'a', 'rack': 'e'}, {'id': 'b', 'rack': 'w'}],
            'previous': {'a': {'x': [0, 1], 'y': [0, 1]}, 'b': {'x': [2], 'y': [2]}}""", "classic", "range", "librdkafka");

        assertThat(recommendation.get("strategy").asString()).isEqualTo("cooperative-sticky");
        assertThat(recommendation.get("steps").toString()).contains("client.rack", "librdkafka 2.2", "full stop");
    }

    @Test
    void eachApplicationInAGroupIsJudgedOnItsOwnTopics() {
        String twoApplications = """
            'topics': [{'name': 'x', 'partitions': %s}, {'name': 'y', 'partitions': 4, 'weights': [50, 50, 50, 50], 'consumed': [50, 50, 50, 50]}],
            'members': [{'id': 'a', 'topics': ['x']}, {'id': 'b', 'topics': ['x']}, {'id': 'c', 'topics': ['y']}, {'id': 'd', 'topics': ['y']}, {'id': 'e', 'topics': ['y']}, {'id': 'f', 'topics': ['y']}],
            'previous': {%s, 'c': {'y': [0]}, 'd': {'y': [1]}, 'e': {'y': [2]}, 'f': {'y': [3]}}""";
        String busy = twoApplications.formatted(
                "2, 'weights': [9000, 9000], 'consumed': [9000, 9000]", "'a': {'x': [0]}, 'b': {'x': [1]}");
        String behind = twoApplications.formatted(
                "4, 'weights': [9000, 9000, 9000, 9000], 'consumed': [6000, 6000, 6000, 6000]",
                "'a': {'x': [0, 1]}, 'b': {'x': [2, 3]}");

        assertThat(recommend(busy, "classic", "range", "java").get("action").asString())
                .isEqualTo("keep");
        assertThat(recommend(behind, "classic", "range", "java")
                        .at("/steps/0/instruction")
                        .asString())
                .isEqualTo("Start 2 more consumers with the subscription of a, for 8 in all.");
    }

    @Test
    void scalingLeavesRangeWhereTheNewMembersWouldIdle() {
        String topic = "'partitions': 2, 'weights': [9000, 9000], 'consumed': [6000, 6000]";
        JsonNode recommendation = recommend("""
            'topics': [{'name': 'x', %s}, {'name': 'y', %s}], 'members': [{'id': 'a'}, {'id': 'b'}],
            'previous': {'a': {'x': [0], 'y': [0]}, 'b': {'x': [1], 'y': [1]}}""".formatted(topic, topic), "classic", "range", "java");

        assertThat(recommendation.get("action").asString()).isEqualTo("scale");
        assertThat(recommendation.get("steps").toString())
                .containsSubsequence("join any of x, y", "CooperativeStickyAssignor", "Start 2 more consumers");
    }

    @Test
    void tooFewPartitionsAreNoHotKeys() {
        JsonNode recommendation = recommend("""
            'topics': [{'name': 'x', 'partitions': 2, 'weights': [9000, 9000], 'consumed': [6000, 6000]}],
            'members': [{'id': 'a'}, {'id': 'b'}], 'previous': {'a': {'x': [0]}, 'b': {'x': [1]}}""", "classic", "range", "java");

        assertThat(recommendation.get("steps").toString())
                .contains("more partitions")
                .doesNotContain("which keys");
    }

    @Test
    void theBuiltInAssignorComesFirstWhereItBringsNearlyAllTheGain() {
        ObjectNode request = json("{'running': {'protocol': 'classic', 'assignor': 'range', 'client': 'java'}}");
        Random random = new Random(1);
        for (int number = 0; number < 20; number++) {
            request.withArrayProperty("members").addObject().put("id", "m" + number);
            request.withArrayProperty("topics")
                    .add(json(
                            "{'name': 't%d', 'partitions': 2, 'weights': [%d, %d]}",
                            number, 70 + random.nextInt(60), 70 + random.nextInt(60)));
            request.withObjectProperty("previous")
                    .withObjectProperty("m0")
                    .putArray("t" + number)
                    .add(0);
            request.withObjectProperty("previous")
                    .withObjectProperty("m1")
                    .putArray("t" + number)
                    .add(1);
        }

        assertThat(api.post("/comparisons", request)
                        .ok()
                        .at("/recommendation/kafkaConfig")
                        .asString())
                .contains("CooperativeStickyAssignor");
    }

    @Test
    void anyGroupGetsAdviceThatHoldsTogether() {
        List<String> clients = List.of("java", "librdkafka", "sarama", "franz-go", "kafkajs", "streams", "other");
        List<String> assignors =
                List.of("range", "roundrobin", "cooperative-sticky", "uniform", "allot-weighted", "other");
        Set<String> actions = new TreeSet<>();
        for (int seed = 0; seed < 600; seed++) {
            Random random = new Random(seed);
            Group ruled = RuledGroups.of(seed & (seed % 4 == 0 ? -1 : ~6), 6, 3, 8);
            Group group = seed % 3 == 0
                    ? ruled
                    : WeightedGroups.reweighted(ruled, weight -> Math.floor(Math.pow(10, 5 * random.nextDouble()) - 1))
                            .joining(ruled.joins());
            ObjectNode request = Requests.of(
                            group,
                            null,
                            seed % 7 == 0
                                    ? null
                                    : new RangeStrategy().assign(group).toHoldings())
                    .without("strategy");
            request.putObject("running")
                    .put("protocol", seed % 5 == 0 ? "consumer" : "classic")
                    .put("assignor", assignors.get(random.nextInt(6)))
                    .put("client", clients.get(random.nextInt(7)));
            if (random.nextBoolean()) {
                request.get("topics")
                        .forEach(topic -> IntStream.range(
                                        0, topic.get("partitions").asInt())
                                .forEach(number -> ((ObjectNode) topic)
                                        .withArrayProperty("consumed")
                                        .add(topic.path("weights").path(number).asDouble(0)
                                                * Math.min(1, random.nextInt(9) / 3.0))));
            }
            Api.Reply reply = api.post("/comparisons", request);
            if (reply.status() != 400) {
                JsonNode recommendation = reply.ok().get("recommendation");
                String action = recommendation.get("action").asString();
                actions.add(action);
                assertThat(recommendation.get("steps").isEmpty())
                        .as("seed %d", seed)
                        .isEqualTo(action.equals("keep"));
                assertThat(recommendation.has("members")).isEqualTo(action.equals("scale"));
                assertThat(recommendation.get("reasons")).isNotEmpty();
                assertThat(reply.json().get("results").findValues("strategy")).contains(recommendation.get("strategy"));
                if (action.equals("switch") && !group.topics().haveWeights()) {
                    assertThat(recommendation.get("strategy").asString())
                            .as("seed %d", seed)
                            .isNotEqualTo("weighted");
                }
            }
        }
        assertThat(actions).containsExactly("investigate", "keep", "scale", "switch");
    }
}
