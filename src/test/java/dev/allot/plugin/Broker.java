package dev.allot.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.allot.testing.Server;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** A real Kafka broker on loopback, which has our code only as the packaged plug-in. */
public final class Broker implements AutoCloseable {
    static final Path PLUGIN = Path.of("target/allot-kafka-assignor.jar").toAbsolutePath();
    static final String RACK = "east";

    private final int port = Server.freePort();
    final int saslPort = Server.freePort();
    private final int controllerPort = Server.freePort();
    private final Set<String> knownTopics = ConcurrentHashMap.newKeySet();
    public final Server server;
    public final Admin admin;
    private final List<Server> others = new ArrayList<>();

    /** The copies of each topic that is made from now on. */
    public short replication = 1;

    public Broker() throws IOException, InterruptedException {
        this("");
    }

    /** The lines override its settings. */
    public Broker(String more) throws IOException, InterruptedException {
        server = start(port, """
                process.roles=broker,controller
                node.id=1
                broker.rack=%s
                listeners=PLAINTEXT://127.0.0.1:%d,SASL_PLAINTEXT://127.0.0.1:%d,CONTROLLER://127.0.0.1:%4$d
                controller.quorum.voters=1@127.0.0.1:%4$d
                controller.listener.names=CONTROLLER
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
                sasl.enabled.mechanisms=PLAIN
                listener.name.sasl_plaintext.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_allot="right";
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                group.initial.rebalance.delay.ms=0
                group.consumer.min.heartbeat.interval.ms=200
                group.consumer.heartbeat.interval.ms=200
                group.consumer.assignors=uniform,dev.allot.plugin.StickyBrokerAssignor,dev.allot.plugin.SpreadBrokerAssignor,dev.allot.plugin.WeightedBrokerAssignor
                """.formatted(RACK, port, saslPort, controllerPort) + more + "\n");
        admin = Admin.create(Map.of("bootstrap.servers", address()));
    }

    /** Grows a topic by one partition on a second broker, which then stops. No other topic may be created meanwhile. */
    public void addOfflinePartition(String topic, int number) throws Exception {
        try (Server second = addNode()) {
            awaitNodes(2);
            admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(number + 1, List.of(List.of(2)))))
                    .all()
                    .get();
            second.process().destroy();
            awaitNodes(1);
        }
    }

    public void awaitNodes(int count) {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> admin.describeCluster().nodes().get().size() == count);
    }

    public Server addNode() throws IOException, InterruptedException {
        return addNode(2, "");
    }

    /** Three brokers with three copies of everything and default timings. This one is then only their controller. */
    public static Broker ofThree() throws IOException, InterruptedException {
        return new Broker(3);
    }

    private Broker(int nodes) throws IOException, InterruptedException {
        server = start(controllerPort, """
                process.roles=controller
                node.id=1
                listeners=CONTROLLER://127.0.0.1:%d
                controller.quorum.voters=1@127.0.0.1:%1$d
                controller.listener.names=CONTROLLER
                """.formatted(controllerPort));
        for (int node = 0; node < nodes; node++) {
            others.add(addNode(2 + node, "group.consumer.heartbeat.interval.ms=5000\n"));
        }
        replication = (short) nodes;
        admin = Admin.create(Map.of("bootstrap.servers", address()));
        awaitNodes(nodes);
    }

    /** The brokers of {@link #ofThree}. */
    public List<Server> nodes() {
        return others;
    }

    private Server addNode(int id, String more) throws IOException, InterruptedException {
        int own = Server.freePort();
        return start(own, """
                process.roles=broker
                node.id=%d
                listeners=PLAINTEXT://127.0.0.1:%d
                controller.quorum.voters=1@127.0.0.1:%d
                controller.listener.names=CONTROLLER
                group.consumer.min.heartbeat.interval.ms=200
                group.consumer.heartbeat.interval.ms=200
                group.consumer.assignors=uniform,dev.allot.plugin.WeightedBrokerAssignor
                """.formatted(id, own, controllerPort) + more);
    }

    private static Server start(int port, String properties) throws IOException, InterruptedException {
        Path folder = Server.newFolder();
        String data = folder.resolve("data").toString().replace('\\', '/');
        String settings = Files.writeString(folder.resolve("server.properties"), properties + "log.dirs=" + data)
                .toString();
        run("kafka.tools.StorageTool", "format", "--config", settings, "--cluster-id", "QWxsb3QgdGVzdCBLYWZrYQ");
        return new Server(port, folder, command("kafka.Kafka", settings));
    }

    public String address() {
        return others.isEmpty()
                ? "127.0.0.1:" + port
                : others.stream().map(node -> "127.0.0.1:" + node.port()).collect(Collectors.joining(","));
    }

    /** Sets the offset of a topic's first partitions.  */
    public void commit(String groupId, String topic, int partitions, long offset) {
        Map<TopicPartition, OffsetAndMetadata> offsets = IntStream.range(0, partitions)
                .boxed()
                .collect(Collectors.toMap(
                        number -> new TopicPartition(topic, number), number -> new OffsetAndMetadata(offset)));
        awaitTopic(topic);
        admin.alterConsumerGroupOffsets(groupId, offsets)
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }

    public void createTopic(String name, int partitions) {
        admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1)))
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
        awaitTopic(name);
    }

    /** A new topic takes a moment to reach the broker. */
    private void awaitTopic(String name) {
        if (!knownTopics.contains(name)) {
            await().atMost(Duration.ofMinutes(1))
                    .pollDelay(Duration.ZERO)
                    .until(() -> admin.listTopics().names().get().contains(name));
            knownTopics.add(name);
        }
    }

    public Map<TopicPartition, Long> committed(String groupId) throws ExecutionException, InterruptedException {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        admin.listConsumerGroupOffsets(groupId)
                .partitionsToOffsetAndMetadata()
                .get()
                .forEach((partition, commit) -> offsets.put(partition, commit.offset()));
        return offsets;
    }

    public ConsumerGroupDescription describe(String groupId) throws ExecutionException, InterruptedException {
        return admin.describeConsumerGroups(List.of(groupId)).all().get().get(groupId);
    }

    /** What one of Kafka's command-line tools prints. */
    public String tool(String name, String... arguments) throws IOException, InterruptedException {
        return run(
                "org.apache.kafka.tools." + name,
                Stream.concat(Stream.of("--bootstrap-server", address()), Stream.of(arguments))
                        .toArray(String[]::new));
    }

    private static String run(String main, String... arguments) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command(main, arguments))
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    private static List<String> command(String main, String... arguments) {
        String libraries = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> entry.endsWith(".jar") && !Path.of(entry).startsWith(PLUGIN.getParent()))
                .collect(Collectors.joining(File.pathSeparator));
        return Stream.concat(
                        Stream.of(
                                Server.java(),
                                "-Xmx512m",
                                "-XX:TieredStopAtLevel=1",
                                "-Dlogback.configurationFile="
                                        + Path.of("src/test/resources/logback-test.xml")
                                                .toAbsolutePath(),
                                "-cp",
                                PLUGIN + File.pathSeparator + libraries,
                                main),
                        Stream.of(arguments))
                .toList();
    }

    /** A consumer's assignor from the packaged jar, with the project's other classes out of its sight. */
    static Class<?> packaged(String simpleName) throws IOException, ClassNotFoundException {
        ClassLoader kafkaOnly = new ClassLoader(Broker.class.getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (Stream.of("java.", "javax.management.", "org.apache.kafka.", "org.slf4j.")
                        .noneMatch(name::startsWith)) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }
        };
        return new URLClassLoader(new URL[] {PLUGIN.toUri().toURL()}, kafkaOnly)
                .loadClass("dev.allot.plugin." + simpleName);
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        others.forEach(Server::close);
        server.close();
    }
}
