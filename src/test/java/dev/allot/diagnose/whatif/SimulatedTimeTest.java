package dev.allot.diagnose.whatif;

import static dev.allot.diagnose.whatif.SimulationTest.fourMembers;
import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.TestService;
import java.util.List;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Events that overlap, and events that cost nothing. Four members read six partitions each. */
class SimulatedTimeTest {
    private static final int SESSION = 45_000;
    private static final int HEARTBEAT = 3000;

    private static JsonNode results(ObjectNode request) {
        return TestService.shared().post("/simulations", request).ok().get("results");
    }

    private static JsonNode cooperative(ObjectNode request) {
        return results(request).at("/0/totals");
    }

    private static void assertCost(JsonNode totals, int rebalances, int generations, long unreadMs) {
        assertThat(totals.deepCopy().asObject().retain("rebalances", "generations", "unreadPartitionMs"))
                .isEqualTo(json(
                        "{'rebalances': %d, 'generations': %d, 'unreadPartitionMs': %d}",
                        rebalances, generations, unreadMs));
    }

    /** At each rebalance. */
    private static List<String> membersOf(ObjectNode request) {
        return results(request).at("/0/steps").findValues("assignment").stream()
                .map(assignment -> String.join(" ", new TreeSet<>(assignment.propertyNames())))
                .toList();
    }

    private static String together(String... events) {
        return "{'type': 'together', 'events': [%s]}".formatted(String.join(",", events));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLoneMembersPartitionsAreUnreadWhileItIsDown(boolean isStatic) {
        ObjectNode request = fourMembers(isStatic, "{'type': 'restart', 'id': 'c1', 'downMs': 600000}");
        request.set("members", request.arrayNode().add(request.at("/members/0")));

        assertCost(cooperative(request), 2, 2, 24L * 600_000);
    }

    @Test
    void aTopicCountsOnceTheGroupHasReadIt() {
        ObjectNode request = json("""
                {'strategies': ['cooperative-sticky'],
                 'topics': [{'name': 'x', 'partitions': 2}, {'name': 'y', 'partitions': 3}, {'name': 'never', 'partitions': 50}],
                 'members': [{'id': 'a', 'topics': ['x']}, {'id': 'b', 'topics': ['y'], 'instanceId': 'b'}],
                 'events': [{'type': 'leave', 'id': 'a'}, {'type': 'restart', 'id': 'b', 'downMs': 1000}]}""");

        assertCost(cooperative(request), 1, 1, (2 + 3) * 1000);
    }

    @Test
    void aStaticMembersLeaveWaitsForTheSession() {
        String leave = "{'type': 'leave', 'id': 'c1'}";

        assertCost(cooperative(fourMembers(true, leave)), 1, 1, 6 * (SESSION + HEARTBEAT));
        assertCost(cooperative(fourMembers(false, leave)), 1, 1, 6 * HEARTBEAT);
    }

    @Test
    void membersThatCrashTogetherInheritNothingFromEachOther() {
        ObjectNode request =
                fourMembers(false, together("{'type': 'crash', 'id': 'c1'}", "{'type': 'crash', 'id': 'c2'}"));

        assertCost(cooperative(request), 1, 1, 12 * (SESSION + HEARTBEAT));
        assertThat(membersOf(request)).containsExactly("c3 c4");
    }

    @Test
    void aRebalanceWaitsForASilentMemberWhileEagerOnesReadNothing() {
        JsonNode results =
                results(fourMembers(false, together("{'type': 'crash', 'id': 'c1'}", "{'type': 'leave', 'id': 'c2'}")));

        assertCost(results.at("/0/totals"), 1, 1, 12 * (SESSION + HEARTBEAT));
        assertCost(results.at("/1/totals"), 1, 1, 24 * (SESSION + HEARTBEAT));
    }

    @Test
    void aKnownEagerPauseChangesOnlyWhatEagerMembersKeepOrPassOn() {
        JsonNode results =
                results(fourMembers(false, "{'type': 'leave', 'id': 'c1'}, {'type': 'join', 'member': {'id': 'c5'}}")
                        .put("eagerPauseMs", 100));

        assertCost(results.at("/0/totals"), 2, 3, (6 + 6) * HEARTBEAT);
        assertCost(results.at("/1/totals"), 2, 2, 6 * HEARTBEAT + (18 + 24) * 100);
    }

    @Test
    void staticMembersThatAreBackInTimeEachCostTheirOwnAbsence() {
        JsonNode results = results(fourMembers(
                true,
                together(
                        "{'type': 'restart', 'id': 'c1', 'downMs': 1000}",
                        "{'type': 'restart', 'id': 'c2', 'downMs': 5000}")));

        results.forEach(result -> assertCost(result.get("totals"), 0, 0, 6 * (1000 + 5000)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'type': 'resize', 'topic': 'x', 'partitions': 12}",
                "{'type': 'resize', 'topic': 'y', 'partitions': 20}",
                "{'type': 'subscribe', 'id': 'c1', 'topics': ['x']}",
                "{'type': 'subscribe', 'id': 'c1', 'pattern': '[a-x]'}",
                "{'type': 'unsubscribe', 'id': 'idle'}"
            })
    void anEventThatChangesNothingForTheGroupCostsNothing(String event) {
        ObjectNode request = fourMembers(false, event);
        request.get("members")
                .forEach(member -> member.asObject().putArray("topics").add("x"));
        request.withArrayProperty("members").add(json("{'id': 'idle', 'unsubscribed': true}"));

        results(request).forEach(result -> assertCost(result.get("totals"), 0, 0, 0));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | 0 | c1 c1~1 c2 c3; c1~1 c2 c3; c1~1 c2 c2~1 c3; c1~1 c2~1 c3; c1~1 c2~1 c3 c3~1; c1~1 c2~1 c3~1
            0 | 2 | c3; c1~1 c2~1 c3; c1~1 c2~1; c1~1 c2~1 c3~1
            1 | 1 | c2 c3; c1~1 c2 c2~1 c3; c1~1 c2~1; c1~1 c2~1 c3~1
            9 | 0 | c1 c1~1 c2 c2~1 c3 c3~1; c1~1 c2~1 c3~1
            0 | 3 | ; c1~1 c2~1 c3~1
            2147483647 | 2147483647 | ; c1~1 c2~1 c3~1
            """)
    void aDeployGoesInWaves(int surge, int unavailable, String expected) {
        ObjectNode request = fourMembers(
                false, "{'type': 'deploy', 'maxSurge': %d, 'maxUnavailable': %d}".formatted(surge, unavailable));
        request.withArrayProperty("members").remove(3);

        assertThat(String.join("; ", membersOf(request))).isEqualTo(expected);
    }

    @Test
    void membersThatShareAHostAreReplacedTogether() {
        ObjectNode request = fourMembers(false, "{'type': 'deploy', 'maxUnavailable': 1}");
        for (int member = 0; member < 4; member++) {
            request.get("members").get(member).asObject().put("host", "pod-" + member % 2);
        }

        assertThat(membersOf(request)).containsExactly("c2 c4", "c1~1 c2 c3~1 c4", "c1~1 c3~1", "c1~1 c2~1 c3~1 c4~1");
    }

    @Test
    void whatADeployCosts() {
        String oneByOne = "{'type': 'deploy', 'maxUnavailable': 1, 'downMs': 10000}";

        assertCost(cooperative(fourMembers(false, oneByOne)), 8, 12, 48 * HEARTBEAT);
        assertCost(cooperative(fourMembers(true, oneByOne)), 0, 0, 24 * 10_000);
        assertCost(
                cooperative(fourMembers(false, "{'type': 'deploy', 'maxUnavailable': 4, 'downMs': 10000}")),
                2,
                2,
                24 * 10_000);
        // The old pods' instance ids are never seen again.
        assertCost(
                cooperative(fourMembers(true, "{'type': 'deploy', 'maxSurge': 4}")),
                2,
                3,
                12 * SESSION + 24 * HEARTBEAT);
    }

    @Test
    void eventsGoOnCallingAMemberByItsFirstId() {
        assertThat(membersOf(
                        fourMembers(false, "{'type': 'deploy'}, {'type': 'deploy'}, {'type': 'leave', 'id': 'c2'}")))
                .last()
                .isEqualTo("c1~2 c3~2 c4~2");
    }

    @Test
    void totalsSayHowTheGroupEndsEvenWithoutAssignments() {
        ObjectNode request = fourMembers(false, "{'type': 'join', 'member': {'id': 'c5', 'capacity': 2}}");
        JsonNode whole = results(request);
        JsonNode brief = results(request.put("assignments", false));

        assertThat(brief.findValues("assignment")).isEmpty();
        assertThat(brief.findValues("metrics")).isEqualTo(whole.findValues("metrics"));
        assertThat(brief.findValues("totals")).isEqualTo(whole.findValues("totals"));
        assertThat(brief.at("/0/totals/balance/max").asInt()).isEqualTo(5);
        assertThat(brief.at("/1/totals/balance/max").asInt()).isEqualTo(6);
        assertThat(brief.at("/1/totals/load/max").asDouble()).isEqualTo(6);
    }
}
