package dev.allot.bench;

import static dev.allot.testing.Api.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import dev.allot.testing.Server;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Each call and command on a small and a large input, against the built jar. */
final class FeatureReport {
    /** The command is null where there is none. */
    private record Feature(String name, String path, Object body, String command) {}

    private FeatureReport() {}

    static void run() throws Exception {
        try (Server jar = Server.jar()) {
            List<Feature> small = features(jar.api(), 8, 200);
            List<Feature> large = features(jar.api(), 300, 20_000);
            Table.head(
                    "call",
                    "small, over HTTP, ms",
                    "large, over HTTP, ms",
                    "small, as a command, s",
                    "large, as a command, s");
            for (int row = 0; row < small.size(); row++) {
                Table.row(
                        small.get(row).name,
                        overHttp(jar.api(), small.get(row), 200),
                        overHttp(jar.api(), large.get(row), 7),
                        asCommand(small.get(row)),
                        asCommand(large.get(row)));
            }
        }
    }

    /** Each tenant is a topic with one partition and a log-normal weight. One worker has just been lost. */
    private static List<Feature> features(Api api, int workers, int tenants) {
        Random random = new Random(tenants);
        ObjectNode group = json("{}");
        for (int tenant = 0; tenant < tenants; tenant++) {
            group.withArrayProperty("topics")
                    .add(json(
                            "{'name': 'tenant-%d', 'partitions': 1, 'weights': [%d]}",
                            tenant, Math.round(100 * Math.exp(random.nextGaussian()))));
        }
        for (int worker = 0; worker < workers; worker++) {
            group.withArrayProperty("members").addObject().put("id", "worker-" + worker);
        }
        String groupId = "of-" + workers;
        group.set(
                "previous",
                api.assign(with(group, "sticky").put("groupId", groupId)).ok().get("assignment"));
        group.withArrayProperty("members").remove(0);
        ObjectNode full = with(group, "cooperative-sticky").set("options", json("{'allowUnassigned': true}"));
        full.get("members").forEach(member -> member.asObject().put("maxPartitions", tenants / workers));
        ObjectNode crash = group.deepCopy();
        crash.putArray("events")
                .add(json("{'type': 'crash', 'id': 'worker-1'}"))
                .add(json("{'type': 'restart', 'id': 'worker-2'}"));

        List<Feature> features = new ArrayList<>();
        Stream.of("range", "cooperative-sticky", "spread", "weighted")
                .forEach(strategy -> features.add(
                        new Feature("assign, `" + strategy + "`", "/assignments", with(group, strategy), "assign")));
        features.addAll(List.of(
                new Feature("assign, with no room for some", "/assignments", full, "assign"),
                new Feature(
                        "assign, explained",
                        "/assignments",
                        with(group, "weighted").put("explain", true),
                        "assign"),
                new Feature("one member's share", "/groups/" + groupId + "/members/worker-1", null, null),
                new Feature("the latest generation", "/groups/" + groupId, null, null),
                new Feature("compare", "/comparisons", group, "compare"),
                new Feature("simulate a crash and a restart", "/simulations", crash, "simulate"),
                new Feature("size", "/sizings", group.deepCopy().put("maxMembers", 2 * workers), "size"),
                new Feature("import two readings", "/imports", readings(group, 0) + readings(group, 1), "compare")));
        return features;
    }

    private static ObjectNode with(ObjectNode group, String strategy) {
        return group.deepCopy().put("strategy", strategy);
    }

    private static String readings(JsonNode group, int reading) {
        StringBuilder text = new StringBuilder(
                "\nGROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID\n");
        group.get("previous")
                .forEachEntry((worker, held) -> held.propertyNames().forEach(topic -> {
                    int offset = 1000 + reading * topic.length();
                    text.append("g %s 0 %d %d 0 %s /10.0.0.1 client\n".formatted(topic, offset, offset, worker));
                }));
        return text.toString();
    }

    private static double overHttp(Api api, Feature feature, int runs) throws Exception {
        HttpRequest.Builder request = api.request(feature.path);
        if (feature.body != null) {
            request.header("Content-Type", feature.body instanceof String ? "text/plain" : "application/json")
                    .POST(HttpRequest.BodyPublishers.ofByteArray(
                            feature.body.toString().getBytes(UTF_8)));
        }
        Callable<Boolean> call =
                () -> api.send(request, HttpResponse.BodyHandlers.discarding()).statusCode() == 200;
        medianSeconds(feature, runs, call);
        return 1000 * medianSeconds(feature, runs, call);
    }

    private static Object asCommand(Feature feature) throws Exception {
        if (feature.command == null) {
            return "";
        }
        Path input = Files.writeString(Server.newFolder().resolve("input"), feature.body.toString());
        ProcessBuilder command = new ProcessBuilder(
                        Server.java(), "-jar", "target/allot.jar", feature.command, input.toString())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        return medianSeconds(feature, 3, () -> command.start().waitFor() == 0);
    }

    private static double medianSeconds(Feature feature, int runs, Callable<Boolean> succeeds) throws Exception {
        double[] seconds = new double[runs];
        for (int run = 0; run < runs; run++) {
            long start = System.nanoTime();
            assertThat(succeeds.call()).as(feature.name).isTrue();
            seconds[run] = (System.nanoTime() - start) / 1e9;
        }
        return Table.median(seconds);
    }
}
