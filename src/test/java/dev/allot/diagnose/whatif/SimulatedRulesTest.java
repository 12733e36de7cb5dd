package dev.allot.diagnose.whatif;

import static dev.allot.diagnose.whatif.SimulationTest.fourMembers;
import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.Requests;
import dev.allot.testing.TestService;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Options and rules hold at every step of a simulation. */
class SimulatedRulesTest {
    private final Api api = TestService.shared();

    private static ObjectNode capped(String events) {
        ObjectNode request = fourMembers(false, events);
        request.get("members").forEach(member -> member.asObject().put("maxPartitions", 8));
        return request;
    }

    private static ObjectNode joined(String events) {
        ObjectNode request = fourMembers(false, events);
        request.putArray("coPartitioned").addArray().add("x").add("y");
        return request;
    }

    @Test
    void optionsSkipTheStrategiesThatCannotHonourThem() {
        ObjectNode request =
                fourMembers(false, "{'type': 'join', 'member': {'id': 'c5'}}").set("options", json("{'maxMoves': 1}"));
        JsonNode answer = api.post("/simulations", request).ok();

        assertThat(answer.get("skipped").findValuesAsString("strategy")).containsExactly("range");
        assertThat(answer.at("/results/0/totals/moved").asInt()).isEqualTo(1);
    }

    @Test
    void aStrategyThatCannotKeepARuleIsSkippedEvenIfItNeverRuns() {
        ObjectNode request = capped("").set("previous", json("{}"));

        assertThat(api.post("/simulations", request).ok().get("skipped").findValuesAsString("strategy"))
                .containsExactly("range");
    }

    @Test
    void aRuleThatArrivesWithAnEventSkipsFromThere() {
        JsonNode answer = api.post(
                        "/simulations",
                        fourMembers(false, "{'type': 'join', 'member': {'id': 'c5', 'draining': true}}"))
                .ok();

        assertThat(answer.at("/results/0/totals/moved").asInt()).isZero();
        assertThat(answer.at("/skipped/0").toString()).contains("range", "/events/0", "draining");
    }

    @Test
    void whatTheCapsHaveNoRoomForWaitsUnread() {
        String twoDown =
                "{'type': 'together', 'events': [{'type': 'restart', 'id': 'c1', 'downMs': %1$d}, {'type': 'restart', 'id': 'c2', 'downMs': %1$d}]}";
        JsonNode brief =
                api.post("/simulations", capped(twoDown.formatted(10_000))).ok().at("/results/0");
        JsonNode longer =
                api.post("/simulations", capped(twoDown.formatted(11_000))).ok().at("/results/0");

        assertThat(Requests.partitions(brief.at("/steps/0/rebalances/0/unassigned")))
                .hasSize(8);
        assertThat(longer.at("/totals/unreadPartitionMs").asLong()
                        - brief.at("/totals/unreadPartitionMs").asLong())
                .isEqualTo(8 * 1000);
        assertThat(brief.get("totals").has("leftUnread")).isFalse();
    }

    @Test
    void whatIsStillUnreadAtTheEndIsNamed() {
        JsonNode totals = api.post(
                        "/simulations", capped("{'type': 'crash', 'id': 'c1'}, {'type': 'crash', 'id': 'c2'}"))
                .ok()
                .at("/results/0/totals");

        assertThat(Requests.partitions(totals.get("leftUnread"))).hasSize(8);
    }

    @Test
    void joinedTopicsGrowTogetherOrNotAtAll() {
        String x = "{'type': 'resize', 'topic': 'x', 'partitions': 16}";
        String both = "{'type': 'together', 'events': [%s, %s]}".formatted(x, x.replace("'x'", "'y'"));

        assertThat(api.post("/simulations", joined(x)).pointers()).containsExactly("/events/0");
        assertThat(api.post("/simulations", joined(both + ", {'type': 'deploy'}"))
                        .ok()
                        .findValues("assignment"))
                .hasSize(2 * (1 + 1 + 8))
                .allSatisfy(assignment ->
                        assignment.forEach(held -> assertThat(held.get("x")).isEqualTo(held.get("y"))));
    }

    @Test
    void aNewPodIsAHostOfItsOwn() {
        ObjectNode request = fourMembers(false, "{'type': 'deploy'}");
        request.get("members").forEach(member -> member.asObject().put("host", "pod"));
        JsonNode result = api.post("/simulations", request).ok().at("/results/0");

        assertThat(result.at("/steps/0/rebalances/0/metrics/hosts")).isEqualTo(json("{'min': 12, 'max': 12}"));
        assertThat(result.at("/totals/hosts")).isEqualTo(json("{'min': 24, 'max': 24}"));
    }
}
