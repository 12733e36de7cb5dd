package dev.allot.core.weighted;

import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.group.Group;
import dev.allot.testing.Api;
import dev.allot.testing.Docs;
import dev.allot.testing.RandomGroups;
import dev.allot.testing.Requests;
import dev.allot.testing.TestService;
import dev.allot.testing.WeightedGroups;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class WeightedApiTest {
    private final Api api = TestService.shared();

    @Test
    void reportsLoadForEveryStrategy() {
        JsonNode answer = api.assign(
                        json(
                                "{'topics': [{'name': 't', 'partitions': 6, 'weights': [60, 50, 10, 10, 10, 10]}], 'members': [{'id': 'a'}, {'id': 'b'}]}"))
                .ok();

        assertThat(answer.at("/metrics/load")).isEqualTo(json("{'max': 120.0, 'mean': 75.0, 'lowerBound': 75.0}"));
        assertThat(api.assign(
                                json(
                                        "{'topics': [{'name': 't', 'partitions': 3}], 'members': [{'id': 'a', 'capacity': 1}]}"))
                        .ok()
                        .at("/metrics/load/max")
                        .asInt())
                .isEqualTo(3);
    }

    @Test
    void warnsWhenOnePartitionSetsThePeak() {
        JsonNode answer = api.assign(json("""
                {'strategy': 'weighted', 'topics': [{'name': 't', 'partitions': 3, 'weights': [1, 90, 1]}],
                 'members': [{'id': 'a'}, {'id': 'b', 'capacity': 2}]}""")).ok();

        assertThat(answer.at("/metrics/load/lowerBound").asDouble()).isEqualTo(45);
        assertThat(answer.at("/warnings/0/code").asString()).isEqualTo("heavy-partition");
        assertThat(answer.at("/warnings/0/message").asString()).contains("t-1");
        assertThat(api.assign(json("""
 {'strategy': 'weighted', 'topics': [{'name': 't', 'partitions': 4, 'weights': [100, 52, 52, 52]}],
  'members': [{'id': 'a'}, {'id': 'b'}, {'id': 'c'}]}""")).ok().get("warnings"))
                .as("a fourth member would help")
                .isEmpty();
    }

    @Test
    void theCapCountsForcedMovesButNotInheritedPartitions() {
        String request = """
                {'strategy': 'weighted', 'options': {'maxMoves': %d}, 'topics': [{'name': 't', 'partitions': 5}],
                 'members': [{'id': 'a', 'unsubscribed': true}, {'id': 'b'}], 'previous': {'a': {'t': [0, 1]}, 'gone': {'t': [2, 3, 4]}}}""";
        Api.Reply refused = api.assign(json(request, 1));

        assertThat(refused.pointers()).containsExactly("/options/maxMoves");
        assertThat(refused.json().get("detail").asString()).contains("At least 2 moves");
        assertThat(api.assign(json(request, 2))
                        .ok()
                        .at("/metrics/migration/moved")
                        .asInt())
                .isEqualTo(2);
    }

    @Test
    void copesWithExtremeNumbers() {
        List<Double> weights = List.of(0.0, 0.0, Double.MIN_VALUE, 1e-100, 1.0, 3.0, 1e18, 1e100);
        List<Double> capacities = List.of(1e-100, 0.1, 1.0, 1.0, 3.0, 1e100);
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            RandomGroups groups = new RandomGroups(seed).upTo(6, 4, 8);
            Group group =
                    WeightedGroups.reweighted(groups.fresh(), weight -> weights.get(random.nextInt(weights.size())));
            ObjectNode request = Requests.of(group, "weighted", groups.claims(group));
            request.get("members")
                    .forEach(member ->
                            ((ObjectNode) member).put("capacity", capacities.get(random.nextInt(capacities.size()))));

            JsonNode load = api.assign(request).ok().at("/metrics/load");
            assertThat(load.get("lowerBound").doubleValue())
                    .as("seed %d", seed)
                    .isLessThanOrEqualTo(load.get("max").doubleValue());
        }
    }

    @ParameterizedTest
    @CsvSource({"moves-for-nothing, 0, 101", "join, 5, 105", "not-fewest, 8, 51"})
    void spendsNoNeedlessMoves(String name, int mostMoves, double highestPeak) {
        JsonNode metrics = api.assign(Api.JSON.readTree(Path.of("src/test/resources/weighted", name + ".json")))
                .ok()
                .get("metrics");

        assertThat(metrics.at("/migration/moved").asInt()).isLessThanOrEqualTo(mostMoves);
        assertThat(metrics.at("/load/max").asDouble()).isLessThanOrEqualTo(highestPeak);
    }

    @Test
    void theManualsExampleGivesItsFigures() throws IOException {
        ObjectNode request = (ObjectNode)
                Api.JSON.readTree(Docs.blocks("docs/strategies.md", "json").get(0));
        List<String> rows = Files.readAllLines(Path.of("docs/strategies.md")).stream()
                .filter(line -> line.startsWith("| `{"))
                .toList();

        assertThat(rows).isNotEmpty().allSatisfy(row -> {
            JsonNode metrics = api.assign(
                            request.set("options", Api.JSON.readTree(row.substring(3, row.indexOf("}`") + 1))))
                    .ok()
                    .get("metrics");
            assertThat(row)
                    .contains("}` | %s | %d |"
                            .formatted(
                                    metrics.at("/migration/moved"),
                                    metrics.at("/load/max").asInt()));
        });
    }
}
