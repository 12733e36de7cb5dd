package dev.allot.diagnose.sizing;

import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.Requests;
import dev.allot.testing.TestService;
import dev.allot.testing.WeightedGroups;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class SizingTest {
    private final Api api = TestService.shared();

    private JsonNode size(Object request) {
        return api.post("/sizings", request).ok();
    }

    private static List<Integer> counts(JsonNode answer) {
        return answer.get("sizes").findValues("members").stream()
                .map(JsonNode::asInt)
                .toList();
    }

    @Test
    void listsOnlyTheCountsAtWhichThePeakFalls() {
        ObjectNode request = json("{'topics': [{'name': 't', 'partitions': 12}], 'targetLoad': 2.5}");
        JsonNode answer = size(request);

        assertThat(counts(answer)).containsExactly(1, 2, 3, 4, 6, 12);
        assertThat(answer.at("/sizes/3"))
                .isEqualTo(json("{'members': 4, 'peak': 3.0, 'lowerBound': 3.0, 'idleMembers': 0}"));
        assertThat(((ObjectNode) answer).without("sizes"))
                .isEqualTo(json("{'targetLoad': 2.5, 'membersNeeded': 6, 'mostUseful': 12, 'warnings': []}"));

        JsonNode inPods = size(request.put("membersPerHost", 5));
        assertThat(counts(inPods)).containsExactly(5, 10, 15);
        assertThat(inPods.at("/sizes/2/idleMembers").asInt()).isEqualTo(3);
        assertThat(inPods.get("membersNeeded").asInt()).isEqualTo(10);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            heavy-partition | u-1  |   | 'targetLoad': 8
            heavy-partition | u-1  |   | 'targetLoad': 9, 'coPartitioned': [['t', 'u']]
            too-few-members | 2    |   | 'targetLoad': 9, 'maxMembers': 1
            members-differ  | slow | 2 | 'targetLoad': 9, 'members': [{'id': 'a'}, {'id': 'slow', 'capacity': 0.5}]
            """)
    void saysWhyItsAnswerFallsShort(String code, String names, Integer needed, String fields) {
        JsonNode answer = size(json(
                "{'topics': [{'name': 't', 'partitions': 2, 'weights': [1, 2]}, {'name': 'u', 'partitions': 2, 'weights': [3, 9]}], %s}",
                fields));

        assertThat(answer.get("warnings"))
                .singleElement()
                .satisfies(warning -> assertThat(warning.toString()).contains(code, names));
        assertThat(
                        answer.has("membersNeeded")
                                ? (Integer) answer.get("membersNeeded").asInt()
                                : null)
                .isEqualTo(needed);
    }

    @Test
    void sizesGroupsWithNothingToCarry() {
        assertThat(size(json("{'topics': [], 'targetLoad': 1}"))
                        .get("membersNeeded")
                        .asInt())
                .isEqualTo(1);
        assertThat(counts(size(json("{'topics': [{'name': 't', 'partitions': 2, 'weights': [0, 0]}]}"))))
                .containsExactly(1);
        assertThat(api.post("/sizings", json("{'targetLoad': 0, 'membersPerHost': 4, 'maxMembers': 2}"))
                        .pointers())
                .containsExactly("/maxMembers", "/targetLoad", "/topics");
    }

    @Test
    void membersNeededIsBorneOutByAssignments() {
        for (int seed = 0; seed < 150; seed++) {
            Random random = new Random(seed);
            double[] weights = DoubleStream.generate(() -> Math.ceil(100 * Math.exp(random.nextGaussian() * 0.6)))
                    .limit(3 + random.nextInt(150))
                    .toArray();
            double target = Arrays.stream(weights).max().orElseThrow() * (1 + 2 * random.nextDouble());
            int step = 1 + seed % 3;
            JsonNode answer = size(json(
                    "{'topics': [{'name': 't', 'partitions': %d, 'weights': %s}], 'targetLoad': %s, 'membersPerHost': %d}",
                    weights.length, Arrays.toString(weights), target, step));
            int needed = answer.get("membersNeeded").asInt();

            assertThat(peak(weights, needed)).as("seed %d", seed).isLessThanOrEqualTo(target);
            if (needed > step) {
                assertThat(peak(weights, needed - step)).as("seed %d", seed).isGreaterThan(target);
            }
            assertThat(answer.get("sizes")
                            .valueStream()
                            .filter(size -> size.get("peak").asDouble() <= target)
                            .findFirst()
                            .orElseThrow()
                            .get("members")
                            .asInt())
                    .as("seed %d", seed)
                    .isEqualTo(needed);
            assertThat(counts(answer)).last().isEqualTo(answer.get("mostUseful").asInt());
        }
    }

    private double peak(double[] weights, int members) {
        double[] capacities = DoubleStream.generate(() -> 1).limit(members).toArray();
        return api.assign(Requests.of(WeightedGroups.oneTopic(weights, capacities), "weighted", null))
                .ok()
                .at("/metrics/load/max")
                .asDouble();
    }
}
