package dev.allot.assign.assignments;

import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.group.Group;
import dev.allot.testing.Api;
import dev.allot.testing.RandomGroups;
import dev.allot.testing.Requests;
import dev.allot.testing.TestService;
import java.net.http.HttpRequest;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class AnswerTest {
    private final Api api = TestService.shared();

    @Test
    void hasExactlyTheDocumentedShape() {
        Api.Reply reply = api.assign(json("""
                {'groupId': 'shape', 'strategy': 'cooperative-sticky', 'topics': [{'name': 'orders', 'partitions': 4}],
                 'members': [{'id': 'c1', 'topics': ['orders']}, {'id': 'c2'}], 'previous': {'c1': {'orders': [0, 1, 2, 3]}}}"""));

        assertThat(reply.ok()).isEqualTo(json("""
                {'strategy': 'cooperative-sticky', 'protocol': 'cooperative', 'groupId': 'shape', 'generation': 1, 'baseline': 'request',
                 'assignment': {'c1': {'orders': [0, 1]}, 'c2': {'orders': [2, 3]}},
                 'plan': [{'revoke': {'c1': {'orders': [2, 3]}}, 'assign': {}}, {'revoke': {}, 'assign': {'c2': {'orders': [2, 3]}}}],
                 'metrics': {
                   'balance': {'members': 2, 'partitions': 4, 'min': 2, 'max': 2, 'stdDev': 0.0, 'idleMembers': 0, 'topicSkew': 0},
                   'migration': {'kept': 2, 'moved': 2, 'inherited': 0, 'fresh': 0, 'paused': 2}},
                 'triggers': [{'type': 'member-joined', 'member': 'c2'}], 'warnings': []}"""));
        assertThat(reply.header("Server-Timing")).matches("assign;dur=\\d+\\.\\d{3}");
    }

    @Test
    void countsEachKindOfMigration() {
        JsonNode metrics = api.assign(json("""
                {'topics': [{'name': 't', 'partitions': 5}], 'members': [{'id': 'a'}, {'id': 'b'}, {'id': 'c', 'unsubscribed': true}],
                 'previous': {'a': {'t': [0, 1, 3]}, 'gone': {'t': [0, 2]}}}""")).ok().get("metrics");

        assertThat(metrics.get("migration"))
                .isEqualTo(json("{'kept': 2, 'moved': 1, 'inherited': 1, 'fresh': 1, 'paused': 3}"));
        assertThat(metrics.get("balance"))
                .isEqualTo(json(
                        "{'members': 3, 'partitions': 5, 'min': 0, 'max': 3, 'stdDev': %s, 'idleMembers': 1, 'topicSkew': 1}",
                        Math.sqrt(14) / 3));
    }

    @ParameterizedTest
    @ValueSource(strings = {"range", "roundrobin", "sticky", "cooperative-sticky", "spread", "weighted"})
    void assignsEmptyGroups(String strategy) {
        assertThat(api.assign(json(
                                "{'strategy': '%s', 'topics': [{'name': 't', 'partitions': 2}], 'members': []}",
                                strategy))
                        .ok()
                        .get("assignment"))
                .isEmpty();
        assertThat(api.assign(json("{'strategy': '%s', 'topics': [], 'members': [{'id': 'a'}]}", strategy))
                        .ok()
                        .get("assignment"))
                .isEqualTo(json("{'a': {}}"));
    }

    @ParameterizedTest
    @CsvSource({
        "Round_Robin, roundrobin,", "' RANGE ', range,",
                "org.apache.kafka.clients.consumer.RoundRobinAssignor, roundrobin,",
        "CooperativeSticky, cooperative-sticky,", "StickyAssignor, sticky, differs-from-kafka",
                "cooperativestickyassignor, cooperative-sticky, differs-from-kafka"
    })
    void picksAStrategyByAnyOfItsNames(String given, String canonical, String warning) {
        JsonNode answer = api.assign(json(
                        "{'strategy': '%s', 'topics': [{'name': 't', 'partitions': 1}], 'members': [{'id': 'a'}]}",
                        given))
                .ok();

        assertThat(answer.get("strategy").asString()).isEqualTo(canonical);
        assertThat(answer.findValuesAsString("code"))
                .isEqualTo(Stream.ofNullable(warning).toList());
    }

    @Test
    void theFirstMemberInSortOrderBreaksATiedVote() {
        JsonNode answer = api.assign(json("""
                {'topics': [], 'members': [{'id': 'a', 'strategies': ['range', 'sticky']}, {'id': 'b', 'strategies': []},
                 {'id': 'z', 'instanceId': 'static', 'strategies': ['spread', 'sticky', 'range']}]}""")).ok();

        assertThat(answer.get("strategy").asString()).isEqualTo("sticky");
    }

    @Test
    void warnsOfInputThatTheStrategyIgnores() {
        JsonNode answer = api.assign(json("""
                {'strategy': 'roundrobin', 'topics': [{'name': 't', 'partitions': 2, 'replicaRacks': [['x'], ['']], 'weights': [1, 2]}],
                 'members': [{'id': 'a', 'rack': 'y'}]}""")).ok();

        assertThat(answer.at("/metrics/locality/crossRack").asInt()).isEqualTo(1);
        assertThat(answer.at("/warnings/0"))
                .isEqualTo(
                        json(
                                "{'code': 'ignored-input', 'message': 'Input that roundrobin does not use: racks, weights (2 in all).'}"));
    }

    @Test
    void treatsHarmlessVariantsAsCleanInput() {
        String clean =
                "{'topics': [{'name': 't', 'partitions': 2}], 'members': [{'id': 'a', 'topics': ['t']}], 'previous': {'a': {'t': [0, 1]}}}";
        String untidy =
                "\uFEFF\r\n{'groupId': null, 'options': {}, 'topics': [{'name': 't', 'partitions': 2.0}],\r\n\t'members': "
                        + "[{'id': 'a', 'topics': ['t', 't'], 'strategies': [], 'rack': ''}], 'previous': {'a': {'t': [1, 0, 1], 'u': []}}}\r\n";

        assertThat(api.assign(untidy.replace('\'', '"')).ok())
                .isEqualTo(api.assign(json(clean)).ok());
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, false", "UTF-8, true", "UTF-16LE, true"})
    void tellsApartListsThatDifferOnlyAtTheirEnds(String charset, boolean byteOrderMark) {
        String body = (byteOrderMark ? "\uFEFF" : "") + json("""
  {'topics': [{'name': 'x', 'partitions': 2}, {'name': 'y', 'partitions': 1}],
   'members': [{'id': 'a', 'topics': ['x']}, {'id': 'b', 'topics': ['x']}, {'id': 'c', 'topics': ['y']}]}""");
        Api.Reply reply = api.send(api.request("/assignments")
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body, Charset.forName(charset))));

        assertThat(reply.ok().get("assignment")).isEqualTo(json("{'a': {'x': [0]}, 'b': {'x': [1]}, 'c': {'y': [0]}}"));
    }

    @Test
    void namesComeBackAsTheyWereGiven() {
        for (String name : List.of("say \"hi\" \\ there", "🧩".repeat(255), "\"".repeat(255))) {
            ObjectNode request = json("{}");
            request.putArray("topics").addObject().put("name", name).put("partitions", 3000);
            request.putArray("members").addObject().put("id", name);

            assertThat(api.assign(request).ok().get("assignment").get(name).get(name))
                    .hasSize(3000);
        }
    }

    @Test
    void neverDependsOnTheOrderOfTheRequest() {
        List<String> strategies = api.get("/strategies").ok().findValuesAsString("name");
        for (int seed = 0; seed < 600; seed++) {
            RandomGroups groups = new RandomGroups(seed).withRacks(seed % 4 == 0);
            Group group = groups.fresh();
            ObjectNode request = Requests.of(group, strategies.get(seed % strategies.size()), groups.claims(group));
            request.withObjectProperty("previous").set("lost", json("{'t1': [99, 98], 'gone': [0]}"));

            Api.Reply reply = api.assign(request);
            assertThat(reply.status()).isEqualTo(200);
            assertThat(api.assign(Requests.shuffled(request, new Random(seed))).text())
                    .as("seed %d", seed)
                    .isEqualTo(reply.text());
        }
    }
}
