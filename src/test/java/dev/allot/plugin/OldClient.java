package dev.allot.plugin;

import dev.allot.testing.Server;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A wrapped consumer in a process of its own, with the packaged plug-in and the kafka-clients 3.4 that the build fetches. */
final class OldClient implements AutoCloseable {
    private final Path output = Files.createTempFile("allot", ".log");
    private final Process process;

    OldClient(Broker broker, Feed feed, int millisPerRecord) throws IOException {
        String classPath = Stream.concat(
                        Stream.of(Broker.PLUGIN.toString(), "target/test-tools/kafka-clients.jar"),
                        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                                .filter(entry -> entry.matches(".*(slf4j-api|logback-).*")))
                .collect(Collectors.joining(File.pathSeparator));
        String testClasses = OldClient.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .getPath();
        process = new ProcessBuilder(
                        Server.java(),
                        "-XX:TieredStopAtLevel=1",
                        "-Dlogback.configurationFile=src/test/resources/logback-info.xml",
                        "-cp",
                        classPath + File.pathSeparator + testClasses,
                        Application.class.getName(),
                        broker.address(),
                        feed.topic,
                        Integer.toString(millisPerRecord))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
    }

    String output() throws IOException {
        return Files.readString(output);
    }

    int held() throws IOException {
        return Pattern.compile("holds (\\d+)")
                .matcher(output())
                .results()
                .mapToInt(found -> Integer.parseInt(found.group(1)))
                .reduce(0, (earlier, later) -> later);
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly().onExit().join();
        Files.delete(output);
    }

    static final class Application {
        private Application() {}

        public static void main(String[] arguments) throws InterruptedException {
            Map<String, Object> settings = Map.of(
                    "bootstrap.servers", arguments[0],
                    "group.id", arguments[1],
                    "partition.assignment.strategy", WeightedConsumerAssignor.class.getName(),
                    "allot.window.ms", 1000,
                    "heartbeat.interval.ms", 200,
                    "auto.commit.interval.ms", 200,
                    "max.poll.records", 10);
            try (Consumer<byte[], byte[]> consumer = SelfBalancing.wrap(
                    new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer()))) {
                consumer.subscribe(List.of(arguments[1]));
                for (ProcessHandle test = ProcessHandle.current().parent().orElseThrow(); test.isAlive(); ) {
                    Thread.sleep(consumer.poll(Duration.ofMillis(200)).count() * Long.parseLong(arguments[2]));
                    System.out.println("holds " + consumer.assignment().size());
                }
            }
        }
    }
}
