package dev.allot.assign.assignments;

import static dev.allot.testing.Api.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.allot.assign.history.Racers;
import dev.allot.testing.Api;
import dev.allot.testing.Docs;
import dev.allot.testing.Server;
import dev.allot.testing.TestService;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What callers need who share out their own work. */
class ShardingTest {
    private final Api api = TestService.shared();
    private final String groupId = UUID.randomUUID().toString();

    /** Six tenants, and workers that take two each. */
    private ObjectNode fleet(String strategy, String... workers) {
        ObjectNode request =
                json("{'groupId': '%s', 'strategy': '%s', 'options': {'allowUnassigned': true}}", groupId, strategy);
        IntStream.range(0, 6)
                .forEach(tenant ->
                        request.withArrayProperty("topics").add(json("{'name': 't%d', 'partitions': 1}", tenant)));
        Stream.of(workers)
                .forEach(id -> request.withArrayProperty("members")
                        .addObject()
                        .put("id", id)
                        .put("maxPartitions", 2));
        return request;
    }

    @ParameterizedTest
    @ValueSource(strings = {"sticky", "cooperative-sticky", "spread", "weighted"})
    void aFullFleetLeavesOutJustWhatALostWorkerHad(String strategy) {
        JsonNode whole = api.assign(fleet(strategy, "a", "b", "c")).ok();
        JsonNode shrunk = api.assign(fleet(strategy, "a", "c")).ok();

        assertThat(whole.has("unassigned")).isFalse();
        assertThat(shrunk.get("unassigned")).isEqualTo(whole.at("/assignment/b"));
        assertThat(shrunk.at("/metrics/migration/moved").asInt()).isZero();
        assertThat(shrunk.get("warnings").findValuesAsString("code"))
                .filteredOn(code -> !code.equals("no-weights"))
                .containsExactly("unassigned");
        assertThat(api.get("/groups/" + groupId).ok().get("response")).isEqualTo(shrunk);
        assertThat(api.assign(fleet(strategy, "a", "b", "c")).ok().get("assignment"))
                .isEqualTo(whole.get("assignment"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"cooperative-sticky", "weighted"})
    void aWorkerThatReturnsGetsItsOwnInEveryStep(String strategy) {
        String request =
                "{'groupId': '%s', 'strategy': '%s', 'expectedGeneration': %d, 'options': {'maxMoves': 2}, 'topics': [{'name': 't', 'partitions': 24}], 'members': [{'id': 'a'}, {'id': 'c'}%s]}";
        JsonNode first =
                api.assign(json(request, groupId, strategy, 0, ", {'id': 'b'}")).ok();
        JsonNode last = api.assign(json(request, groupId, strategy, 1, "")).ok();
        for (int generation = 2; generation < 6; generation++) {
            last = api.assign(json(request, groupId, strategy, generation, ", {'id': 'b'}"))
                    .ok();
        }

        assertThat(last.at("/assignment/b")).isEqualTo(first.at("/assignment/b"));
    }

    @Test
    void aComparisonBlamesTheCapsAndBoundsTheLoadInPartitions() {
        JsonNode answer = api.post("/comparisons", json("""
                {'options': {'allowUnassigned': true}, 'strategies': ['weighted'], 'coPartitioned': [['t', 'u']], 'previous': {},
                 'topics': [{'name': 't', 'partitions': 5}, {'name': 'u', 'partitions': 5}],
                 'members': [{'id': 'a', 'maxPartitions': 2, 'capacity': 1}, {'id': 'b', 'maxPartitions': 2}]}""")).ok();

        assertThat(answer.at("/recommendation/steps/0/instruction").asString()).contains("raise maxPartitions");
        assertThat(answer.at("/results/0/metrics/load/lowerBound").asDouble()).isEqualTo(4);
    }

    @Test
    void aWorkerPollsItsShare() {
        String path = "/groups/" + groupId + "/members/" + Api.segment("a/1 é");
        JsonNode answer = api.assign(fleet("sticky", "a/1 é", "b", "c")).ok();

        Api.Reply first = api.get(path);

        assertThat(first.ok())
                .isEqualTo(json("{'generation': 1}")
                        .set("assignment", answer.get("assignment").get("a/1 é")));
        assertThat(poll(path, first)).returns(304, Api.Reply::status).returns("", Api.Reply::text);
        api.get("/groups/" + groupId + "/members/nobody").problem(404);

        // The generation's number is the same again, and the share is another.
        api.delete("/groups/" + groupId);
        poll(path, first).problem(404);
        api.assign(fleet("sticky", "a/1 é", "a")).ok();
        assertThat(poll(path, first).ok().get("generation").asInt()).isEqualTo(1);

        api.assign(fleet("sticky", "b")).ok();
        poll(path, first).problem(404);
    }

    private Api.Reply poll(String path, Api.Reply last) {
        return api.send(api.request(path).header("If-None-Match", last.header("ETag")));
    }

    @Test
    void rangeSaysWhyItLeavesWorkersIdleAndOnlyIfThatIsAvoidable() {
        String request = "{'topics': [%s], 'members': [{'id': 'a'}, {'id': 'b'}]}";
        String tenant = "{'name': 'x', 'partitions': 1}";

        assertThat(api.assign(json(request, tenant + "," + tenant.replace('x', 'y')))
                        .ok()
                        .at("/warnings/0/message")
                        .asString())
                .contains("each topic on its own", "Use cooperative-sticky");
        assertThat(api.assign(json(request, tenant))
                        .ok()
                        .at("/warnings/0/message")
                        .asString())
                .isEqualTo("Members with no partition: b (1 in all).");
    }

    @ParameterizedTest(name = "equal requests: {0}")
    @ValueSource(booleans = {true, false})
    void oneOfTwoRacingCoordinatorsGetsEachStep(boolean equal) {
        for (int step = 0; step < 20; step++) {
            int generation = step;
            List<Api.Reply> replies = Racers.race(
                    2,
                    1,
                    (racer, once) -> api.assign(fleet("cooperative-sticky", "a", "b", "c" + (equal ? 0 : racer))
                            .put("expectedGeneration", generation)));

            assertThat(replies)
                    .map(reply -> reply.status() + (reply.json().has("replayed") ? " replayed" : ""))
                    .containsExactlyInAnyOrder("200", equal ? "200 replayed" : "409");
        }
    }

    @Test
    void theGuidesCoordinatorSurvivesWorkersThatCrashAndReturn() throws IOException, InterruptedException {
        Process process = new ProcessBuilder(Server.program("python3"), "docs/coordinator.py", api.base())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);

        assertThat(process.waitFor()).as(output).isZero();
        assertThat(output).isEqualTo(Docs.blocks("docs/workers.md", "text").get(0));
    }

    private static final String TENANTS =
            "'strategy': 'weighted', 'explain': true, 'members': [{'id': 'a'}, {'id': 'b'}, {'id': 'c'}]";

    @Test
    void aTopicWithoutWeightsGetsTheMedianAndNoWeightsAtAllAWarning() {
        JsonNode guessed = api.assign(json(
                        "{%s, 'topics': [{'name': 'old', 'partitions': 3, 'weights': [1, 4, 100]}, {'name': 'new', 'partitions': 1}]}",
                        TENANTS))
                .ok();
        assertThat(guessed.at("/metrics/load/mean").asDouble()).isCloseTo(109 / 3.0, within(1e-3));
        assertThat(guessed.get("warnings").findValuesAsString("code")).contains("guessed-weights");

        JsonNode counted = api.assign(json("{%s, 'topics': [{'name': 't', 'partitions': 3}]}", TENANTS))
                .ok();
        assertThat(counted.get("warnings").findValuesAsString("code")).containsExactly("no-weights");
    }

    @Test
    void movesThatMakeTheCountsUnevenAreNotSaidToEvenThemOut() {
        JsonNode answer = api.assign(json(
                        "{%s, 'topics': [{'name': 't', 'partitions': 6, 'weights': [1, 1, 4, 1, 4, 1]}], 'previous': {'a': {'t': [0, 1]}, 'b': {'t': [2, 3]}, 'c': {'t': [4, 5]}}}",
                        TENANTS))
                .ok();
        assertThat(answer.get("moves").findValuesAsString("reason")).containsExactly("load", "load");
    }

    @Test
    void aPollSaysWhetherTheGroupOrTheMemberIsMissing() {
        api.assign(json("{'groupId': 'polled-404', 'topics': [], 'members': [{'id': 'a'}]}"))
                .ok();
        assertThat(api.get("/groups/polled-404/members/b")
                        .problem(404)
                        .get("missing")
                        .asString())
                .isEqualTo("member");
        assertThat(api.get("/groups/never-404/members/a")
                        .problem(404)
                        .get("missing")
                        .asString())
                .isEqualTo("group");
    }
}
