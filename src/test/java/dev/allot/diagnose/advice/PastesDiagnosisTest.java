package dev.allot.diagnose.advice;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The pastes under diagnosis/, each of which shows one kind of fault. The expected answers are model-labelled. */
class PastesDiagnosisTest {
    private final Api api = TestService.shared();

    private static String paste(String name) throws IOException {
        return Files.readString(Path.of("src/test/resources/diagnosis", name + ".txt"));
    }

    private JsonNode request(String text) {
        return api.post("/imports", text).ok().at("/groups/0/request");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            half-speed-pod          | slow-member             | investigate | CPU throttling           | hangs
            hung-and-slow           | slow-member slow-member | investigate | committed nothing        |
            stuck-after-catching-up | stuck-partition         | investigate | 902,991 records          |
            hung-called-slow        | slow-member             | investigate | thread dump              | SelfBalancing
            healthy-rare-commits    | unclear                 | investigate | five minutes             |
            rebalance-storm         | rebalancing             | investigate | max.poll.interval.ms     | more consumer
            never-committed         | not-committing          | investigate | auto.offset.reset        |
            offset-past-end         | offset-past-end         | investigate | made anew                |
            state-members-ignored   | uneven-load uneven-counts | switch    | CooperativeStickyAssignor |
            read-without-members    |                         | keep        | assign()                 |
            excerpt-called-unread   |                         | keep        | only the rows            |
            backlog-on-one-member   | uneven-backlog          | investigate | Shared with the others   |
            client-not-known        | uneven-counts           | switch      | consumer.override.partition.assignment.strategy |
            skew-in-one-reading     | backlog                 | investigate | hot key                  |
            one-group-many-apps     |                         | keep        | each restart of one pauses them all |
            version-in-client-id    | backlog                 | investigate | 3 partitions             |
            no-owner-columns        | backlog                 | investigate | 480,000 records          |
            wrapped                 |                         | keep        | 2 partitions each        |
            """)
    void getsItsAnswerAtAnyScale(String name, String codes, String action, String says, String omits)
            throws IOException {
        JsonNode request = request(paste(name));
        for (double scale : new double[] {1, 0.7, 5}) {
            JsonNode answer =
                    api.post("/comparisons", Scaled.rates(request, scale)).ok();
            String words = answer.get("findings") + " " + answer.get("recommendation");

            assertThat(String.join(" ", answer.get("findings").findValuesAsString("code")))
                    .as(words)
                    .isEqualTo(requireNonNullElse(codes, ""));
            assertThat(answer.at("/recommendation/action").asString()).isEqualTo(action);
            if (scale == 1) {
                assertThat(words).contains(says).doesNotContain(requireNonNullElse(omits, "{member"));
            }
        }
    }

    @Test
    void withTheTimeKnownFiguresAreRatesAndTimes() throws IOException {
        ObjectNode request = ((ObjectNode) request(paste("half-speed-pod"))).put("sampleSeconds", 50);
        JsonNode finding = api.post("/comparisons", request).ok().at("/findings/0");

        assertThat(finding.get("severity").asString()).isEqualTo("critical");
        assertThat(finding.get("figures").propertyNames())
                .containsExactly("arrivedPerSecond", "readPerSecond", "usualPerSecond", "lag", "lagSeconds");
        assertThat(finding.at("/figures/lagSeconds").asDouble()).isEqualTo(25);
        finding.get("figures")
                .forEach(figure ->
                        assertThat(finding.get("message").asString()).contains(Words.figure(figure.asDouble())));
    }

    @Test
    void readersThatCallAssignCanBeBehindOrStuckToo() throws IOException {
        ObjectNode request = (ObjectNode) request(paste("read-without-members"));
        assertThat(request.at("/running/protocol").asString()).isEqualTo("assign");
        ((ArrayNode) request.at("/topics/0/consumed")).set(0, 0).set(1, 9000);
        ((ArrayNode) request.at("/topics/0/lag")).set(0, 500_000).set(1, 500_000);

        assertThat(api.post("/comparisons", request).ok().get("findings").findValuesAsString("code"))
                .containsExactly("stuck-partition", "falling-behind");
    }

    @Test
    void aGroupThatIsRebalancingIsNotSaidToHaveNoMembers() throws IOException {
        String text = paste("read-without-members").replaceAll("Consumer group .*", "")
                + "\nGROUP COORDINATOR (ID) ASSIGNMENT-STRATEGY STATE #MEMBERS\nwindow-job b:9092 (1) range PreparingRebalance 3";
        assertThat(api.post("/comparisons", request(text)).ok().get("findings").findValuesAsString("code"))
                .containsExactly("rebalancing");
    }

    @Test
    void aFewRecordsPastTheEndAreARace() throws IOException {
        String text = paste("version-in-client-id").replaceAll("512003(4\\d) +58300120 +\\d+", "583001$1 58300120 -20");
        assertThat(api.post("/comparisons", request(text)).ok().get("findings")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {45, 60, 80, 100, 120})
    void aTableThatATerminalBrokeAtAnyColumnIsReadAsAWhole(int width) throws IOException {
        String whole = paste("offset-past-end");
        String broken = paste("offset-past-end")
                .lines()
                .map(line -> line.substring(0, width) + "\n" + line.substring(width))
                .collect(Collectors.joining("\n"));
        assertThat(request(broken)).isEqualTo(request(whole));
        api.post("/imports", broken.substring(0, broken.lastIndexOf('\n'))).problem(400);
    }

    @Test
    void anotherToolsOutputIsRefusedWithTheCommandToRun() throws IOException {
        for (String text :
                List.of(paste("other-tool-misleading-refusal"), "[\n  {\n    \"group\": \"g\", \"lag\": 5\n  }\n]")) {
            assertThat(api.post("/imports", text).problem(400).get("detail").asString())
                    .containsAnyOf("kafkactl", "JSON")
                    .contains("Run kafka-consumer-groups.sh --describe");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.234.500;1.234.540;40.0", "1 234 500;1 234 540;40,00", "1234500.0;1'234'540;40"})
    void aSpreadsheetsNumbersAreRead(String cells) {
        String header = "GROUP;TOPIC;PARTITION;CURRENT-OFFSET;LOG-END-OFFSET;LAG;CONSUMER-ID\n";
        assertThat(request(header + "g;t;0.0;" + cells + ";a"))
                .isEqualTo(request(header + "g;t;0;1234500;1234540;40;a"));
        assertThat(api.post("/imports", header + "g;t;0;1,23E+11;1234540;40;a")
                        .problem(400)
                        .get("detail")
                        .asString())
                .contains("spreadsheet");
    }
}
