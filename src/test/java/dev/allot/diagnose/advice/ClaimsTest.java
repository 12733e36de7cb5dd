package dev.allot.diagnose.advice;

import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Advice claims only what it was shown, and agrees with its own figures. The expected answers are model-labelled. */
class ClaimsTest {
    private final Api api = TestService.shared();

    private static String paste(String name) throws IOException {
        return Files.readString(Path.of("src/test/resources/advice-faults", name + ".txt"));
    }

    private JsonNode compare(Object request) {
        return api.post("/comparisons", request).ok();
    }

    private static String verdict(JsonNode answer) {
        return answer.get("findings")
                        .valueStream()
                        .map(finding -> finding.get("code").asString() + ":"
                                + finding.get("severity").asString() + " ")
                        .collect(Collectors.joining())
                + answer.at("/recommendation/action").asString();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            half-speed-2       | slow-member:critical investigate | while others read 12,000 records
            half-speed-5-of-12 | slow-member:critical investigate | CPU throttling
            half-speed-3-of-10 | slow-member:critical investigate | CPU throttling
            half-speed-10-min  | unclear:warning investigate      | Give the time between the readings
            left-topic         | left-topic:info keep             | offsets for fees-v1
            purged-log         | keep                             | deleted before they were read
            rare-checkpoints   | no-members:warning investigate   | It has stopped, or its readers call assign() and commit rarely
            sink-flushes-files | unclear:warning investigate      | rare commits
            unused-topic       | keep                             | a minute apart
            state-went-empty   | no-members:critical investigate  | lost all its members
            redacted-names     | keep                             | "groupId":"<my group>"
            dots-in-header     | keep                             | "name":"entries"
            """)
    void eachPasteGetsItsRightAnswer(String name, String expected, String words) throws IOException {
        JsonNode imported = api.post("/imports", paste(name)).ok().at("/groups/0");
        JsonNode answer = compare(imported.get("request"));

        assertThat(verdict(answer)).as("%s", answer.get("findings")).isEqualTo(expected);
        assertThat("" + imported + answer.get("findings") + answer.get("recommendation"))
                .containsIgnoringCase(words);
    }

    @Test
    void withItsTimeTheSlowPodOfTenMinutesIsNamed() throws IOException {
        ObjectNode request = (ObjectNode)
                api.post("/imports", paste("half-speed-10-min")).ok().at("/groups/0/request");
        assertThat(verdict(compare(request.put("sampleSeconds", 600)))).isEqualTo("slow-member:critical investigate");
    }

    @Test
    void oneReadingPastedTwiceProvesNothing() throws IOException {
        String once = paste("half-speed-2").lines().limit(5).collect(Collectors.joining("\n", "", "\n"));
        JsonNode answer = compare(api.post("/imports", once + once).ok().at("/groups/0/request"));
        assertThat(verdict(answer)).isEqualTo("unclear:warning investigate");
        assertThat(answer.at("/findings/0/message").asString()).contains("pasted twice");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'topics': [{'name': 't', 'partitions': 4, 'lag': [5, 5, 5, 5]}], 'members': [{'id': 'a'}]",
                "'topics': [{'name': 't', 'partitions': 6}], 'members': [{'id': 'a'}, {'id': 'b'}]"
            })
    void anEditedGroupNeedsOnlyItsNextRebalance(String edited) {
        JsonNode answer = compare(json("{%s, 'previous': {'a': {'t': [0, 1]}, 'b': {'t': [2, 3]}}}", edited));
        assertThat(verdict(answer)).isEqualTo("unread-partitions:info keep");
        assertThat(answer.get("recommendation").toString())
                .contains("next rebalance")
                .doesNotContain("delete");
    }

    @Test
    void aNewMemberThatTheGroupsOwnAssignorWillUseCallsForNoSwitch() {
        JsonNode answer = compare(
                json(
                        "{'topics': [{'name': 't', 'partitions': 6}], 'members': [{'id': 'a'}, {'id': 'b'}, {'id': 'c'}], 'previous': {'a': {'t': [0, 1, 2]}, 'b': {'t': [3, 4, 5]}}, 'running': {'assignor': 'range'}}"));
        assertThat(verdict(answer)).isEqualTo("uneven-counts:warning keep");
    }

    @Test
    void aHotMemberIsNotCalledSlowForATinyDifference() {
        JsonNode answer = compare(json("""
    {'topics': [{'name': 't', 'partitions': 6, 'weights': [50000, 50000, 30500, 30500, 2000, 2000], 'consumed': [30000, 30000, 30500, 30500, 2000, 2000], 'lag': [200000, 200000, 9, 9, 9, 9]}],
     'members': [{'id': 'a'}, {'id': 'b'}, {'id': 'c'}], 'previous': {'a': {'t': [0, 1]}, 'b': {'t': [2, 3]}, 'c': {'t': [4, 5]}}, 'sampleSeconds': 60}"""));
        assertThat(verdict(answer)).doesNotContain("slow-member");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'topics': ['ordres']", "'pattern': 'ordres.*'"})
    void aMisspeltTopicIsNamed(String subscription) {
        JsonNode answer = compare(json(
                "{'topics': [{'name': 'orders', 'partitions': 2}], 'members': [{'id': 'a'}, {'id': 'b', %s}], 'previous': {'a': {'orders': [0, 1]}}}",
                subscription));
        assertThat(answer.at("/findings/0/message").asString()).contains("ordres");
        assertThat(answer.get("recommendation").toString()).contains("spelling").doesNotContain("Stop consumers");
    }

    private static ObjectNode onAManagedBroker(String weights) {
        return json("""
                {'topics': [{'name': 't', 'partitions': 9, 'weights': [%s]}], 'members': [{'id': 'a'}, {'id': 'b'}, {'id': 'c'}],
                 'previous': {'a': {'t': [0, 1, 2]}, 'b': {'t': [3, 4, 5]}, 'c': {'t': [6, 7, 8]}},
                 'running': {'protocol': 'classic', 'assignor': 'range', 'client': 'librdkafka', 'brokerPlugins': false}}""", weights);
    }

    @Test
    void roundRobinIsOfferedWhereItHappensToHelpAndAFleetWhereNothingDoes() {
        JsonNode lucky =
                compare(onAManagedBroker("90, 90, 90, 10, 10, 10, 10, 10, 10")).get("recommendation");
        assertThat(lucky.get("assignor").asString()).isEqualTo("roundrobin");
        assertThat(lucky.get("reasons").toString()).contains("which partitions are busy now");

        JsonNode unlucky =
                compare(onAManagedBroker("90, 90, 10, 90, 10, 10, 10, 10, 10")).get("recommendation");
        assertThat(unlucky.get("action").asString()).isEqualTo("investigate");
        assertThat(unlucky.get("steps").toString()).contains("fleet").doesNotContain("libs/");
    }

    @Test
    void theBrokersAssignorIsNotOfferedForCapacitiesThatItCannotSee() {
        JsonNode advice = compare(
                        json(
                                "{'topics': [{'name': 't', 'partitions': 12}], 'members': [{'id': 'a', 'capacity': 3}, {'id': 'b'}], 'running': {'protocol': 'consumer', 'client': 'java'}}"))
                .get("recommendation");
        assertThat(advice.has("assignor")).as("%s", advice).isFalse();
        assertThat(advice.get("steps").toString()).contains("fleet");
    }

    @Test
    void racksAreNotBlamedOnTheLoadWhereAFreshStartHasBoth() {
        JsonNode answer = compare(json("""
                {'topics': [{'name': 't', 'partitions': 6, 'replicaRacks': [['a'], ['a'], ['a'], ['b'], ['b'], ['b']]}],
                 'members': [{'id': 'm', 'capacity': 2, 'rack': 'a'}, {'id': 'n', 'rack': 'a'}, {'id': 'o', 'capacity': 2, 'rack': 'b'}, {'id': 'p', 'rack': 'b'}],
                 'previous': {'m': {'t': [3, 4]}, 'n': {'t': [0]}, 'o': {'t': [1, 2]}, 'p': {'t': [5]}},
                 'running': {'protocol': 'classic', 'assignor': 'allot-weighted', 'client': 'java'}}"""));
        assertThat(verdict(answer)).isEqualTo("keep");
        assertThat(answer.at("/recommendation/reasons").toString())
                .contains("a fresh start would give 0")
                .doesNotContain("less even load");
    }

    @Test
    void withCapacitiesTheGainIsAShareThatTheMetricsBearOut() {
        JsonNode answer = compare(json("""
                {'topics': [{'name': 't', 'partitions': 6, 'weights': [10, 10, 10, 10, 10, 10]}], 'members': [{'id': 'a', 'capacity': 2}, {'id': 'b', 'capacity': 2}],
                 'previous': {'a': {'t': [0, 1, 2, 3]}, 'b': {'t': [4, 5]}}}"""));
        assertThat(answer.at("/current/metrics/load/max").asDouble()).isEqualTo(20);
        assertThat(answer.at("/recommendation/reasons").toString())
                .contains("by 25%")
                .doesNotContain("40");
    }
}
