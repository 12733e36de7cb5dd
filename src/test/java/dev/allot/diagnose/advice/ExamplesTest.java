package dev.allot.diagnose.advice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.Requests;
import dev.allot.testing.TestService;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** The groups under advice/, whose labels follow from how each was generated. */
class ExamplesTest {
    private static final Path FOLDER = Path.of("src/test/resources/advice");

    private final Api api = TestService.shared();

    @TestFactory
    Stream<DynamicTest> getsEachRightAsItIsAndVaried() {
        return Api.JSON
                .readTree(FOLDER.resolve("expected.json"))
                .get("cases")
                .propertyStream()
                .map(example -> DynamicTest.dynamicTest(example.getKey(), () -> {
                    String text = Files.readString(FOLDER.resolve(example.getKey()));
                    JsonNode request = example.getKey().endsWith(".json")
                            ? Api.JSON.readTree(text)
                            : api.post("/imports", text).ok().at("/groups/0/request");
                    check(api.post("/comparisons", request).ok(), example.getValue());
                    for (int seed = 0; seed < 5; seed++) {
                        check(
                                api.post("/comparisons", varied(request, new Random(seed)))
                                        .ok(),
                                example.getValue());
                    }
                }));
    }

    /** In another order, with traffic up to three times as high and each partition's off by up to 3%. */
    private static JsonNode varied(JsonNode request, Random random) {
        JsonNode copy = Requests.shuffled(request.deepCopy(), random);
        double scale = 1 + 2 * random.nextDouble();
        for (JsonNode topic : copy.get("topics")) {
            for (int number = 0; number < topic.get("partitions").asInt(); number++) {
                double factor = scale * (0.97 + 0.06 * random.nextDouble());
                for (String field : List.of("weights", "consumed", "lag")) {
                    if (topic.get(field) instanceof ArrayNode amounts) {
                        amounts.set(
                                number, Math.rint(factor * amounts.get(number).asDouble()));
                    }
                }
            }
        }
        return copy;
    }

    private static void check(JsonNode answer, JsonNode expected) {
        JsonNode recommendation = answer.get("recommendation");
        List<String> codes = answer.get("findings").findValuesAsString("code");
        String settings = recommendation.get("steps").findValues("settings").toString();
        assertThat(codes.isEmpty())
                .as("%s", codes)
                .isEqualTo(recommendation.get("action").asString().equals("keep"));
        expected.forEachEntry((key, value) -> {
            List<String> values = value.valueStream().map(JsonNode::asString).toList();
            switch (key) {
                case "action", "strategy" ->
                    assertThat(recommendation.get(key)).as("%s", codes).isEqualTo(value);
                case "notAction" -> assertThat(recommendation.get("action")).isNotEqualTo(value);
                case "findings" -> assertThat(codes).containsAll(values);
                case "without" -> assertThat(codes).noneMatch(values::contains);
                case "names" ->
                    assertThat(answer.get("findings").findValues("members")).contains(value);
                case "says" -> assertThat(settings).contains(values);
                case "omits" -> assertThat(settings).doesNotContain(values);
                case "firstSetting" ->
                    assertThat(recommendation.path("kafkaConfig").asString()).containsSubsequence(values);
                default -> throw new AssertionError(key);
            }
        });
    }
}
