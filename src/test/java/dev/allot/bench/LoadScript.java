package dev.allot.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.contract.Mutations;
import dev.allot.assign.history.Racers;
import dev.allot.testing.Api;
import dev.allot.testing.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Overload, failovers, damaged input and a soak, on the built jar. Bounded, and loopback only. */
final class LoadScript {
    private static final Duration SOAK = Duration.ofMinutes(3);

    private LoadScript() {}

    static void run() throws IOException {
        Crowds.run();
        overload();
        Failovers.run();
        replicaDies();
        mutations(20_000);
        soak();
    }

    static void mutations(int count) throws IOException {
        try (Server jar = Server.jar()) {
            System.out.println("Mutations, by status: " + new Mutations(jar.api()).send(0, count));
        }
    }

    static void overload() throws IOException {
        try (Server jar = Server.jar()) {
            overload(jar.api());
        }
    }

    static void soak() throws IOException {
        try (Server jar = Server.jar()) {
            soak(jar);
        }
    }

    static ObjectNode small(String groupId, String member) {
        return Api.json(
                        "{'strategy': 'cooperative-sticky', 'topics': [{'name': 't', 'partitions': 240}], 'members': [{'id': 'steady'}, {'id': '%s'}]}",
                        member)
                .put("groupId", groupId);
    }

    private static Map<Integer, Long> counted(List<Integer> statuses) {
        return statuses.stream().collect(Collectors.groupingBy(status -> status, TreeMap::new, Collectors.counting()));
    }

    /** The jar exits on an OutOfMemoryError, so any would fail the calls after it. */
    private static void overload(Api api) {
        IntStream.range(0, 200)
                .forEach(warmUp -> api.assign(small("small", "w" + warmUp)).ok());
        byte[] large = Api.JSON.writeValueAsBytes(HttpReport.afterChurn(Shape.SAME_1M));
        CompletableFuture<List<Integer>> flood = CompletableFuture.supplyAsync(() -> Racers.race(
                24,
                3,
                (racer, step) -> api.send(
                                api.request("/assignments")
                                        .header("Content-Type", "application/json")
                                        .POST(HttpRequest.BodyPublishers.ofByteArray(large)),
                                HttpResponse.BodyHandlers.discarding())
                        .statusCode()));
        int served = 0;
        long slowest = 0;
        for (; !flood.isDone(); served++) {
            long start = System.nanoTime();
            api.assign(small("small", "m" + served)).ok();
            slowest = Math.max(slowest, System.nanoTime() - start);
            api.get("/actuator/health/readiness").ok();
        }
        assertThat(flood.join()).contains(200).isSubsetOf(200, 503);
        System.out.printf(
                "Overload, 24 at a time, by status: %s. Meanwhile %d small requests all succeeded, the slowest in %d ms.%n",
                counted(flood.join()), served, slowest / 1_000_000);
    }

    private static void replicaDies() throws IOException {
        try (Server redis = Server.redis()) {
            String[] settings = {
                "allot.history.store=redis",
                "spring.data.redis.host=127.0.0.1",
                "spring.data.redis.port=" + redis.port()
            };
            try (Server survivor = Server.jar(settings);
                    Server victim = Server.jar(settings)) {
                AtomicInteger sent = new AtomicInteger();
                List<JsonNode> acknowledged = Racers.race(8, 100, (racer, step) -> {
                    if (sent.incrementAndGet() == 400) {
                        victim.kill();
                    }
                    ObjectNode request = small("shared", "r" + racer + "-" + step);
                    try {
                        return (racer % 2 == 0 ? victim : survivor)
                                .api()
                                .assign(request)
                                .ok();
                    } catch (UncheckedIOException killed) {
                        return survivor.api().assign(request).ok();
                    }
                });
                Racers.assertOneChain(survivor.api(), "shared", acknowledged);
                System.out.printf(
                        "A replica dies: %d acknowledged generations, all in one chain of %s.%n",
                        acknowledged.size(),
                        survivor.api().get("/groups/shared").ok().get("generation"));
            }
        }
    }

    /** New groups fill the default budget. Then half the requests bring another, and half a new member to an old group. */
    private static void soak(Server jar) throws IOException {
        Api api = jar.api();
        AtomicLong ids = new AtomicLong();
        Racers.race(4, 1, (racer, step) -> {
            while (status(api, small("group-" + ids.getAndIncrement(), "first")) == 200) {}
            return racer;
        });
        long groups = (long) api.metric("allot_history_groups");
        List<Long> heaps = new ArrayList<>();
        Map<String, Long> statuses = new ConcurrentHashMap<>();
        for (int sample = 0; sample < 10; sample++) {
            long end = System.nanoTime() + SOAK.toNanos() / 10;
            Racers.race(4, 1, (racer, step) -> {
                while (System.nanoTime() < end) {
                    long id = ids.incrementAndGet();
                    boolean isNew = id % 2 == 0;
                    int status = status(api, small("group-" + (isNew ? id : id / 2 % (groups / 2)), "m" + id));
                    statuses.merge((isNew ? "new " : "old ") + status, 1L, Long::sum);
                }
                return racer;
            });
            heaps.add(liveHeapMib(jar));
        }
        System.out.printf(
                "Soak of %d groups, by status: %s. Live heap after each tenth, in MiB: %s.%n",
                groups, new TreeMap<>(statuses), heaps);
        assertThat(statuses).containsOnlyKeys("old 200", "new 507");
        assertThat(heaps.get(9)).isLessThanOrEqualTo(heaps.get(4) * 105 / 100);
    }

    private static int status(Api api, ObjectNode request) {
        return Crowds.post(api, "/assignments", Api.JSON.writeValueAsBytes(request));
    }

    private static long liveHeapMib(Server jar) throws IOException {
        String jcmd = Path.of(Server.java()).resolveSibling("jcmd").toString();
        List<String> histogram = new ProcessBuilder(jcmd, "" + jar.process().pid(), "GC.class_histogram")
                .start()
                .inputReader()
                .lines()
                .toList();
        return Long.parseLong(histogram.get(histogram.size() - 1).replaceAll(".*\\s", "")) >> 20;
    }
}
