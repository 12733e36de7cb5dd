package dev.allot.diagnose.whatif;

import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.group.Group;
import dev.allot.testing.Api;
import dev.allot.testing.RandomGroups;
import dev.allot.testing.Requests;
import dev.allot.testing.TestService;
import dev.allot.testing.WeightedGroups;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ComparisonTest {
    private final Api api = TestService.shared();

    private JsonNode compare(ObjectNode request) {
        return api.post("/comparisons", request).ok();
    }

    private static String reasons(JsonNode comparison) {
        return comparison
                .at("/recommendation/reasons")
                .valueStream()
                .map(JsonNode::asString)
                .collect(Collectors.joining("\n"));
    }

    @Test
    void agreesWithAssignments() {
        List<String> strategies = api.get("/strategies").ok().findValuesAsString("name");
        for (int seed = 0; seed < 150; seed++) {
            RandomGroups groups = new RandomGroups(seed).withRacks(seed % 2 == 0);
            boolean weighted = seed % 3 == 0;
            Group group = weighted ? WeightedGroups.small(seed) : groups.fresh();
            ObjectNode request = Requests.of(group, null, groups.claims(group)).without("strategy");
            JsonNode comparison = compare(request);

            assertThat(comparison.get("results"))
                    .containsExactlyElementsOf(strategies.stream()
                            .map(name -> api.assign(request.deepCopy().put("strategy", name))
                                    .ok())
                            .toList());
            assertThat(comparison.at("/recommendation/strategy").asString()).isIn(strategies);
        }
    }

    @Test
    void showsTheGroupAsItStands() {
        JsonNode current = compare(json("""
        {'explain': true, 'topics': [{'name': 'x', 'partitions': 3}], 'members': [{'id': 'a'}, {'id': 'b'}], 'previous': {'a': {'x': [0, 1, 7]}, 'gone': {'x': [2]}}}""")).get("current");

        assertThat(current.get("assignment")).isEqualTo(json("{'a': {'x': [0, 1]}, 'b': {}}"));
        assertThat(current.at("/members/a")).isEqualTo(json("{'partitions': 2, 'gained': 0, 'lost': 0}"));
    }

    @Test
    void unreadPartitionsDoNotMakeTheCurrentStateLookLight() {
        JsonNode comparison = compare(
                json(
                        "{'topics': [{'name': 't', 'partitions': 2, 'weights': [1, 9]}], 'members': [{'id': 'a'}], 'previous': {'a': {'t': [0]}}}"));

        assertThat(comparison.at("/current/metrics").has("load")).isFalse();
        assertThat(comparison.at("/findings/0/partitions")).isEqualTo(json("{'t': [1]}"));
    }

    @Test
    void saysWhenMembersOutnumberPartitions() {
        JsonNode comparison = compare(
                json(
                        "{'strategies': ['range'], 'topics': [{'name': 'x', 'partitions': 1}], 'members': [{'id': 'a'}, {'id': 'b'}]}"));

        assertThat(comparison.has("current")).isFalse();
        assertThat(comparison.get("findings").findValuesAsString("code")).containsExactly("too-many-members");
    }

    @Test
    void skipsStrategiesThatCannotHonourTheOptions() {
        ObjectNode request = json(
                "{'topics': [{'name': 't', 'partitions': 4, 'weights': [90, 30, 30, 30]}], 'members': [{'id': 'a'}, {'id': 'b'}]}");
        JsonNode comparison = compare(request);

        assertThat(comparison.at("/recommendation/strategy").asString()).isEqualTo("weighted");
        assertThat(comparison.get("recommendation").has("kafkaConfig")).isFalse();
        assertThat(reasons(comparison)).contains("gets a load of 90");

        JsonNode capped = compare(request.set("options", json("{'tolerance': 0.1}")));
        assertThat(capped.get("results").findValuesAsString("strategy")).containsExactly("weighted");
        assertThat(capped.get("skipped")).hasSize(5);
        request.putArray("strategies").add("range");
        assertThat(api.post("/comparisons", request).pointers()).containsExactly("/options");
    }

    @Test
    void readsHistoryButRecordsNothing() {
        ObjectNode request =
                json("{'groupId': 'compared', 'topics': [{'name': 't', 'partitions': 2}], 'members': [{'id': 'a'}]}");
        api.assign(request).ok();

        assertThat(compare(request).at("/current/metrics/migration/kept").asInt())
                .isEqualTo(2);
        assertThat(api.get("/groups/compared/generations").ok().get("items")).hasSize(1);
    }

    @Test
    void takesAnyBodyOfAnAssignmentAndTriesItsStrategyToo() {
        ObjectNode request = json("{'strategy': 'range', 'topics': [], 'members': []}");

        api.assign(request.putNull("strategies")).ok();
        assertThat(compare(request).get("results")).hasSize(6);
        request.putArray("strategies").add("spread");
        assertThat(compare(request).get("results").findValuesAsString("strategy"))
                .containsExactly("spread", "range");
        assertThat(api.post("/comparisons", request.put("strategy", "none")).pointers())
                .containsExactly("/strategy");
    }

    @Test
    void runsALoadedAssignorOnlyWhenAsked() {
        try (TestService service = TestService.start(
                "allot.assignors.theirs.class-name=org.apache.kafka.clients.consumer.RangeAssignor")) {
            ObjectNode request = json("{'topics': [{'name': 't', 'partitions': 2}], 'members': [{'id': 'a'}]}");
            assertThat(service.api().post("/comparisons", request).text())
                    .contains("roundrobin")
                    .doesNotContain("theirs");
            request.putArray("strategies").add("theirs");
            assertThat(service.api()
                            .post("/comparisons", request)
                            .ok()
                            .at("/recommendation/strategy")
                            .asString())
                    .isEqualTo("theirs");
        }
    }
}
