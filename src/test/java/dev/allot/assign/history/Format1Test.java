package dev.allot.assign.history;

import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** history-v1-entries.jsonl has what commit f9bd62c was sent, what it stored and what it showed. It must never change. */
class Format1Test {
    @Test
    void opensWholeReplaysItsRetriesAndGoesOn() throws IOException {
        List<JsonNode> stored = Files.readAllLines(Path.of("src/test/resources/history-v1-entries.jsonl")).stream()
                .map(Api.JSON::readTree)
                .toList();
        try (TestService service = TestService.start()) {
            Api api = service.api();
            HistoryStore store = service.bean(HistoryStore.class);
            for (JsonNode line : stored) {
                String id = line.at("/sent/groupId").asString();
                long generation = line.at("/shown/generation").asLong();
                store.append(
                        id,
                        generation == 1 ? HistoryStore.NO_TOKEN : "token",
                        new HistoryStore.Entry(
                                generation,
                                "token",
                                line.get("summary").binaryValue(),
                                line.get("body").binaryValue(),
                                line.get("departed").binaryValue()));

                assertThat(api.get("/groups/" + id).ok()).isEqualTo(line.get("shown"));
                assertThat(api.assign(line.get("sent")).ok())
                        .isEqualTo(((ObjectNode) line.at("/shown/response").deepCopy()).put("replayed", true));
            }

            ObjectNode next = json(
                    "{'groupId': 'returning', 'topics': [{'name': 't', 'partitions': 6}], 'members': [{'id': 'a'}, {'id': 'c'}, {'id': 'back', 'instanceId': 'pod'}]}");
            JsonNode third = api.assign(next).ok();
            JsonNode first = api.get("/groups/returning/generations/1").ok();
            assertThat(third.get("generation").asInt()).isEqualTo(3);
            assertThat(third.get("strategy").asString()).isEqualTo("sticky");
            assertThat(third.at("/assignment/back")).isEqualTo(first.at("/response/assignment/b"));
            assertThat(api.assign(next).ok().get("replayed").asBoolean()).isTrue();
            assertThat(api.get("/groups/returning/generations").ok().get("items"))
                    .hasSize(3);
        }
    }
}
