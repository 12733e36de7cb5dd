package dev.allot.bench;

import static org.awaitility.Awaitility.await;

import dev.allot.plugin.Broker;
import dev.allot.plugin.Feed;
import dev.allot.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/**
 * Unchanged consumers in other languages, steered on a real broker. Each group has three processes on nine partitions, and
 * those of one member get more than it can read. PYTHON must have confluent-kafka 2.12 or later, and NODE_PATH kafkajs.
 */
final class SteeredClients {
    private static final int PARTITIONS = 9;
    private static final int SECONDS = 120;

    private record Read(int member, int partition, long offset, long start, long end) {}

    private final Broker broker;
    private final String id;
    private final Feed feed;
    private final List<Process> members = new ArrayList<>();
    private final Path folder = Server.newFolder();

    private SteeredClients(Broker broker, String id, String program, String script, String... settings)
            throws Exception {
        this.broker = broker;
        this.id = id;
        feed = new Feed(broker, id, new double[PARTITIONS]);
        List<String> command =
                new ArrayList<>(List.of(program, "src/test/resources/clients/" + script, broker.address(), id));
        command.addAll(List.of(settings));
        for (int member = 0; member < 3; member++) {
            members.add(new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(folder.resolve("" + member).toFile())
                    .start());
            Runtime.getRuntime().addShutdownHook(new Thread(members.get(member)::destroyForcibly));
        }
    }

    static void run() throws Exception {
        String python = Objects.requireNonNullElse(System.getenv("PYTHON"), "python3");
        try (Broker broker = Race.broker();
                Server allot = Server.jar(
                        "allot.clusters.main.bootstrap.servers=" + broker.address(),
                        "allot.watch.interval=1s",
                        "allot.watch.window=20s",
                        "allot.steer.main.groups=.*",
                        "allot.steer.main.convert-classic=true")) {
            List<SteeredClients> groups = List.of(
                    new SteeredClients(
                            broker,
                            "librdkafka-kip-848",
                            python,
                            "consumer.py",
                            "group.protocol=consumer",
                            "group.remote.assignor=allot-weighted"),
                    new SteeredClients(broker, "librdkafka-range", python, "consumer.py"),
                    new SteeredClients(
                            broker,
                            "librdkafka-cooperative-sticky",
                            python,
                            "consumer.py",
                            "partition.assignment.strategy=cooperative-sticky"),
                    new SteeredClients(broker, "kafkajs", "node", "consumer.js"));
            for (SteeredClients group : groups) {
                group.heatOneMember();
            }
            TimeUnit.SECONDS.sleep(SECONDS);
            Table.head(
                    "consumers",
                    "mode",
                    "steps",
                    "busiest member, records a second",
                    "lag, s",
                    "records",
                    "lost",
                    "read twice",
                    "read by two at once",
                    "reason");
            for (SteeredClients group : groups) {
                group.report(allot.api()
                        .get("/clusters/main/groups/" + group.id + "/health")
                        .ok());
            }
        }
    }

    private List<Set<TopicPartition>> holdings() throws Exception {
        return broker.describe(id).members().stream()
                .map(member -> member.assignment().topicPartitions())
                .toList();
    }

    private void heatOneMember() throws Exception {
        await().atMost(Duration.ofMinutes(2))
                .ignoreExceptions()
                .until(() -> holdings().stream().map(Set::size).toList().equals(List.of(3, 3, 3)));
        double[] rates = DoubleStream.generate(() -> 15).limit(PARTITIONS).toArray();
        holdings().get(0).forEach(partition -> rates[partition.partition()] = 90);
        feed.setRates(rates);
    }

    private List<Read> reads() throws IOException {
        List<Read> reads = new ArrayList<>();
        for (int member = 0; member < members.size(); member++) {
            for (String line : Files.readAllLines(folder.resolve("" + member))) {
                if (line.matches("\\d+ \\d+ \\d+ \\d{13}")) {
                    long[] parts = Stream.of(line.split(" "))
                            .mapToLong(Long::parseLong)
                            .toArray();
                    reads.add(new Read(member, (int) parts[0], parts[1], parts[2], parts[3]));
                }
            }
        }
        return reads;
    }

    private long distinct(List<Read> reads) {
        return reads.stream()
                .map(read -> read.offset * PARTITIONS + read.partition)
                .distinct()
                .count();
    }

    private void report(JsonNode health) throws Exception {
        double busiest = holdings().stream()
                .mapToDouble(held -> held.stream()
                        .mapToDouble(each -> feed.rates()[each.partition()])
                        .sum())
                .max()
                .orElseThrow();
        feed.close();
        long written = Arrays.stream(feed.mark()).sum();
        for (int second = 0; second < 120 && distinct(reads()) < written; second++) {
            TimeUnit.SECONDS.sleep(1);
        }
        List<Read> reads = reads();
        reads.sort(Comparator.comparingInt(Read::partition).thenComparingLong(Read::start));
        long overlaps = IntStream.range(1, reads.size())
                .filter(at -> reads.get(at).partition == reads.get(at - 1).partition
                        && reads.get(at).member != reads.get(at - 1).member
                        && reads.get(at).start < reads.get(at - 1).end)
                .count();
        Table.row(
                id,
                health.at("/steering/mode").asString(),
                health.at("/steering/steps").findValuesAsString("outcome"),
                busiest,
                health.get("lagSeconds").asDouble(),
                written,
                written - distinct(reads),
                reads.size() - distinct(reads),
                overlaps,
                health.at("/steering/reason").asString());
        members.forEach(Process::destroyForcibly);
        FileSystemUtils.deleteRecursively(folder);
    }
}
