package dev.allot.diagnose.advice;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The same request in other units. */
final class Scaled {
    private Scaled() {}

    static JsonNode rates(JsonNode request, double factor) {
        JsonNode copy = request.deepCopy();
        for (JsonNode topic : copy.get("topics")) {
            for (String field : List.of("weights", "consumed", "lag")) {
                for (int at = 0; topic.get(field) instanceof ArrayNode amounts && at < amounts.size(); at++) {
                    amounts.set(at, factor * amounts.get(at).asDouble());
                }
            }
        }
        return copy;
    }

    static JsonNode capacities(JsonNode request, double factor) {
        JsonNode copy = request.deepCopy();
        copy.get("members")
                .forEach(member -> ((ObjectNode) member)
                        .put("capacity", factor * member.path("capacity").asDouble(1)));
        return copy;
    }
}
