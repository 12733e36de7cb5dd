package dev.allot.assign.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.allot.testing.Api;
import dev.allot.testing.Server;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.springframework.util.FileSystemUtils;

/** Real worker processes, and what their own logs say. Both clients log the machine's monotonic clock. */
public final class Processes implements AutoCloseable {
    public enum Client {
        PYTHON,
        JAVA
    }

    /** One line of a log. Its token is the one with which the worker started the item. */
    public record Entry(long at, String event, String item, long token, Process worker) {}

    public final List<Process> alive = new ArrayList<>();
    private final Map<Process, Path> logs = new LinkedHashMap<>();
    private final Set<Process> thawed = new HashSet<>();
    private final Path folder = Server.newFolder();

    /** One that has the package confluent_kafka. */
    public static String kafkaPython() {
        Optional<String> found = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, "python3"))
                .filter(Files::isExecutable)
                .map(Path::toString)
                .filter(python -> succeeds(python, "-c", "import confluent_kafka"))
                .findFirst();
        Assumptions.assumeTrue(found.isPresent() || System.getenv("CI") != null, "confluent_kafka is not installed");
        return found.orElseThrow();
    }

    private static boolean succeeds(String... command) {
        try {
            return new ProcessBuilder(command).start().onExit().join().exitValue() == 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Process start(Client client, Api allot, String fleet, int items) throws IOException {
        return client == Client.PYTHON
                ? start(
                        Server.program("python3"),
                        "src/test/resources/fleet/logging_worker.py",
                        allot.base(),
                        fleet,
                        "" + items)
                : start(
                        Server.java(),
                        "-Xmx64m",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        LoggingWorker.class.getName(),
                        allot.base(),
                        fleet,
                        "" + items);
    }

    public Process start(String... command) throws IOException {
        Path log = folder.resolve(logs.size() + ".log");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().putAll(Map.of("PYTHONPATH", "docs", "PYTHONDONTWRITEBYTECODE", "1", "PYTHONUTF8", "1"));
        // Unbuffered, its lines would mix with those of the heartbeat's thread.
        builder.environment().remove("PYTHONUNBUFFERED");
        Process process = builder.start();
        logs.put(process, log);
        alive.add(process);
        return process;
    }

    public void kill(Process worker) {
        alive.remove(worker);
        worker.destroyForcibly().onExit().join();
    }

    /** Sends SIGTERM, and waits for its end. */
    public void drain(Process worker) throws InterruptedException {
        alive.remove(worker);
        worker.destroy();
        assertThat(worker.waitFor(30, TimeUnit.SECONDS)).as(output(worker)).isTrue();
    }

    void freeze(Process worker) {
        alive.remove(worker);
        assertThat(succeeds("sh", "-c", "kill -STOP " + worker.pid())).isTrue();
    }

    void thaw(Process worker) {
        alive.add(worker);
        thawed.add(worker);
        assertThat(succeeds("sh", "-c", "kill -CONT " + worker.pid())).isTrue();
    }

    /** Its whole lines. */
    public String output(Process worker) {
        try {
            String text = new String(Files.readAllBytes(logs.get(worker)), UTF_8);
            return text.substring(0, text.lastIndexOf('\n') + 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The fields after the given first word, from all logs. */
    public List<String[]> lines(String word) {
        return logs.keySet().stream().flatMap(worker -> lines(worker, word)).toList();
    }

    private Stream<String[]> lines(Process worker, String word) {
        return output(worker)
                .lines()
                .filter(line -> line.startsWith(word + " "))
                .map(line -> line.substring(word.length() + 1).split(" ", -1));
    }

    /** By item, in the order of time. */
    public Map<String, List<Entry>> entries() {
        return logs.keySet().stream()
                .flatMap(worker -> lines(worker, "event")
                        .map(parts -> new Entry(
                                Long.parseLong(parts[0]), parts[1], parts[2], Long.parseLong(parts[3]), worker)))
                .sorted(Comparator.comparingLong(Entry::at))
                .collect(Collectors.groupingBy(Entry::item));
    }

    /** Waits until every item has been worked on from now on, and every live worker has had a share of that. */
    public void awaitAllRunning(int items) {
        long from = System.nanoTime();
        await().atMost(Duration.ofSeconds(90))
                .pollInterval(Duration.ofMillis(500))
                .untilAsserted(() -> {
                    List<Entry> latest = entries().values().stream()
                            .map(all -> all.get(all.size() - 1))
                            .filter(entry -> entry.at > from && entry.event.equals("work"))
                            .toList();
                    assertThat(latest).hasSize(items);
                    assertThat(latest.stream().map(Entry::worker).distinct())
                            .containsExactlyInAnyOrderElementsOf(alive);
                });
    }

    /** Once another has started an item, an earlier owner logs nothing for it, unless it wakes up and stops it. */
    void assertNoOverlap() {
        entries().forEach((item, all) -> {
            Entry owner = all.get(0);
            for (Entry entry : all.subList(1, all.size())) {
                if (entry.event.equals("start")) {
                    assertThat(entry.token)
                            .as("%s after %s", entry, owner)
                            .isGreaterThanOrEqualTo(owner.token + (entry.worker.equals(owner.worker) ? 0 : 1));
                    owner = entry;
                } else if (!entry.event.equals("stop") || !thawed.contains(entry.worker)) {
                    assertThat(entry.worker).as("%s after %s", entry, owner).isEqualTo(owner.worker);
                }
            }
        });
    }

    @Override
    public void close() {
        logs.keySet().forEach(this::kill);
        FileSystemUtils.deleteRecursively(folder.toFile());
    }
}
