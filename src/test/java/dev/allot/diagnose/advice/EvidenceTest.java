package dev.allot.diagnose.advice;

import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.TestService;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Three members with four partitions each, of which each gets 100 records a second. */
class EvidenceTest {
    private final Api api = TestService.shared();

    /** Each member reads this share of its traffic, and had so many seconds of it waiting at the first reading. */
    private static ObjectNode group(double seconds, double share, double waited) {
        ObjectNode request = json("""
                {'members': [{'id': 'a'}, {'id': 'b'}, {'id': 'c'}], 'previous': {'a': {'t': [0, 1, 2, 3]}, 'b': {'t': [4, 5, 6, 7]}, 'c': {'t': [8, 9, 10, 11]}},
                 'running': {'assignor': 'cooperative-sticky', 'client': 'java'}}""").put("sampleSeconds", seconds);
        ObjectNode topic =
                request.putArray("topics").addObject().put("name", "t").put("partitions", 12);
        for (int partition = 0; partition < 12; partition++) {
            topic.withArrayProperty("weights").add(100 * seconds);
            topic.withArrayProperty("consumed").add(100 * seconds * share);
            topic.withArrayProperty("lag").add(100 * (waited + seconds * (1 - share)));
        }
        return request;
    }

    private JsonNode compare(JsonNode request) {
        return api.post("/comparisons", request).ok();
    }

    private static String codes(JsonNode answer) {
        return String.join(" ", answer.get("findings").findValuesAsString("code"));
    }

    @ParameterizedTest(name = "{0} s at {1} of the traffic, after {2} s of lag")
    @CsvSource(textBlock = """
            5, 0, 0, unclear, investigate
            15, 0.53, 0, unclear, investigate
            60, 1, 4, '', keep
            60, 0.7, 0, unclear, investigate
            60, 0.93, 600, falling-behind, scale
            60, 1, 250000, unclear, investigate
            60, 2, 600, '', keep
            300, 0.89, 0, unclear, investigate
            300, 0.96, 50000, falling-behind, scale
            300, 1, 25, '', keep
            3600, 0.89, 0, unclear, investigate
            3600, 1.02, 1000000, unclear, investigate
            86400, 0.99, 0, unclear, investigate
            60, 0.23, 600, falling-behind, investigate
            """)
    void noLengthOfSampleHidesAShortfall(double seconds, double share, double waited, String code, String action) {
        JsonNode answer = compare(group(seconds, share, waited));
        assertThat(codes(answer)).isEqualTo(code);
        assertThat(answer.at("/recommendation/action").asString()).isEqualTo(action);
    }

    @Test
    void lagIsJudgedEvenIfTheRequestDoesNotSayWhoHoldsWhat() {
        JsonNode answer = compare(group(60, 0.5, 600).without("previous"));
        assertThat(codes(answer)).isEqualTo("falling-behind");
        assertThat(answer.at("/recommendation/action").asString()).isEqualTo("investigate");
    }

    @Test
    void anExcerptGivesNoCountOfMembersAndNoSwitch() {
        ObjectNode request = group(60, 0.7, 600).set("observed", json("{'partitions': {'not-shown': {'t': [11]}}}"));
        ((ArrayNode) request.at("/previous/c/t")).remove(3);
        assertThat(compare(request).at("/recommendation/steps").toString()).contains("readings whole");
    }

    @Test
    void aDrainingMemberCountsForNothingAndIsStoppedLast() {
        ObjectNode request = group(60, 0.7, 600);
        ((ObjectNode) request.at("/members/0")).put("draining", true);
        JsonNode advice = compare(request).get("recommendation");

        assertThat(advice.get("members")).isEqualTo(compare(group(60, 0.7, 600)).at("/recommendation/members"));
        assertThat(advice.get("steps").toString()).containsSubsequence("subscription of b", "Stop a");
    }

    @Test
    void membersWithALevelBacklogHaveNoRoomForAnothersLoad() {
        ObjectNode request = group(60, 1, 18_000);
        IntStream.range(0, 4).forEach(partition -> ((ArrayNode) request.at("/topics/0/weights")).set(partition, 9000));
        assertThat(codes(compare(request))).startsWith("falling-behind");
    }

    @Test
    void anOffsetThatWasResetIsNotCalledRead() {
        String row = "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID\ng t 0 %d %d %d a\n";
        JsonNode request = api.post("/imports", row.formatted(9000, 9000, 0) + row.formatted(100, 9900, 9800))
                .ok()
                .at("/groups/0/request");
        assertThat(compare(request).get("findings").findValuesAsString("message"))
                .singleElement()
                .asString()
                .contains("went back");
    }
}
