package dev.allot.bench;

import dev.allot.cluster.watch.LiveCase;
import dev.allot.cluster.watch.LiveCase.Trouble;
import dev.allot.plugin.Broker;
import dev.allot.testing.Api;
import dev.allot.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;

/**
 * Half an hour of the built jar on default settings, beside a real Prometheus with the shipped rules. Some groups stay
 * healthy through bursts, deploys and rare commits. The others are each given a trouble and then cured, and one follows /scale.
 */
final class WatchSoak {
    private static final int END = 31 * 60;
    private static final int TROUBLE_BEGINS = 6 * 60;

    /** Just before Kafka would expel a member that hangs. */
    private static final int CURE = TROUBLE_BEGINS + 295;

    private final Api api;
    private final Map<String, LiveCase> healthy = new TreeMap<>();
    private final Map<Trouble, LiveCase> sick = new EnumMap<>(Trouble.class);
    private final LiveCase scaled;
    private final Map<String, Set<String>> codes = new HashMap<>();
    private final Map<String, Integer> unclear = new HashMap<>();
    private final Map<Trouble, Integer> raised = new EnumMap<>(Trouble.class);
    private final Map<Trouble, Integer> cleared = new EnumMap<>(Trouble.class);
    private final Map<Trouble, String> ages = new EnumMap<>(Trouble.class);
    private final List<Object[]> scalings = new ArrayList<>();

    private WatchSoak(Broker broker, Api api) throws Exception {
        this.api = api;
        Map<String, String> rare = Map.of("auto.commit.interval.ms", "30000");
        for (var group : Map.of(
                        "bursts", Map.<String, String>of(),
                        "rare-commits", rare,
                        "rolled-range", Map.<String, String>of(),
                        "rolled-kip-848", Map.of("group.protocol", "consumer"),
                        "all-three", rare)
                .entrySet()) {
            healthy.put(group.getKey(), new LiveCase(broker, group.getKey(), group.getValue()));
        }
        for (Trouble trouble : Trouble.values()) {
            sick.put(trouble, new LiveCase(broker, trouble.groupId(), Map.of()));
        }
        scaled = new LiveCase(broker, "scaled", Map.of());
    }

    static void run() throws Exception {
        try (Broker broker = new Broker();
                Server allot = Server.jar("allot.clusters.main.bootstrap.servers=" + broker.address());
                Server prometheus = prometheus(allot.port())) {
            WatchSoak soak = new WatchSoak(broker, allot.api());
            long began = System.nanoTime();
            for (int second = 0; second <= END; second += 5) {
                TimeUnit.NANOSECONDS.sleep(began + TimeUnit.SECONDS.toNanos(second) - System.nanoTime());
                soak.disturb(second);
                soak.observe(second);
                soak.scale(second);
            }
            soak.report(prometheus.api());
        }
    }

    private static Server prometheus(int target) throws IOException {
        Path folder = Server.newFolder();
        Files.writeString(folder.resolve("prometheus.yml"), """
                global: {scrape_interval: 15s, evaluation_interval: 15s}
                rule_files: ["%s"]
                scrape_configs:
                  - {job_name: allot, metrics_path: /actuator/prometheus, static_configs: [{targets: ["127.0.0.1:%d"]}]}
                """.formatted(
                        Path.of("monitoring/alerts.yml").toAbsolutePath(), target));
        int port = Server.freePort();
        return new Server(
                port,
                folder,
                List.of(
                        Server.program("prometheus"),
                        "--config.file=prometheus.yml",
                        "--storage.tsdb.path=data",
                        "--web.listen-address=127.0.0.1:" + port));
    }

    private void disturb(int second) throws Exception {
        for (LiveCase group : healthy.values()) {
            boolean all = group.id.equals("all-three");
            if (all || group.id.equals("bursts")) {
                // For 10 of every 100 seconds it gets three times what it can read.
                group.multiplyTraffic(second % 100 < 10 ? 7.5 : 1);
            }
            // Every ten minutes each member stops, and is back after half a minute.
            if ((all || group.id.startsWith("rolled")) && second % 600 >= 300 && second % 600 < 480) {
                if (second % 60 == 0) {
                    group.readers.stopOldest();
                } else if (second % 60 == 30) {
                    group.resize(3);
                }
            }
        }
        for (var group : sick.entrySet()) {
            if (second == TROUBLE_BEGINS) {
                group.getValue().begin(group.getKey(), Duration.ofSeconds(20));
            } else if (second == CURE) {
                compareAge(group.getKey());
                group.getValue().cure();
            }
        }
    }

    private JsonNode health(String group) {
        return api.get("/clusters/main/groups/" + group + "/health").json();
    }

    /** The true age is taken a little after the last reading, and the table says how long. */
    private void compareAge(Trouble trouble) throws Exception {
        JsonNode health = health(trouble.groupId());
        if (trouble != Trouble.NOT_COMMITTING && trouble != Trouble.OPEN_TRANSACTION) {
            double since = Duration.between(Instant.parse(health.get("readAt").asString()), Instant.now())
                            .toMillis()
                    / 1e3;
            ages.put(
                    trouble,
                    "%.0f, and %.0f after %.0f s more"
                            .formatted(
                                    health.get("lagSeconds").asDouble(),
                                    sick.get(trouble).trueLagSeconds(),
                                    since));
        }
    }

    private void observe(int second) {
        for (JsonNode row : api.get("/clusters/main/health").ok().get("groups")) {
            String id = row.get("groupId").asString();
            List<String> now =
                    row.get("findings").valueStream().map(JsonNode::asString).toList();
            codes.computeIfAbsent(id, first -> new TreeSet<>()).addAll(now);
            unclear.merge(id, row.get("status").asString().equals("unclear") ? 5 : 0, Integer::sum);
            for (Trouble trouble : Trouble.values()) {
                if (trouble.groupId().equals(id) && now.contains(trouble.code)) {
                    raised.putIfAbsent(trouble, second - TROUBLE_BEGINS);
                    cleared.put(trouble, second + 5 - CURE);
                }
            }
        }
    }

    /** Its traffic is beyond its members from the second minute to the seventh. */
    private void scale(int second) {
        scaled.multiplyTraffic(second >= 120 && second < 420 ? 3 : 1);
        Api.Reply reply = api.get("/clusters/main/groups/scaled/scale");
        if (second >= 60 && second % 15 == 0 && reply.status() == 200) {
            int replicas = reply.json().get("replicas").asInt();
            if (replicas != scaled.readers.all.size()) {
                scalings.add(new Object[] {
                    second,
                    scaled.readers.all.size(),
                    replicas,
                    reply.json().get("reason").asString()
                });
                scaled.resize(replicas);
            }
        }
    }

    private void report(Api prometheus) {
        Map<String, Set<String>> alerts = new TreeMap<>();
        prometheus
                .get("/api/v1/query?query=" + Api.segment("max_over_time(ALERTS{alertstate='firing'}[1h])"))
                .ok()
                .findValues("metric")
                .forEach(alert -> alerts.computeIfAbsent(alert.path("group").asString(""), first -> new TreeSet<>())
                        .add(alert.get("alertname").asString()));
        Table.head(
                "trouble",
                "findings raised",
                "raised after, s",
                "cleared after the cure, s",
                "lagSeconds, and the true age",
                "alerts");
        for (Trouble trouble : Trouble.values()) {
            String id = trouble.groupId();
            Table.row(
                    id,
                    codes.get(id),
                    String.valueOf(raised.get(trouble)),
                    String.valueOf(cleared.get(trouble)),
                    ages.getOrDefault(trouble, ""),
                    alerts.getOrDefault(id, Set.of()));
        }
        Table.head("healthy group", "findings raised", "unclear for, s", "alerts");
        healthy.keySet()
                .forEach(id -> Table.row(id, codes.get(id), unclear.get(id), alerts.getOrDefault(id, Set.of())));
        Table.head("second", "from", "to", "reason");
        scalings.forEach(Table::row);
        System.out.printf(
                "%nThe scaled group ends %s. Alerts on Allot itself: %s.%n",
                health("scaled").get("status").asString(), alerts.getOrDefault("", Set.of()));
    }
}
