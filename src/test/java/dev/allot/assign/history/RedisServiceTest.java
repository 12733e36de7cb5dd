package dev.allot.assign.history;

import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.allot.testing.Api;
import dev.allot.testing.Server;
import dev.allot.testing.TestService;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class RedisServiceTest {
    static TestService replica(Server redis) {
        return replica(redis.port());
    }

    private static TestService replica(int port) {
        return TestService.start(
                "allot.history.store=redis", "spring.data.redis.host=127.0.0.1", "spring.data.redis.port=" + port);
    }

    private static ObjectNode request(String member) {
        return json(
                "{'groupId': 'g', 'strategy': 'sticky', 'topics': [{'name': 't', 'partitions': 4}], 'members': [{'id': '%s'}, {'id': 'steady'}]}",
                member);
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
    void replicasShareWhoSteersAGroupAndWhetherThatIsPaused() {
        try (Server redis = Server.redis();
                TestService one = replica(redis);
                TestService other = replica(redis)) {
            Leases mine = one.bean(Leases.class);
            Leases theirs = other.bean(Leases.class);
            Duration hour = Duration.ofHours(1);
            assertThat(mine.claim("g", "one", hour)).isEqualTo(Leases.Grant.GRANTED);
            assertThat(theirs.claim("g", "other", hour)).isEqualTo(Leases.Grant.TAKEN);
            assertThat(theirs.claim("h", "other", hour)).isEqualTo(Leases.Grant.GRANTED);

            theirs.setPaused("g", true);
            assertThat(mine.claim("g", "one", hour)).isEqualTo(Leases.Grant.PAUSED);
            theirs.setPaused("g", false);
            assertThat(mine.claim("g", "one", Duration.ofMillis(1))).isEqualTo(Leases.Grant.GRANTED);
            await().until(() -> theirs.claim("g", "other", hour) == Leases.Grant.GRANTED);
            assertThat(mine.claim("g", "one", hour)).isEqualTo(Leases.Grant.TAKEN);
        }
    }

    @Test
    void aShelvedValueHasOneAuthorAtATime() {
        try (Server redis = Server.redis();
                TestService one = replica(redis);
                TestService other = replica(redis)) {
            Shelf<String> mine = new Shelf<>(one.bean(Shelves.class), "s", String.class);
            Shelf<String> theirs = new Shelf<>(other.bean(Shelves.class), "s", String.class);
            Duration hour = Duration.ofHours(1);
            Map<String, String> many =
                    IntStream.range(0, 500).boxed().collect(Collectors.toMap(key -> "ü " + key, key -> "mine"));
            assertThat(mine.exchange(many, hour)).isEmpty();
            assertThat(theirs.exchange(Map.of("ü 1", "theirs", "new", "theirs"), hour))
                    .isEqualTo(Map.of("ü 1", "mine"));

            mine.put(Map.of("ü 1", "last"));
            assertThat(theirs.exchange(Map.of("ü 1", "theirs"), hour)).isEmpty();
            assertThat(mine.all()).hasSize(501).containsEntry("ü 1", "theirs");
            assertThat(redis.tell("TTL {allot}:v1:shelf:s")).startsWith(":69");

            mine.remove(mine.all().keySet());
            assertThat(redis.tell("KEYS *shelf*")).startsWith("*0");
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
    void leavesASilentConnectionAndReplaysTheWriteThatLanded() throws IOException {
        try (Server redis = Server.redis();
                Relay relay = new Relay(redis.port());
                TestService service = replica(relay.port())) {
            Api api = service.api();
            served(api, request("r1"));
            relay.fallSilentAt("WRITTEN");
            assertThat(api.assign(request("r2")).problem(503).get("detail").asString())
                    .contains("did not answer");

            JsonNode retried = served(api, request("r2"));
            assertThat(retried.get("generation").asInt()).isEqualTo(2);
            assertThat(retried.get("replayed").asBoolean()).isTrue();
        }
    }

    @Test
    void servesReadsAndReplaysWhileRedisTakesNoWritesAndThenFindsTheNewPrimary() throws IOException {
        try (Server old = Server.redis();
                Server promoted = Server.redis();
                Relay relay = new Relay(old.port());
                TestService service = replica(relay.port())) {
            Api api = service.api();
            served(api, request("r1"));

            old.tell("CONFIG SET maxmemory 1");
            assertOnlyWritesFail(api, 507, "maxmemory");
            old.tell("CONFIG SET maxmemory 0\r\nCONFIG SET min-replicas-to-write 1");
            assertOnlyWritesFail(api, 503, "too few replicas");
            // A replica keeps its data until its primary, here one that never speaks, has sent its own.
            try (ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                old.tell("CONFIG SET min-replicas-to-write 0\r\nREPLICAOF 127.0.0.1 " + mute.getLocalPort());
                assertOnlyWritesFail(api, 503, "read-only");

                relay.leadTo(promoted.port());
                assertThat(served(api, request("r2")).get("generation").asInt()).isEqualTo(1);
            }
        }
    }

    private static void assertOnlyWritesFail(Api api, int status, String cause) {
        assertThat(api.assign(request("r2")).problem(status).get("detail").asString())
                .contains(cause);
        assertThat(api.assign(request("r1")).ok().get("replayed").asBoolean()).isTrue();
        api.assign(request("r2").put("dryRun", true)).ok();
        api.get("/groups/g").ok();
        assertThat(api.metric("allot_history_groups")).isEqualTo(1);
    }

    private static JsonNode served(Api api, ObjectNode request) {
        return await().atMost(Duration.ofMinutes(1))
                .until(() -> api.assign(request), reply -> reply.status() != 503)
                .ok();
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
            assertThat(redis.tell("INFO stats")).contains("total_connections_received:2\r");
        }
    }

    /** The bytes were written by the first release. They must never change. */
    @Test
    void opensWhatFormat1Stored() throws IOException {
        JsonNode stored = Api.JSON.readTree(Path.of("src/test/resources/history-v1.json"));
        try (Server redis = Server.redis();
                TestService service = replica(redis)) {
            for (JsonNode line : stored.get("redisCommands")) {
                assertThat(redis.tell(line.asString())).startsWith(":");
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
}
