package dev.allot.history;

import static dev.allot.testing.Api.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.allot.testing.Api;
import dev.allot.testing.Server;
import dev.allot.testing.TestService;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class RedisServiceTest {
    static TestService replica(Server redis) {
        return TestService.start(
                "allot.history.store=redis",
                "spring.data.redis.host=127.0.0.1",
                "spring.data.redis.port=" + redis.port());
    }

    private static ObjectNode request(String member) {
        return json(
                "{'groupId': 'g', 'strategy': 'sticky', 'topics': [{'name': 't', 'partitions': 4}], 'members': [{'id': '%s'}, {'id': 'steady'}]}",
                member);
    }

    private static String command(Server redis, String command) throws IOException {
        try (Socket socket = redis.api().connect()) {
            socket.getOutputStream().write((command + "\r\nQUIT\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @Test
    void twoReplicasKeepOneChain() {
        try (Server redis = Server.redis();
                TestService one = replica(redis);
                TestService other = replica(redis)) {
            List<JsonNode> answers = Racers.race(
                    6,
                    15,
                    (racer, step) -> (racer % 2 == 0 ? one : other)
                            .api()
                            .assign(request("r" + racer + "-" + step))
                            .ok());

            Racers.assertOneChain(one.api(), "g", answers);
            assertThat(other.api().get("/groups/g").ok().get("generation").asInt())
                    .isEqualTo(90);
        }
    }

    @Test
    void refusesOnlyWhatNeedsHistoryWhileRedisIsDownAndRecovers() {
        try (Server redis = Server.redis("--appendonly", "yes", "--appendfsync", "always")) {
            redis.kill();
            try (TestService service = replica(redis)) {
                Api api = service.api();
                for (int generation = 1; generation <= 2; generation++) {
                    ObjectNode request = request("r" + generation);
                    Api.Reply refused = api.assign(request);
                    assertThat(refused.problem(503).get("type").asString()).endsWith("history-unavailable");
                    assertThat(refused.header("Retry-After")).isNotEmpty();
                    api.assign(request("r").put("dryRun", true)).problem(503);
                    api.get("/groups").problem(503);
                    api.assign(request("r").without("groupId")).ok();
                    api.get("/actuator/health/readiness").ok();
                    assertThat(api.metric("allot_history_size_bytes")).isNaN();

                    redis.start();
                    assertThat(await().until(() -> api.assign(request), reply -> reply.status() != 503)
                                    .ok()
                                    .get("generation")
                                    .asInt())
                            .isEqualTo(generation);
                    redis.kill();
                }
            }
        }
    }

    @Test
    void replaysAWriteThatLandedAfterItTimedOut() throws IOException {
        try (Server redis = Server.redis();
                Relay relay = new Relay(redis.port());
                TestService service = TestService.start(
                        "allot.history.store=redis",
                        "spring.data.redis.host=127.0.0.1",
                        "spring.data.redis.port=" + relay.port())) {
            service.api().assign(request("r1")).ok();
            relay.holdBack("WRITTEN");
            service.api().assign(request("r2")).problem(503);
            relay.release();

            JsonNode retried = service.api().assign(request("r2")).ok();
            assertThat(retried.get("generation").asInt()).isEqualTo(2);
            assertThat(retried.get("replayed").asBoolean()).isTrue();
        }
    }

    @Test
    void theDefaultStoreNeverConnects() throws IOException {
        try (Server redis = Server.redis();
                TestService service = TestService.start(
                        "spring.data.redis.host=127.0.0.1", "spring.data.redis.port=" + redis.port())) {
            service.api().assign(request("r")).ok();
            service.api().get("/actuator/health").ok();
            assertThat(service.api().metric("allot_history_groups")).isEqualTo(1);

            // One is the check that Redis had started, and the other is this one.
            assertThat(command(redis, "INFO stats")).contains("total_connections_received:2\r");
        }
    }

    /** The bytes were written by the first release. They must never change. */
    @Test
    void opensWhatFormat1Stored() throws IOException {
        JsonNode stored = Api.JSON.readTree(Path.of("src/test/resources/history-v1.json"));
        try (Server redis = Server.redis();
                TestService service = replica(redis)) {
            for (JsonNode line : stored.get("redisCommands")) {
                assertThat(command(redis, line.asString())).startsWith(":");
            }

            for (JsonNode generation : stored.get("generations")) {
                assertThat(service.api()
                                .get("/groups/g/generations/" + generation.get("generation"))
                                .ok())
                        .isEqualTo(generation);
            }
            JsonNode returned = service.api().assign(stored.get("nextRequest")).ok();
            assertThat(returned.get("generation").asInt()).isEqualTo(3);
            assertThat(returned.at("/assignment/returned"))
                    .isEqualTo(stored.at("/generations/0/response/assignment/leaver"));
        }
    }

    /** Passes bytes between one client and a server, and can hold back a reply. */
    private static final class Relay implements AutoCloseable {
        private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        private final CountDownLatch released = new CountDownLatch(1);
        private final ExecutorService threads = Executors.newCachedThreadPool();
        private volatile String heldText;

        @SuppressWarnings("FutureReturnValueIgnored") // They end when a socket closes.
        Relay(int serverPort) throws IOException {
            threads.submit(() -> {
                try (Socket client = listener.accept();
                        Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
                    threads.submit(() -> client.getInputStream().transferTo(server.getOutputStream()));
                    byte[] buffer = new byte[8192];
                    for (int count; (count = server.getInputStream().read(buffer)) > 0; ) {
                        if (heldText != null && new String(buffer, 0, count, UTF_8).contains(heldText)) {
                            released.await();
                        }
                        client.getOutputStream().write(buffer, 0, count);
                    }
                    return null;
                }
            });
        }

        int port() {
            return listener.getLocalPort();
        }

        void holdBack(String text) {
            heldText = text;
        }

        void release() {
            released.countDown();
        }

        @Override
        public void close() throws IOException {
            threads.shutdownNow();
            listener.close();
        }
    }
}
