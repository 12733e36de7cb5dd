package dev.allot.bench;

import static org.awaitility.Awaitility.await;

import dev.allot.cluster.watch.LiveCase;
import dev.allot.plugin.Broker;
import dev.allot.testing.Api;
import dev.allot.testing.RealConsumers;
import dev.allot.testing.Server;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import tools.jackson.databind.JsonNode;

/**
 * What the watch costs, beside Kafka's tool and the bare reads. Of every 20 groups one has two members and traffic, nine
 * have stopped on that same busy topic, and ten rest on a quiet one. Each topic has 20 partitions.
 */
final class WatchReport {
    private static final int PARTITIONS = 20;

    private final Broker broker;
    private final List<String> busyTopics = new CopyOnWriteArrayList<>();

    private WatchReport(Broker broker) {
        this.broker = broker;
    }

    static void run() throws Exception {
        ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
        try (Broker broker = new Broker();
                var producer = LiveCase.producer(broker, Map.of("linger.ms", 100))) {
            WatchReport report = new WatchReport(broker);
            Future<?> traffic = clock.scheduleAtFixedRate(() -> report.produce(producer), 0, 2, TimeUnit.SECONDS);
            Table.head(
                    "groups",
                    "cycle, ms",
                    "bare reads, ms",
                    "kafka-consumer-groups.sh, ms",
                    "held, MiB",
                    "overview, ms",
                    "/scale, ms",
                    "metrics, ms",
                    "assign, ms",
                    "assign beside 30 scrapers, ms",
                    "statuses");
            for (int groups : List.of(200, 2000)) {
                report.growTo(groups);
                report.measure(groups);
            }
            traffic.cancel(false);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The table shows whether the groups see traffic.
    private void produce(KafkaProducer<byte[], byte[]> producer) {
        for (String topic : busyTopics) {
            IntStream.range(0, 5 * PARTITIONS)
                    .forEach(record ->
                            producer.send(new ProducerRecord<>(topic, record % PARTITIONS, null, new byte[8])));
        }
    }

    private void growTo(int groups) throws Exception {
        for (int set = busyTopics.size(); set < groups / 20; set++) {
            List<String> topics = List.of("busy-" + set, "quiet-" + set);
            broker.admin
                    .createTopics(topics.stream()
                            .map(name -> new NewTopic(name, PARTITIONS, (short) 1))
                            .toList())
                    .all()
                    .get();
            for (int group = 0; group < 20; group++) {
                broker.commit("group-%d-%d".formatted(set, group), topics.get(group / 10), PARTITIONS, 0);
            }
            RealConsumers readers = new RealConsumers(broker, "group-%d-0".formatted(set), List.of(topics.get(0)));
            for (int member = 0; member < 2; member++) {
                readers.start(1e6, Map.of("fetch.max.wait.ms", "2000", "fetch.min.bytes", "100000"));
            }
            busyTopics.add(topics.get(0));
        }
    }

    /** A window has 30 readings, as by default, but they come sooner so that the series are full in a few minutes. */
    private void measure(int groups) throws Exception {
        double cycle;
        double held;
        double[] answers;
        JsonNode counts;
        try (Server allot = Server.jar(
                "allot.clusters.main.bootstrap.servers=" + broker.address(),
                "allot.watch.interval=1s",
                "allot.watch.window=30s")) {
            Api api = allot.api();
            await().atMost(Duration.ofMinutes(15))
                    .pollInterval(Duration.ofSeconds(5))
                    .until(() -> api.get("/clusters/main/groups/group-0-0/health")
                                    .json()
                                    .path("series")
                                    .size()
                            >= 180);
            double[] cycles = new double[21];
            for (int at = 0; at < cycles.length; at++) {
                Thread.sleep(1000);
                cycles[at] = 1000 * api.metric("allot_watch_reading_duration_seconds");
            }
            cycle = Table.median(cycles);
            answers = new double[] {
                millis(51, () -> api.get("/clusters/main/health?limit=1000").ok()),
                millis(
                        51,
                        () -> api.get("/clusters/main/groups/group-0-0/scale").ok()),
                millis(11, () -> api.get("/actuator/prometheus")),
                assignBeside(0, api),
                assignBeside(30, api)
            };
            counts = api.get("/clusters/main/health").ok().get("counts");
            held = liveMib(allot);
        }
        try (Server idle = Server.jar()) {
            held -= liveMib(idle);
        }
        millis(60, this::readBare);
        Table.row(
                groups,
                cycle,
                millis(21, this::readBare),
                millis(
                        3,
                        () -> broker.tool(
                                "consumer.group.ConsumerGroupCommand",
                                "--describe",
                                "--all-groups",
                                "--timeout",
                                "120000")),
                held,
                answers[0],
                answers[1],
                answers[2],
                answers[3],
                answers[4],
                counts);
    }

    /** Each scraper asks again at once, and for a compressed answer as Prometheus does. */
    @SuppressWarnings("FutureReturnValueIgnored") // They end with the shutdown.
    private static double assignBeside(int scrapers, Api api) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        for (int scraper = 0; scraper < scrapers; scraper++) {
            threads.submit(() -> {
                while (!threads.isShutdown()) {
                    api.send(
                            api.request("/actuator/prometheus").header("Accept-Encoding", "gzip"),
                            HttpResponse.BodyHandlers.discarding());
                }
            });
        }
        Object request =
                Api.json("{'topics': [{'name': 't', 'partitions': 24}], 'members': [{'id': 'a'}, {'id': 'b'}]}");
        double median = millis(201, () -> api.assign(request).ok());
        threads.shutdown();
        return median;
    }

    private Object readBare() throws Exception {
        Admin admin = broker.admin;
        List<String> ids = admin.listGroups(ListGroupsOptions.forConsumerGroups()).all().get().stream()
                .map(GroupListing::groupId)
                .toList();
        admin.describeConsumerGroups(ids).all().get();
        Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
        admin.listConsumerGroupOffsets(
                        ids.stream().collect(Collectors.toMap(id -> id, id -> new ListConsumerGroupOffsetsSpec())))
                .all()
                .get()
                .values()
                .forEach(offsets -> offsets.keySet().forEach(partition -> ends.put(partition, OffsetSpec.latest())));
        return admin.listOffsets(ends).all().get();
    }

    /** The median. */
    private static double millis(int times, Callable<?> work) throws Exception {
        double[] millis = new double[times];
        for (int at = 0; at < times; at++) {
            long began = System.nanoTime();
            work.call();
            millis[at] = (System.nanoTime() - began) / 1e6;
        }
        return Table.median(millis);
    }

    /** What survives a full collection. */
    private static double liveMib(Server jvm) throws IOException {
        Process jcmd = new ProcessBuilder(
                        Path.of(Server.java()).resolveSibling("jcmd").toString(),
                        "" + jvm.process().pid(),
                        "GC.class_histogram")
                .start();
        String histogram = new String(jcmd.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)) / (double) (1 << 20);
    }
}
