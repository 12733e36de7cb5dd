package dev.allot.assign.history;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a body of format 1, whose fields stand in a fixed order, into the fields by name that {@link Tagged} gives. */
final class Format1 {
    private Format1() {}

    static Map<String, Object> request(String groupId, byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        Map<String, Object> request =
                named("groupId strategy expectedGeneration", groupId, in.optional(in::text), in.optional(in::number));
        Map<String, Object> options = named("tolerance maxMoves", in.optional(in::decimal), in.optional(in::count));
        request.put(
                "group",
                named("options topics members previous", options, topics(in), members(in), in.optional(in::holdings)));
        return request;
    }

    private static List<?> topics(ByteReader in) {
        List<List<@Nullable String>> rackLists = in.list(() -> in.<@Nullable String>list(() -> in.optional(in::text)));
        return in.list(() -> {
            String name = in.text();
            int partitions = in.count();
            return named(
                    "name partitions replicaRacks weights",
                    name,
                    partitions,
                    in.optional(() -> in.list(() -> rackLists.get(in.count()))),
                    in.optional(() -> in.decimals(partitions)));
        });
    }

    private static List<?> members(ByteReader in) {
        List<String> names = in.list(in::text);
        List<@Nullable List<String>> lists = in.list(() -> in.list(() -> names.get(in.count())));
        lists.add(0, null);
        return in.list(() -> named(
                "id topics pattern unsubscribed instanceId generation strategies rack capacity",
                in.text(),
                lists.get(in.count()),
                in.optional(in::text),
                in.flag(),
                in.optional(in::text),
                in.optional(in::number),
                in.optional(() -> in.list(in::text)),
                in.optional(in::text),
                in.optional(in::decimal)));
    }

    /** What follows the request. */
    static Map<String, Object> response(ByteReader in) {
        Map<String, Object> response = named("protocol baseline assignment", in.text(), in.text(), in.holdings());
        Object plan = in.optional(() -> in.list(() -> named(
                "releaseOthers fence revoke assign",
                in.flag() ? true : null,
                in.optional(() -> in.list(in::text)),
                in.holdings(),
                in.flag() ? in.holdings() : response.get("assignment"))));
        response.putAll(named("plan warnings", plan, in.list(() -> named("code message", in.text(), in.text()))));
        return response;
    }

    private static Map<String, Object> named(String names, @Nullable Object... values) {
        Map<String, Object> fields = new HashMap<>();
        for (String name : names.split(" ", -1)) {
            fields.put(name, values[fields.size()]);
        }
        return fields;
    }
}
