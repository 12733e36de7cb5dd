package dev.allot.cluster.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.allot.api.limits.Limits;
import dev.allot.cluster.steer.Coordinator;
import dev.allot.cluster.steer.SteeringContext;
import dev.allot.cluster.steer.SteeringRules;
import dev.allot.testing.Api;
import dev.allot.testing.Server;
import dev.allot.testing.TestService;
import dev.allot.traffic.load.SteeringNote;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.awaitility.core.ConditionFactory;
import org.jose4j.jwk.JsonWebKeySet;
import org.jose4j.jwk.RsaJsonWebKey;
import org.jose4j.jwk.RsaJwkGenerator;
import org.jose4j.jws.JsonWebSignature;
import org.jose4j.jwt.JwtClaims;
import org.jose4j.lang.JoseException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Live imports over TLS with an OAuth login, from a real broker that checks the tokens of an issuer on loopback. */
class SecuredClusterIT {
    private static final String OAUTH = "org.apache.kafka.common.security.oauthbearer.OAuthBearer";
    private static final String BASIC =
            "Basic " + Base64.getEncoder().encodeToString("allot:right-secret".getBytes(UTF_8));

    private static final Path FOLDER = Server.newFolder();
    private static final Path KEYS = FOLDER.resolve("broker.p12");
    private static final int PORT = Server.freePort();
    private static final int PLAIN_PORT = Server.freePort();
    private static HttpServer issuer;
    private static Server broker;

    @BeforeAll
    static void start() throws Exception {
        startIssuer();
        run(List.of(
                Path.of(Server.java()).resolveSibling("keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=broker",
                "-ext",
                "san=ip:127.0.0.1",
                "-storepass",
                "changeit",
                "-keystore",
                KEYS.toString()));

        Path settings = Files.writeString(FOLDER.resolve("server.properties"), """
                process.roles=broker,controller
                node.id=1
                listeners=PLAINTEXT://127.0.0.1:%d,SASL_SSL://127.0.0.1:%d,CONTROLLER://127.0.0.1:%3$d
                controller.quorum.voters=1@127.0.0.1:%3$d
                controller.listener.names=CONTROLLER
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
                log.dirs=%4$s/data
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                group.initial.rebalance.delay.ms=0
                authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
                super.users=User:ANONYMOUS
                ssl.keystore.location=%4$s/broker.p12
                ssl.keystore.password=changeit
                sasl.enabled.mechanisms=OAUTHBEARER
                sasl.oauthbearer.jwks.endpoint.url=%5$s
                sasl.oauthbearer.expected.audience=kafka
                sasl.oauthbearer.expected.issuer=issuer
                listener.name.sasl_ssl.oauthbearer.sasl.jaas.config=%6$sLoginModule required;
                listener.name.sasl_ssl.oauthbearer.sasl.server.callback.handler.class=%6$sValidatorCallbackHandler
                """.formatted(
                PLAIN_PORT, PORT, Server.freePort(), FOLDER.toString().replace('\\', '/'), url("/keys"), OAUTH));
        run(kafka(
                "kafka.tools.StorageTool",
                "format",
                "--config",
                settings.toString(),
                "--cluster-id",
                "QWxsb3QgdGVzdCBLYWZrYQ"));
        broker = new Server(PORT, FOLDER, kafka("kafka.Kafka", settings.toString()));
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", "127.0.0.1:" + PLAIN_PORT))) {
            admin.createTopics(List.of(new NewTopic("orders", 3, (short) 1)))
                    .all()
                    .get();
            for (String group : List.of("billing", "secret")) {
                await().atMost(Duration.ofMinutes(1))
                        .ignoreExceptions()
                        .untilAsserted(() -> admin.alterConsumerGroupOffsets(
                                        group, Map.of(new TopicPartition("orders", 0), new OffsetAndMetadata(0)))
                                .all()
                                .get());
            }
            admin.createAcls(List.of(
                            mayDescribe(ResourceType.CLUSTER, "kafka-cluster"),
                            mayDescribe(ResourceType.GROUP, "billing"),
                            mayDescribe(ResourceType.TOPIC, "orders")))
                    .all()
                    .get();
        }
    }

    private static AclBinding mayDescribe(ResourceType type, String name) {
        return may(AclOperation.DESCRIBE, type, name);
    }

    private static AclBinding may(AclOperation operation, ResourceType type, String name) {
        return new AclBinding(
                new ResourcePattern(type, name, PatternType.LITERAL),
                new AccessControlEntry("User:allot", "*", operation, AclPermissionType.ALLOW));
    }

    @AfterAll
    static void stop() {
        issuer.stop(0);
        broker.close();
    }

    private static void startIssuer() throws IOException, JoseException {
        RsaJsonWebKey key = RsaJwkGenerator.generateJwk(2048);
        key.setKeyId("only");
        JwtClaims claims = new JwtClaims();
        claims.setIssuer("issuer");
        claims.setSubject("allot");
        claims.setAudience("kafka");
        claims.setIssuedAtToNow();
        claims.setExpirationTimeMinutesInTheFuture(60);
        JsonWebSignature signed = new JsonWebSignature();
        signed.setPayload(claims.toJson());
        signed.setKey(key.getPrivateKey());
        signed.setKeyIdHeaderValue(key.getKeyId());
        signed.setAlgorithmHeaderValue("RS256");
        String token = signed.getCompactSerialization();

        issuer = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        issuer.createContext("/keys", call -> answer(call, 200, new JsonWebKeySet(key).toJson()));
        issuer.createContext("/token", call -> {
            if (BASIC.equals(call.getRequestHeaders().getFirst("Authorization"))) {
                answer(call, 200, Api.json("{'access_token': '%s'}", token).toString());
            } else {
                answer(call, 401, Api.json("{'error': 'invalid_client'}").toString());
            }
        });
        issuer.start();
    }

    private static void answer(HttpExchange call, int status, String json) throws IOException {
        try (call) {
            call.sendResponseHeaders(status, 0);
            call.getResponseBody().write(json.getBytes(UTF_8));
        }
    }

    private static String url(String path) {
        return "http://127.0.0.1:" + issuer.getAddress().getPort() + path;
    }

    private static List<String> kafka(String... mainAndArguments) {
        return Stream.concat(
                        Stream.of(
                                Server.java(),
                                "-Xmx512m",
                                "-XX:TieredStopAtLevel=1",
                                "-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls=" + url("/keys"),
                                "-cp",
                                Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                                        .map(entry ->
                                                Path.of(entry).toAbsolutePath().toString())
                                        .collect(Collectors.joining(File.pathSeparator))),
                        Stream.of(mainAndArguments))
                .toList();
    }

    private static String run(List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    @Test
    void theLogsHintNamesTheProtocolThatTheListenerHas() {
        BiFunction<Integer, String, String> hint = (port, protocol) -> new ConnectionHint(
                        "c", Map.of("bootstrap.servers", "u:p,w@127.0.0.1:" + port, "security.protocol", protocol))
                .find();

        assertThat(hint.apply(PORT, "PLAINTEXT")).startsWith("127.0.0.1:%d seems to expect TLS.".formatted(PORT));
        assertThat(hint.apply(PLAIN_PORT, "SASL_SSL")).endsWith("Set allot.clusters.c.security.protocol to PLAINTEXT.");
        assertThat(hint.apply(PLAIN_PORT, "PLAINTEXT")).contains("advertised.listeners");
    }

    private static List<String> login(String secret, boolean trusting) {
        return Stream.concat(
                        Stream.of(
                                "bootstrap.servers=127.0.0.1:" + PORT,
                                "security.protocol=SASL_SSL",
                                "sasl.mechanism=OAUTHBEARER",
                                "sasl.login.callback.handler.class=" + OAUTH + "LoginCallbackHandler",
                                "sasl.oauthbearer.token.endpoint.url=" + url("/token"),
                                "sasl.jaas.config=%sLoginModule required clientId=\"allot\" clientSecret=\"%s\";"
                                        .formatted(OAUTH, secret)),
                        trusting
                                ? Stream.of(
                                        "ssl.truststore.location="
                                                + KEYS.toString().replace('\\', '/'),
                                        "ssl.truststore.password=changeit")
                                : Stream.empty())
                .toList();
    }

    @Test
    void theServiceLogsInAndSaysWhyItCannot() {
        String[] settings = Map.of(
                        "good",
                        login("right-secret", true),
                        "wrong",
                        login("wrong-secret", true),
                        "wary",
                        login("right-secret", false))
                .entrySet()
                .stream()
                .flatMap(cluster ->
                        cluster.getValue().stream().map(line -> "allot.clusters." + cluster.getKey() + "." + line))
                .toArray(String[]::new);
        try (TestService service =
                TestService.start(Stream.concat(Stream.of(settings), Stream.of("allot.watch.groups=billing|secret"))
                        .toArray(String[]::new))) {
            Api api = service.api();

            assertThat(api.get("/clusters/good/groups/billing")
                            .ok()
                            .at("/request/topics/0/partitions")
                            .asInt())
                    .isEqualTo(3);
            assertThat(api.get("/clusters/wrong/groups").problem(503).toString())
                    .contains("could not be logged in to")
                    .doesNotContain("secret");
            assertThat(api.get("/clusters/wary/groups").problem(503).toString()).contains("certificate");

            await().atMost(Duration.ofMinutes(1))
                    .until(() -> api.get("/clusters/good/health").ok().has("readAt"));
            JsonNode groups = api.get("/clusters/good/health").ok().get("groups");
            assertThat(groups.findValuesAsString("groupId")).containsExactly("secret", "billing");
            assertThat(groups.findValuesAsString("status")).containsExactly("unclear", "idle");
            assertThat(groups.at("/0/problem").asString()).contains("does not let the configured user describe");
            api.get("/clusters/good/groups/secret/scale").problem(503);
        }
    }

    /** This broker has no plug-in. */
    @Test
    void steeringNeedsItsAclsAndThePlugInAndDisturbsNobodyWithoutThem() throws Exception {
        Map<String, String> properties = login("right-secret", true).stream()
                .map(line -> line.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        KafkaCluster cluster = new KafkaCluster("secured", properties, false, TestService.sharedBean(Limits.class));
        Map<String, Object> plain = Map.of("bootstrap.servers", "127.0.0.1:" + PLAIN_PORT, "group.id", "running");
        try (Admin admin = Admin.create(plain);
                var member = new KafkaConsumer<>(plain, new ByteArrayDeserializer(), new ByteArrayDeserializer());
                Coordinator coordinator = SteeringContext.of(
                                cluster, SteeringRules.NONE, null, null, Duration.ZERO, Duration.ZERO)
                        .coordinator()) {
            member.subscribe(List.of("orders"));
            await().pollInSameThread()
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> member.poll(Duration.ofMillis(100)).isEmpty()
                            && !member.assignment().isEmpty());
            int generation = member.groupMetadata().generationId();
            admin.createAcls(List.of(mayDescribe(ResourceType.GROUP, "running")))
                    .all()
                    .get();
            ConditionFactory patiently = await().atMost(Duration.ofMinutes(1)).ignoreExceptions();
            Snapshot.Shape shape = patiently.until(
                    () -> cluster.ask(reader -> reader.snapshot("running")).shape(), Objects::nonNull);
            assertThat(coordinator.obstacle("running", shape)).get().asString().contains("needs Read on the group");

            admin.createAcls(List.of(
                            may(AclOperation.READ, ResourceType.GROUP, "running"),
                            mayDescribe(ResourceType.TOPIC, "__allot_steering")))
                    .all()
                    .get();
            patiently.until(
                    () -> coordinator.obstacle("running", shape).orElseThrow().contains("needs DescribeConfigs"));
            Coordinator.Visit visit =
                    coordinator.visit("running", new SteeringNote(1, 0, List.of(), Map.of(), Map.of()).asRack(), null);
            patiently.until(visit::hasEnded);
            assertThat(visit.refusal()).get().asString().contains("Not every broker has Allot's assignor");

            admin.createAcls(List.of(may(AclOperation.DESCRIBE_CONFIGS, ResourceType.CLUSTER, "kafka-cluster")))
                    .all()
                    .get();
            patiently.until(() -> coordinator
                    .obstacle("running", shape)
                    .orElse("")
                    .contains("Not every broker has Allot's assignor"));
            member.commitSync();
            assertThat(member.groupMetadata().generationId()).isEqualTo(generation);
            assertThat(cluster.ask(reader -> reader.snapshot("running")).shape())
                    .isEqualTo(shape);
        }
    }

    /** A class that no jar of ours has, as the login of a cloud's Kafka would be. */
    @Test
    void theBuiltJarTakesALoginClassFromAnotherJar() throws Exception {
        Path source = Files.writeString(
                FOLDER.resolve("OwnLogin.java"),
                "public class OwnLogin extends %sLoginCallbackHandler {}".formatted(OAUTH));
        Path jars = Files.createDirectory(FOLDER.resolve("jars"));
        ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(
                        System.out,
                        System.err,
                        "-proc:none",
                        "-cp",
                        System.getProperty("java.class.path"),
                        source.toString());
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(
                        System.out,
                        System.err,
                        "cf",
                        jars.resolve("login.jar").toString(),
                        "-C",
                        FOLDER.toString(),
                        "OwnLogin.class");
        int port = Server.freePort();
        List<String> command = new ArrayList<>(List.of(
                Server.java(),
                "-XX:TieredStopAtLevel=1",
                "-Dloader.path=" + jars,
                "-jar",
                Path.of("target/allot.jar").toAbsolutePath().toString(),
                "--server.port=" + port));
        login("right-secret", true)
                .forEach(line -> command.add(
                        "--allot.clusters.own." + line.replace(OAUTH + "LoginCallbackHandler", "OwnLogin")));

        try (Server allot = new Server(port, Server.newFolder(), command)) {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> allot.api()
                                    .get("/clusters/own/groups/billing/health")
                                    .status()
                            == 200);
            allot.api().get("/clusters/own/groups/billing").ok();
        }
    }

    @Test
    void theBuiltJarLogsInFromTheCommandLine() throws IOException, InterruptedException {
        Path properties = Files.write(FOLDER.resolve("client.properties"), login("right-secret", true));
        String output = run(List.of(
                Server.java(),
                "-XX:TieredStopAtLevel=1",
                "-jar",
                "target/allot.jar",
                "compare",
                "--json",
                "--bootstrap-server",
                "127.0.0.1:" + PORT,
                "--group",
                "billing",
                "--command-config",
                properties.toString()));

        assertThat(output).contains("no-members");
    }
}
