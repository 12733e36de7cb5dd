package dev.allot.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.assign.history.Racers;
import dev.allot.testing.Api;
import dev.allot.testing.Server;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Probes and small requests among careless callers, on the built jar with a heap of 512 MiB. */
final class Crowds {
    private static final String SMALL =
            LoadScript.small("small", "member").without("groupId").toString();
    private static final String MODEST = withMembers(
                    120, Api.json("{'strategy': 'cooperative-sticky', 'topics': [{'name': 't', 'partitions': 2400}]}"))
            .toString();
    private static final String WEIGHTED =
            withMembers(3, weighted(8).put("strategy", "weighted")).toString();
    private static final String PROBE = "/actuator/health/liveness";
    private static final Duration FLOOD = Duration.ofSeconds(12);

    /** The upload's grace is 5 seconds, and the crowd must last. */
    private static final Duration STALL = Duration.ofSeconds(3);

    private final Api api;
    private long slowestOfAll;

    private Crowds(Api api) {
        this.api = api;
    }

    static void run() throws IOException {
        // The JDK would keep only five of the heavy callers' connections alive.
        System.setProperty("http.maxConnections", "500");
        try (Server jar = Server.jar(Path.of("target/allot.jar"), 512)) {
            Crowds crowds = new Crowds(jar.api());
            IntStream.range(0, 2000)
                    .forEach(warmUp -> jar.api()
                            .assign(warmUp % 100 == 0 ? WEIGHTED : SMALL)
                            .ok());
            jar.api().get(PROBE).ok();
            Table.head("meanwhile", "their statuses", "tries", "slowest probe, ms", "slowest small request, ms");
            crowds.hold("5,000 idle connections", 5000, "GET /clusters HTTP/1.1\r\nHost: localhost\r\n\r\n", true);
            crowds.hold("1,000 stalled in their headers", 1000, "POST /assignments HTTP/1.1\r\nHo", false);
            crowds.hold("1,000 stalled uploads", 1000, head("POST /assignments", 30_000) + "{", false);
            crowds.flood("500 callers of a 1 KB simulation", "/simulations", simulation());
            crowds.flood("500 callers of a sizing of 3,000 partitions", "/sizings", weighted(3000));
            crowds.flood("500 callers of a sizing of 48", "/sizings", weighted(48));
            crowds.flood("500 callers of a 1 KB search by `weighted`", "/assignments", search());
            crowds.flood("500 callers of 100,000 partitions", "/assignments", large());
            assertThat(crowds.slowestOfAll).as("the slowest, in ms").isLessThan(1000);
        }
    }

    private static String head(String requestLine, int length) {
        return "%s HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nConnection: close\r\nContent-Length: %d\r\n\r\n"
                .formatted(requestLine, length);
    }

    private static ObjectNode simulation() {
        return withMembers(
                80,
                Api.json(
                        "{'assignments': false, 'topics': [{'name': 't', 'partitions': 4000}], 'events': [{'type': 'deploy'}]}"));
    }

    private static ObjectNode search() {
        return withMembers(20, weighted(50).setAll(Api.json("{'strategy': 'weighted', 'options': {'tolerance': 0}}")));
    }

    /** Its solver needs more memory than the request itself. */
    private static ObjectNode large() {
        return withMembers(100, Api.json("{'strategy': 'weighted', 'topics': [{'name': 't', 'partitions': 100000}]}"));
    }

    private static ObjectNode withMembers(int count, ObjectNode request) {
        ArrayNode members = request.putArray("members");
        IntStream.range(0, count).forEach(member -> members.addObject().put("id", "m" + member));
        return request;
    }

    private static ObjectNode weighted(int partitions) {
        ObjectNode request = Api.json("{'topics': [{'name': 't', 'partitions': %d}]}", partitions);
        ArrayNode weights = ((ObjectNode) request.at("/topics/0")).putArray("weights");
        new SplittableRandom(1).ints(partitions, 50_000, 100_000).forEach(weights::add);
        return request;
    }

    private void hold(String label, int count, String text, boolean isAnswered) throws IOException {
        List<Socket> crowd = new ArrayList<>();
        try {
            while (crowd.size() < count) {
                Socket socket = api.connect();
                crowd.add(socket);
                socket.getOutputStream().write(text.getBytes(UTF_8));
                if (isAnswered) {
                    assertThat(socket.getInputStream().read()).isEqualTo('H');
                }
            }
            watch(label, STALL, () -> "");
        } finally {
            for (Socket socket : crowd) {
                socket.close();
            }
        }
    }

    /** The callers ignore Retry-After. */
    private void flood(String label, String path, ObjectNode request) throws IOException {
        api.post(path, request).ok();
        byte[] body = request.toString().getBytes(UTF_8);
        Map<Integer, Long> statuses = new ConcurrentHashMap<>();
        long end = System.nanoTime() + FLOOD.toNanos();
        CompletableFuture<?> callers = CompletableFuture.supplyAsync(() -> Racers.race(500, 1, (racer, step) -> {
            while (System.nanoTime() < end) {
                statuses.merge(post(api, path, body), 1L, Long::sum);
            }
            return racer;
        }));
        watch(label, FLOOD, () -> {
            callers.join();
            return new TreeMap<>(statuses);
        });
        assertThat(statuses.keySet()).isSubsetOf(200, 503);
        assertThat(statuses.get(200)).as("calls that got through").isGreaterThan(10);
    }

    /** The status. The JDK's newer client costs more, and now and then drops a pooled connection that is in use. */
    static int post(Api api, String path, byte[] body) {
        try {
            HttpURLConnection call =
                    (HttpURLConnection) URI.create(api.base() + path).toURL().openConnection();
            call.setRequestProperty("Content-Type", "application/json");
            call.setDoOutput(true);
            call.getOutputStream().write(body);
            try (InputStream answer = call.getResponseCode() == 200 ? call.getInputStream() : call.getErrorStream()) {
                answer.transferTo(OutputStream.nullOutputStream());
            }
            return call.getResponseCode();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void watch(String label, Duration length, Supplier<Object> outcome) throws IOException {
        long probe = 0;
        long small = 0;
        int tries = 0;
        for (long end = System.nanoTime() + length.toNanos(); System.nanoTime() < end; tries++) {
            probe = Math.max(probe, millisFor(head("GET " + PROBE, 0)));
            String request = List.of(SMALL, MODEST, WEIGHTED).get(tries % 3);
            small = Math.max(small, millisFor(head("POST /assignments", request.length()) + request));
            LockSupport.parkNanos(20_000_000);
        }
        Table.row(label, outcome.get(), tries, probe, small);
        slowestOfAll = Math.max(slowestOfAll, Math.max(probe, small));
    }

    /** On a new connection, as a kubelet makes. */
    private long millisFor(String request) throws IOException {
        long start = System.nanoTime();
        try (Socket socket = api.connect()) {
            socket.getOutputStream().write(request.getBytes(UTF_8));
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 200");
        }
        return (System.nanoTime() - start) / 1_000_000;
    }
}
