package dev.allot.assign.assignments;

import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.Requests;
import dev.allot.testing.TestService;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class RulesApiTest {
    private static final String TOPICS =
            "'topics': [{'name': 'x', 'partitions': 4}, {'name': 'y', 'partitions': 4}, {'name': 'z', 'partitions': 3}]";

    private final Api api = TestService.shared();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            sticky     | /coPartitioned/0         | no topic 'w'         | 'coPartitioned': [['x', 'w']], 'members': []
            sticky     | /coPartitioned/0         | has 3                | 'coPartitioned': [['x', 'z']], 'members': []
            sticky     | /coPartitioned/1         | earlier set          | 'coPartitioned': [['x', 'y'], ['y']], 'members': []
            sticky     | /coPartitioned/0         | a list               | 'coPartitioned': ['x'], 'members': []
            spread     | /coPartitioned           | x, y                 | 'coPartitioned': [['x', 'y']], 'members': [{'id': 'a', 'topics': ['x']}]
            range      | /coPartitioned           | same subscribers     | 'coPartitioned': [['x', 'y']], 'members': [{'id': 'a'}, {'id': 'b', 'topics': ['x']}]
            roundrobin | /coPartitioned           | cooperative-sticky   | 'coPartitioned': [['x', 'y']], 'members': []
            range      | /members/1/draining      | cooperative-sticky   | 'members': [{'id': 'a', 'draining': false}, {'id': 'b', 'draining': true}]
            range      | /members/0/maxPartitions | cooperative-sticky   | 'members': [{'id': 'a', 'maxPartitions': 99}]
            sticky     | /members/0/maxPartitions | 0 or more            | 'members': [{'id': 'a', 'maxPartitions': -1}]
            weighted   | /members                 | 2 of the partitions of x, y | 'coPartitioned': [['x', 'y']], 'members': [{'id': 'a', 'maxPartitions': 2}, {'id': 'b', 'topics': ['z']}]
            spread     | /members                 | 'a' alone needs 5    | 'members': [{'id': 'a', 'maxPartitions': 1}, {'id': 'b'}]
            sticky     | /options                 | weighted             | 'members': [], 'options': {'tolerance': 0}
            sticky     | /options/maxMoves        | At least 3 moves     | 'members': [{'id': 'a', 'maxPartitions': 1}, {'id': 'b'}], 'previous': {'a': {'x': [0, 1, 2, 3]}}, 'options': {'maxMoves': 2}
            """)
    void refusesWhatCannotBeKeptAndRecordsNothing(String strategy, String pointer, String says, String fields) {
        Api.Reply reply =
                api.assign(json("{'groupId': 'impossible', 'strategy': '%s', %s, %s}", strategy, TOPICS, fields));

        assertThat(reply.pointers()).containsExactly(pointer);
        assertThat(reply.json().get("detail").asString()).contains(says);
        api.get("/groups/impossible").problem(404);
    }

    @Test
    void warnsOfPartialReadersAndOfWhatCannotDrain() {
        JsonNode answer = api.assign(json("""
            {'strategy': 'sticky', %s, 'coPartitioned': [['y', 'x']],
             'members': [{'id': 'a', 'topics': ['x', 'y']}, {'id': 'b', 'topics': ['x', 'z'], 'draining': true}, {'id': 'c', 'topics': ['x', 'y'], 'draining': true}]}""", TOPICS)).ok();

        assertThat(answer.get("assignment"))
                .isEqualTo(json("{'a': {'x': [0, 1, 2, 3], 'y': [0, 1, 2, 3]}, 'b': {'z': [0, 1, 2]}, 'c': {}}"));
        assertThat(answer.get("warnings").findValuesAsString("code"))
                .containsExactly("partial-subscription", "cannot-drain");
    }

    @Test
    void rangeKeepsJoinsAndIgnoresHostsAndAComparisonSkipsWhatCannot() {
        ObjectNode request = json(
                "{%s, 'coPartitioned': [['x', 'y']], 'members': [{'id': 'a', 'host': 'h'}, {'id': 'b', 'host': 'h'}, {'id': 'c'}]}",
                TOPICS);
        JsonNode answer = api.assign(request).ok();

        assertThat(answer.get("warnings")).isEmpty();
        assertThat(answer.at("/metrics/hosts")).isEqualTo(json("{'min': 3, 'max': 8}"));
        assertThat(api.post("/comparisons", request).ok().get("skipped").findValuesAsString("strategy"))
                .containsExactly("roundrobin");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cooperative-sticky", "spread"})
    void aDrainIsGradualAndGoesFirst(String strategy) {
        ObjectNode request = json("""
            {'strategy': '%s', 'explain': true, 'options': {'maxMoves': 2}, 'topics': [{'name': 't', 'partitions': 12}],
             'members': [{'id': 'full'}, {'id': 'old', 'draining': true}, {'id': 'new'}], 'previous': {'full': {'t': [0, 1, 2, 3, 4, 5, 6, 7]}, 'old': {'t': [8, 9, 10, 11]}}}""", strategy);
        List<String> givers = new ArrayList<>();
        for (int pending : List.of(4, 2, 0)) {
            JsonNode answer = api.assign(request).ok();
            assertThat(answer.at("/metrics/migration/pending").asInt(-1)).isEqualTo(pending);
            givers.addAll(answer.get("moves").findValuesAsString("from"));
            request.set("previous", answer.get("assignment"));
        }

        assertThat(givers).containsExactly("old", "old", "old", "old", "full", "full");
        assertThat(api.assign(request.without("options"))
                        .ok()
                        .at("/metrics/migration")
                        .has("pending"))
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sticky", "cooperative-sticky", "spread", "weighted"})
    void rollingTheBrokersMovesNothing(String strategy) {
        for (int seed = 0; seed < 20; seed++) {
            Random random = new Random(seed);
            int replicas = 1 + seed % 3;
            List<List<Integer>> brokers = Stream.generate(() ->
                            random.ints(0, 6).distinct().limit(replicas).boxed().toList())
                    .limit(60)
                    .toList();
            ObjectNode request = json("{'strategy': '%s', 'topics': [{'name': 't', 'partitions': 60}]}", strategy);
            for (int member = 0; member < 8; member++) {
                request.withArrayProperty("members")
                        .addObject()
                        .put("id", "m" + member)
                        .put("rack", "r" + member % 4);
            }
            for (int step = -1; step <= 6; step++) {
                int down = step;
                ((ObjectNode) request.at("/topics/0"))
                        .set(
                                "replicaRacks",
                                Api.JSON.valueToTree(brokers.stream()
                                        .map(ids -> ids.stream()
                                                .map(id -> id == down ? null : "r" + id % 3)
                                                .toList())
                                        .toList()));
                JsonNode answer = api.assign(request).ok();
                assertThat(answer.at("/metrics/migration/moved").asInt())
                        .as("seed %d, broker %d", seed, down)
                        .isZero();
                request.set("previous", answer.get("assignment"));
            }
        }
    }

    @Test
    void aCapThatAllowsNoStepLeavesNothingPending() {
        String request =
                "{'strategy': 'weighted', 'options': {'maxMoves': %d}, 'topics': [{'name': 't', 'partitions': 4, 'weights': [6, 5, 4, 3]}], 'members': [{'id': 'a'}, {'id': 'b'}], 'previous': {'a': {'t': [0, 2]}, 'b': {'t': [1, 3]}}}";
        JsonNode stalled = api.assign(json(request, 1)).ok();

        assertThat(stalled.at("/metrics/migration/pending").asInt(-1)).isZero();
        assertThat(stalled.get("warnings").findValuesAsString("code")).containsExactly("max-moves-too-low");
        assertThat(api.assign(json(request, 0))
                        .ok()
                        .at("/metrics/migration/pending")
                        .asInt())
                .isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        4 | 'rack': 'any'
        0 | 'draining': true
        0 | 'topics': ['x']
        """)
    void evenlySplitBundlesGoToThoseWhoCanKeepThemInTurn(int ofFirst, String fields) {
        JsonNode answer = api.assign(json("""
        {'strategy': 'sticky', 'options': {'maxMoves': 0}, 'coPartitioned': [['x', 'y']], 'topics': [{'name': 'x', 'partitions': 4}, {'name': 'y', 'partitions': 4}],
         'members': [{'id': 'a', %s}, {'id': 'b'}], 'previous': {'a': {'x': [0, 1, 2, 3]}, 'b': {'y': [0, 1, 2, 3]}}}""", fields)).ok();

        assertThat(Requests.partitions(answer.at("/assignment/a"))).hasSize(ofFirst);
        assertThat(answer.at("/metrics/migration/pending").asInt(-1)).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"'draining': true", "'maxPartitions': 0", "'unsubscribed': true"})
    void aStandbyAddsNothingToWhatItsHostCanCarry(String standby) {
        JsonNode metrics = api.assign(json("""
        {'strategy': 'weighted', 'topics': [{'name': 't', 'partitions': 4, 'weights': [100, 100, 60, 60]}],
         'members': [{'id': 'a', 'host': 'H'}, {'id': 'b', 'host': 'H'}, {'id': 'c', 'host': 'I'}, {'id': 'd', 'host': 'I'}, {'id': 's', 'host': 'H', %s}],
         'previous': {'a': {'t': [0]}, 'b': {'t': [2]}, 'c': {'t': [1]}, 'd': {'t': [3]}}}""", standby)).ok().get("metrics");

        assertThat(metrics.at("/migration/moved").asInt()).isZero();
        assertThat(metrics.at("/hosts/maxLoad").asDouble()).isEqualTo(80);
    }

    @Test
    void aHeavyBundleSetsTheBound() {
        JsonNode answer = api.assign(json("""
        {'strategy': 'weighted', 'coPartitioned': [['x', 'y']], 'members': [{'id': 'a'}, {'id': 'b'}],
         'topics': [{'name': 'x', 'partitions': 2, 'weights': [1, 40]}, {'name': 'y', 'partitions': 2, 'weights': [1, 60]}]}""")).ok();

        assertThat(answer.at("/metrics/load/lowerBound").asDouble()).isEqualTo(100);
        assertThat(answer.at("/warnings/0/message").asString()).contains("y-1");
    }

    @Test
    void weightedGoesOnWithItsLastWeightsUntilItGetsOthers() {
        String request =
                "{'groupId': 'forgetful', 'strategy': 'weighted', 'expectedGeneration': %d, 'topics': [%s], 'members': [{'id': 'a'}, {'id': 'b'}]}";
        api.assign(json(request, 0, "{'name': 't', 'partitions': 6, 'weights': [10, 2, 2, 2, 2, 2]}"))
                .ok();

        for (int generation = 1; generation <= 2; generation++) {
            JsonNode carried = api.assign(json(request, generation, "{'name': 't', 'partitions': 6}"))
                    .ok();
            assertThat(carried.at("/metrics/migration/moved").asInt()).isZero();
            assertThat(carried.get("warnings").findValuesAsString("code")).containsExactly("weights-from-history");
            assertThat(carried.get("triggers")).isEmpty();
        }
        JsonNode grown = api.assign(json(request, 3, "{'name': 't', 'partitions': 9}, {'name': 'u', 'partitions': 3}"))
                .ok();
        assertThat(grown.at("/metrics/load/mean").asDouble()).isCloseTo(20, Offset.offset(1e-9));
        JsonNode byCount = api.assign(json(request, 4, "{'name': 't', 'partitions': 2, 'weights': [1, 1]}"))
                .ok();
        assertThat(byCount.get("warnings")).isEmpty();
        assertThat(byCount.get("triggers").findValuesAsString("type")).contains("weights-changed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            member-changed  | /members/0 | 'rack': 'r'
            member-changed  | /members/0 | 'host': 'h'
            member-changed  | /members/0 | 'capacity': 2
            member-changed  | /members/0 | 'maxPartitions': 9
            member-changed  | /members/0 | 'draining': true
            weights-changed | /topics/0  | 'weights': [2]
            racks-changed   | /topics/0  | 'replicaRacks': [['r']]
            rules-changed   | ``         | 'coPartitioned': [['x', 'y']]
            rules-changed   | ``         | 'options': {'maxMoves': 9}
                            | /members/0 | 'capacity': 1, 'clientId': 'c'
            """)
    void namesWhatChanged(String trigger, String place, String fields) {
        ObjectNode request = json("""
            {'groupId': '%s', 'strategy': 'sticky', 'members': [{'id': 'a'}],
             'topics': [{'name': 'x', 'partitions': 1, 'weights': [1]}, {'name': 'y', 'partitions': 1, 'weights': [1]}]}""", UUID.randomUUID());
        api.assign(request).ok();
        ((ObjectNode) request.at(place)).setAll(json("{%s}", fields));

        assertThat(api.assign(request).ok().get("triggers").findValuesAsString("type"))
                .isEqualTo(Stream.ofNullable(trigger).toList());
    }
}
