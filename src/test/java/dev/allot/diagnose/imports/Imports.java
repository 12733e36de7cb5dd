package dev.allot.diagnose.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.TestService;
import java.net.http.HttpRequest;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Posts text to the service, and writes the rows that tests need. */
public final class Imports {
    public static final String HEADER =
            "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID\n";

    private Imports() {}

    public static Api.Reply send(byte[] text, String contentType) {
        Api api = TestService.shared();
        return api.send(api.request("/imports")
                .header("Content-Type", contentType)
                .POST(HttpRequest.BodyPublishers.ofByteArray(text)));
    }

    /** As {@code curl --data-binary} sends it. */
    public static Api.Reply send(String text) {
        return send(text.getBytes(UTF_8), "application/x-www-form-urlencoded");
    }

    public static JsonNode onlyGroup(String text) {
        return onlyGroup(send(text));
    }

    public static JsonNode onlyGroup(Api.Reply reply) {
        JsonNode groups = reply.ok().get("groups");
        assertThat(groups).hasSize(1);
        TestService.shared().assign(groups.get(0).get("request")).ok();
        return groups.get(0);
    }

    /** The one message of a refusal. */
    public static String refusal(Api.Reply reply) {
        JsonNode problem = reply.problem(400);
        assertThat(problem.get("errors")).hasSize(1);
        return problem.get("detail").asString();
    }

    public static String id(String prefix, int member) {
        return "%s-%08x-2222-3333-4444-555555555555".formatted(prefix, member);
    }

    /** The last three cells of a dynamic member's row. */
    public static String owner(String clientId, int member) {
        return "%s /10.0.0.%d %s".formatted(id(clientId, member), member, clientId);
    }

    public static List<Long> numbers(JsonNode list) {
        return list.valueStream().map(JsonNode::asLong).toList();
    }

    /** Each member's partitions of the one topic. */
    public static List<List<Long>> shares(JsonNode request) {
        return request.get("previous")
                .valueStream()
                .flatMap(JsonNode::valueStream)
                .map(Imports::numbers)
                .toList();
    }

    public static List<String> warnings(JsonNode group) {
        return group.findValuesAsString("code");
    }
}
