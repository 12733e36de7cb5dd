package dev.allot.bench;

import static org.awaitility.Awaitility.await;

import dev.allot.testing.Api;
import dev.allot.testing.Server;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** 2,000 workers with 20,000 items, whose loads scatter by a fifth, on the built jar with default settings. */
final class FleetScale {
    private static final int WORKERS = 2000;
    private static final int ITEMS = 20_000;
    private static final int WARM_UP_SECONDS = 100;
    private static final int SECONDS = 45;

    private final Api allot;
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(64);
    private final Queue<Double> millis = new ConcurrentLinkedQueue<>();
    private final AtomicInteger failures = new AtomicInteger();
    private final double[] loads = new Random(1).doubles(ITEMS, 0.01, 0.1).toArray();

    private FleetScale(Api allot) {
        this.allot = allot;
    }

    static void run() throws Exception {
        System.setProperty("http.maxConnections", "64");
        Table.head(
                "history",
                "heartbeats a second",
                "Allot's cores",
                "Redis's cores",
                "median, ms",
                "99th percentile, ms",
                "slowest, ms",
                "failed",
                "unowned items");
        try (Server allot = Server.jar()) {
            FleetScale scale = new FleetScale(allot.api()).start();
            scale.measure("in memory", allot, null);
            scale.flood();
            scale.measure("in memory, under a flood of large assignments", allot, null);
            scale.threads.shutdownNow();
        }
        try (Server redis = Server.redis();
                Server allot = Server.jar(
                        "allot.history.store=redis",
                        "spring.data.redis.host=127.0.0.1",
                        "spring.data.redis.port=" + redis.port())) {
            FleetScale scale = new FleetScale(allot.api()).start();
            scale.measure("Redis", allot, redis);
            scale.threads.shutdownNow();
        }
    }

    private FleetScale start() throws InterruptedException {
        String work = Api.JSON.writeValueAsString(Map.of(
                "work",
                IntStream.range(0, ITEMS).mapToObj(item -> "tenant-" + item).toList()));
        await().until(() -> allot.put("/fleets/large", work).status() == 204);
        IntStream.range(0, WORKERS).forEach(worker -> beatIn(3000L * worker / WORKERS, worker, 1, List.of()));
        TimeUnit.SECONDS.sleep(WARM_UP_SECONDS);
        return this;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Failures are counted.
    private void beatIn(long delay, int worker, long sequence, Collection<String> holds) {
        threads.schedule(
                () -> {
                    Random random = ThreadLocalRandom.current();
                    Map<String, Double> reports = holds.stream()
                            .collect(Collectors.toMap(
                                    item -> item,
                                    item -> loads[Integer.parseInt(item.substring(7))]
                                            * Math.max(0, 1 + 0.2 * random.nextGaussian())));
                    try {
                        JsonNode answer = put(
                                "/fleets/large/workers/worker-" + worker,
                                Api.JSON.writeValueAsBytes(Map.of("sequence", sequence, "holds", reports)));
                        Collection<String> run = answer.get("run").propertyNames();
                        beatIn(run.containsAll(holds) ? answer.get("nextInMs").asLong() : 0, worker, sequence + 1, run);
                    } catch (IOException failed) {
                        failures.incrementAndGet();
                        beatIn(500, worker, sequence + 1, holds);
                    }
                },
                delay,
                TimeUnit.MILLISECONDS);
    }

    /** The JDK's older client takes far less of the two cores than its newer one. */
    private JsonNode put(String path, byte[] body) throws IOException {
        long began = System.nanoTime();
        HttpURLConnection call =
                (HttpURLConnection) URI.create(allot.base() + path).toURL().openConnection();
        call.setRequestMethod("PUT");
        call.setRequestProperty("Content-Type", "application/json");
        call.setReadTimeout(3000);
        call.setDoOutput(true);
        call.getOutputStream().write(body);
        try (InputStream reply = call.getInputStream()) {
            byte[] answer = reply.readAllBytes();
            millis.add((System.nanoTime() - began) / 1e6);
            return Api.JSON.readTree(answer);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // They end with the service.
    private void flood() {
        String request = Api.JSON.writeValueAsString(Map.of(
                "strategy", "weighted",
                "topics", List.of(Map.of("name", "t", "partitions", ITEMS, "weights", loads)),
                "members",
                        IntStream.range(0, 500)
                                .mapToObj(member -> Map.of("id", "m" + member))
                                .toList()));
        for (int caller = 0; caller < 32; caller++) {
            Executors.newSingleThreadExecutor().submit(() -> {
                while (!threads.isShutdown()) {
                    allot.assign(request);
                }
            });
        }
    }

    private void measure(String label, Server service, Server redis) throws InterruptedException {
        double[] before = {seconds(service), seconds(redis)};
        millis.clear();
        failures.set(0);
        TimeUnit.SECONDS.sleep(SECONDS);
        double[] times = millis.stream().mapToDouble(time -> time).toArray();
        Table.row(
                label,
                times.length / SECONDS,
                (seconds(service) - before[0]) / SECONDS,
                (seconds(redis) - before[1]) / SECONDS,
                Table.median(times),
                Table.quantile(times, 0.99),
                Table.quantile(times, 1),
                failures.get(),
                allot.get("/fleets/large").ok().at("/summary/unowned"));
    }

    private static double seconds(Server server) {
        return server == null
                ? 0
                : server.process().info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
    }
}
