package dev.allot.assign.assignments;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.Requests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Requests with their right answers, from cases.jsonl. */
public final class Cases {
    private Cases() {}

    public static List<JsonNode> all() throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/cases.jsonl")).stream()
                .map(Api.JSON::readTree)
                .toList();
    }

    public static void check(Api api, JsonNode example) {
        Api.Reply reply = api.assign(example.get("request"));
        JsonNode expected = example.get("expect");
        JsonNode answer =
                expected.has("status") ? reply.problem(expected.get("status").asInt()) : reply.ok();
        List<Integer> loads = answer.path("assignment")
                .valueStream()
                .map(held -> Requests.partitions(held).size())
                .sorted(Comparator.reverseOrder())
                .toList();
        assertThat(answer.path("warnings").findValues("code"))
                .containsExactlyInAnyOrderElementsOf(expected.path("warnings"));
        expected.forEachEntry((key, value) -> {
            switch (key) {
                case "pointer" -> assertThat(reply.pointers()).contains(value.asString());
                case "strategyUsed" -> assertThat(answer.get("strategy")).isEqualTo(value);
                case "loads" ->
                    assertThat(loads)
                            .isEqualTo(value.valueStream().map(JsonNode::asInt).toList());
                case "squares" ->
                    assertThat(loads.stream().mapToInt(load -> load * load).sum())
                            .isEqualTo(value.asInt());
                case "warnings" -> {}
                case "maxLoad" ->
                    assertThat(answer.at("/metrics/load/max").asDouble()).isEqualTo(value.asDouble());
                default ->
                    assertThat(
                                    answer.has(key)
                                            ? answer.get(key)
                                            : answer.get("metrics").findValue(key))
                            .as(key)
                            .isEqualTo(value);
            }
        });
    }
}
