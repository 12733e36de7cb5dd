package dev.allot.api.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.assign.assignments.Cases;
import dev.allot.testing.Api;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Sends valid requests to every call, with seeded damage. The service may refuse them, but must never fail. */
public final class Mutations {
    private static final List<String> VALUES = List.of(
            "null",
            "true",
            "0",
            "-1",
            "1",
            "7",
            "0.5",
            "1e99",
            "1e-99",
            "1e-320",
            "2147483647",
            "9223372036854775807",
            "1e400",
            "\"\"",
            "\"a\"",
            "\"t\"",
            "\"(\"",
            "\".*\"",
            "\"spread\"",
            "\"weighted\"",
            "\"\\u0000\"",
            "\"%s{}\"",
            "[]",
            "[[]]",
            "[null]",
            "[0]",
            "{}",
            "{\"t\":[0]}");

    private static final List<String> WORDS = List.of(
            "",
            " ",
            "-",
            "-1",
            "0",
            "1000",
            "99999999999999999999",
            "9223372036854775807",
            "-9223372036854775808",
            "1e9",
            "()",
            "t(0,1)",
            "t:0,1;",
            "|",
            "...",
            "TOPIC",
            "PARTITION",
            "LAG",
            "Topic:",
            "/",
            "%",
            "*/*",
            ";q=x",
            ";charset=UTF-16",
            "[::1",
            "a:b",
            "\"",
            "{x}");
    private static final List<String> HEADERS = List.of(
            "Accept",
            "Accept-Encoding",
            "Accept-Language",
            "Content-Type",
            "Content-Encoding",
            "Range",
            "If-None-Match",
            "If-Modified-Since",
            "Origin",
            "Cookie",
            "X-Forwarded-Host",
            "X-Forwarded-Port",
            "X-Forwarded-Proto",
            "X-Forwarded-Prefix",
            "X-Forwarded-For");
    private static final List<String> PATHS = List.of(
            "/groups",
            "/groups/?",
            "/groups/?/generations",
            "/groups/?/generations/?",
            "/strategies",
            "/clusters",
            "/clusters/?/groups",
            "/clusters/?/groups/?",
            "/actuator/health/?",
            "/index.html",
            "/?");

    /** Has the fields that the examples leave out. */
    private static final String RULED = """
            {'topics': [{'name': 't', 'partitions': 3, 'weights': [9, 1, 0], 'lag': [5, 0, 7], 'consumed': [4, 1, 0], 'replicaRacks': [['a'], ['a', 'b'], []]},
                        {'name': 'u', 'partitions': 3, 'weights': [2, 2, 7]}, {'name': 'v', 'partitions': 2, 'weights': [1, 3]}],
             'members': [{'id': 'a', 'host': 'h', 'rack': 'a', 'maxPartitions': 4, 'capacity': 2},
                         {'id': 'b', 'host': 'h', 'rack': 'b', 'draining': true, 'instanceId': 'i'}, {'id': 'c', 'topics': ['t', 'u']}],
             'previous': {'a': {'t': [0, 1]}, 'b': {'u': [0], 'v': [0, 1]}, 'gone': {'t': [2]}},
             'coPartitioned': [['t', 'u']], 'options': {'maxMoves': 2, 'tolerance': 0.1}, 'explain': true,
             'running': {'protocol': 'classic', 'assignor': 'range', 'client': 'java'}}""";

    private record Sample(String path, JsonNode body) {}

    private final Api api;
    private final List<Sample> samples = new ArrayList<>();
    private final List<String> pastes = new ArrayList<>();

    public Mutations(Api api) throws IOException {
        this.api = api;
        Cases.all().forEach(example -> samples.add(new Sample("/assignments", example.get("request"))));
        api.get("/v3/api-docs")
                .ok()
                .get("paths")
                .forEachEntry((path, operations) -> operations
                        .at("/post/requestBody/content/application~1json/examples")
                        .forEach(example -> addOften(path, example.get("value"))));
        Stream.of("sticky", "spread", "weighted")
                .forEach(strategy -> addOften("/assignments", Api.json(RULED).put("strategy", strategy)));
        Stream.of("/comparisons", "/sizings").forEach(path -> addOften(path, Api.json(RULED)));
        addOften(
                "/simulations",
                Api.json(RULED)
                        .setAll(Api.json(
                                "{'events': [{'type': 'crash', 'id': 'c'}, {'type': 'deploy', 'maxSurge': 1}]}")));
        for (String folder : List.of("pastes", "describe-output", "advice")) {
            try (Stream<Path> files = Files.list(Path.of("src/test/resources", folder))) {
                for (Path file : files.filter(each -> each.toString().endsWith(".txt"))
                        .sorted()
                        .toList()) {
                    // This charset keeps every byte.
                    pastes.add(Files.readString(file, StandardCharsets.ISO_8859_1));
                }
            }
        }
    }

    private void addOften(String path, JsonNode body) {
        samples.addAll(Collections.nCopies(4, new Sample(path, body)));
    }

    /** Returns how often each status came. */
    public Map<Integer, Long> send(int firstSeed, int count) {
        return IntStream.range(firstSeed, firstSeed + count)
                .mapToObj(this::send)
                .collect(Collectors.groupingBy(status -> status, TreeMap::new, Collectors.counting()));
    }

    private int send(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int kind = random.nextInt(10);
        Api.Reply reply = kind < 2 ? sendPaste(random) : kind < 3 ? sendUrl(random) : sendJson(random);
        assertThat(reply.status()).as("seed %d: %s", seed, reply.text()).isLessThan(500);
        return reply.status();
    }

    private Api.Reply sendJson(SplittableRandom random) {
        Sample sample = any(samples, random);
        ObjectNode body = (ObjectNode) sample.body.deepCopy();
        if (sample.path.equals("/assignments") && (body.has("groupId") || random.nextBoolean())) {
            body.put("groupId", "mutant-" + random.nextInt(5));
        }
        for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
            mutate(body, random);
        }
        return post(sample.path, body.toString().getBytes(UTF_8), random);
    }

    /** What is imported is compared too, as the page does it. */
    private Api.Reply sendPaste(SplittableRandom random) {
        String text = any(pastes, random) + (random.nextInt(4) == 0 ? any(pastes, random) : "");
        for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
            List<String> parts =
                    new ArrayList<>(List.of(text.split(random.nextInt(3) == 0 ? "(?<=\n)" : "(?<=\\s)(?=\\S)", -1)));
            parts.set(
                    random.nextInt(parts.size()), random.nextBoolean() ? any(parts, random) : any(WORDS, random) + " ");
            text = String.join("", parts);
        }
        Api.Reply imported = post("/imports", text.getBytes(StandardCharsets.ISO_8859_1), random);
        return imported.status() == 200
                        && random.nextInt(4) == 0
                        && !imported.json().path("groups").isEmpty()
                ? api.post("/comparisons", imported.json().at("/groups/0/request"))
                : imported;
    }

    private Api.Reply post(String path, byte[] body, SplittableRandom random) {
        if (random.nextInt(8) == 0 && body.length > 0) {
            body[random.nextInt(body.length)] = (byte) random.nextInt(256);
        }
        HttpRequest.Builder request = api.request(path)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
        if (random.nextInt(20) == 0) {
            return api.send(withOddHeader(request, random));
        }
        Api.Reply reply = api.send(request);
        if (reply.status() >= 400 && reply.status() < 500) {
            assertThat(reply.status()).as(reply.text()).isIn(400, 409, 413);
            reply.problem(reply.status());
        }
        return reply;
    }

    private Api.Reply sendUrl(SplittableRandom random) {
        Supplier<String> word =
                () -> random.nextBoolean() ? "mutant-" + random.nextInt(5) : Api.segment(any(WORDS, random));
        String path = Pattern.compile("\\?").matcher(any(PATHS, random)).replaceAll(blank -> word.get());
        String query = random.nextBoolean()
                ? ""
                : "?" + any(List.of("limit=", "cursor=", "sampleMs=", ""), random) + word.get();
        HttpRequest.Builder request = api.request(path + query)
                .method(
                        any(List.of("GET", "GET", "GET", "GET", "DELETE", "HEAD", "OPTIONS", "PUT"), random),
                        HttpRequest.BodyPublishers.noBody());
        return api.send(random.nextBoolean() ? request : withOddHeader(request, random));
    }

    private static HttpRequest.Builder withOddHeader(HttpRequest.Builder request, SplittableRandom random) {
        return request.setHeader(
                any(HEADERS, random), any(List.of("", "application/json", "bytes=0"), random) + any(WORDS, random));
    }

    private static <T> T any(List<T> choices, SplittableRandom random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static void mutate(JsonNode root, SplittableRandom random) {
        List<JsonNode> all = descendants(root).toList();
        List<JsonNode> parents = all.stream().filter(node -> !node.isEmpty()).toList();
        JsonNode parent = parents.get(random.nextInt(parents.size()));
        JsonNode value = random.nextBoolean()
                ? all.get(random.nextInt(all.size())).deepCopy()
                : Api.JSON.readTree(VALUES.get(random.nextInt(VALUES.size())));
        int child = random.nextInt(parent.size());
        boolean remove = random.nextInt(3) == 0;
        if (parent instanceof ArrayNode list) {
            list.remove(child);
            if (!remove) {
                list.insert(child, value);
            }
        } else if (parent instanceof ObjectNode object) {
            String key = List.copyOf(object.propertyNames()).get(child);
            object.set(key, remove ? null : value);
        }
    }

    private static Stream<JsonNode> descendants(JsonNode node) {
        return Stream.concat(Stream.of(node), node.valueStream().flatMap(Mutations::descendants));
    }
}
