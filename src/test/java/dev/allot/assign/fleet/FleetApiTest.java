package dev.allot.assign.fleet;

import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.allot.testing.Api;
import dev.allot.testing.Docs;
import dev.allot.testing.Server;
import dev.allot.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The contract, in memory and on two replicas with Redis. */
class FleetApiTest {
    private static final String[] SETTINGS = {
        "allot.fleets.lease=2s", "allot.fleets.max-size=3000", "allot.limits.topics=2000"
    };
    private static final List<AutoCloseable> OPEN = new ArrayList<>();
    private static Server redis;
    private static List<Api> memory;
    private static List<Api> replicas;

    private long sequence;

    @BeforeAll
    static void start() {
        redis = Server.redis();
        Api alone = service(SETTINGS);
        memory = List.of(alone, alone);
        replicas = List.of(replica(redis), replica(redis));
        OPEN.add(redis);
    }

    private static Api replica(Server store) {
        return service(Stream.concat(
                        Stream.of(SETTINGS),
                        Stream.of(
                                "allot.history.store=redis",
                                "spring.data.redis.host=127.0.0.1",
                                "spring.data.redis.port=" + store.port()))
                .toArray(String[]::new));
    }

    private static Api service(String... settings) {
        TestService service = TestService.start(settings);
        OPEN.add(service);
        return service.api();
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable each : OPEN) {
            each.close();
        }
    }

    static Stream<Arguments> stores() {
        return Stream.of(memory, replicas).map(both -> Arguments.of(both.get(0), both.get(1)));
    }

    private JsonNode beat(Api api, String path, String more) {
        return api.put(path, json("{'sequence': %d, %s}", ++sequence, more)).ok();
    }

    private JsonNode awaitItems(Api api, String path, int count) {
        return await().atMost(Duration.ofMinutes(1))
                .until(
                        () -> beat(api, path, "'address': 'a:1'"),
                        answer -> answer.get("run").size() == count);
    }

    @ParameterizedTest
    @MethodSource("stores")
    void aFleetFromItsFirstCallToItsLast(Api one, Api other) {
        JsonNode first = beat(one, "/fleets/life/workers/w", "'holds': {}");
        assertThat(first.get("workKnown").asBoolean()).isFalse();
        assertThat(first.get("waiting").asString()).contains("has no items");
        assertThat(first.get("leaseMs").asInt()).isEqualTo(2000);
        assertThat(other.put("/fleets/life", json("{'work': ['t/1', 't2', 't2']}"))
                        .status())
                .isEqualTo(204);
        awaitItems(one, "/fleets/life/workers/w", 2);
        JsonNode run = beat(other, "/fleets/life/workers/w", "'address': 'a:1', 'holds': {'t/1': 0.5, 't2': null}")
                .get("run");

        assertThat(one.get("/fleets/life/items/t%2F1").ok())
                .isEqualTo(json(
                        "{'item': 't/1', 'worker': 'w', 'address': 'a:1', 'token': %d}",
                        run.get("t/1").asLong()));
        assertThat(one.get("/fleets/life").ok().at("/workers/0/holds")).isEqualTo(json("{'t/1': 0.5, 't2': null}"));
        assertThat(one.put("/fleets/life/workers/w", json("{'sequence': %d}", sequence))
                        .problem(409)
                        .get("type")
                        .asString())
                .endsWith(":conflict");
        assertThat(other.metric("allot_fleet_peak_load{fleet=\"life\"}")).isEqualTo(0.5);
        beat(one, "/fleets/life/workers/w", "'holds': {'t/1': 0.5, 't2': null}");
        other.delete("/fleets/life").problem(409);
        assertThat(one.get("/fleets/life/items/t3").problem(404).get("missing").asString())
                .isEqualTo("item");
        await().untilAsserted(() -> assertThat(one.get("/groups/fleet:life")
                        .ok()
                        .at("/response/strategy")
                        .asString())
                .isEqualTo("weighted"));

        assertThat(other.delete("/fleets/life/workers/w").status()).isEqualTo(204);
        assertThat(one.get("/fleets/life").ok().get("unowned")).hasSize(2);
        assertThat(one.metric("allot_fleet_unowned_items{fleet=\"life\"}")).isEqualTo(2);
        await().until(() -> one.delete("/fleets/life").status() == 204);
        assertThat(other.get("/fleets/life").problem(404).get("missing").asString())
                .isEqualTo("fleet");
        assertThat(other.get("/fleets").ok().findValuesAsString("fleet")).doesNotContain("life");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /workers/w | /sequence   | {}
            /workers/w | /hold       | {'sequence': 1, 'hold': {}}
            /workers/w | /holds      | {'sequence': 1, 'holds': ['a']}
            /workers/w | /holds/a    | {'sequence': 1, 'holds': {'a': -1}}
            /workers/w | /had/a      | {'sequence': 1, 'had': {'a': 'much'}}
            /workers/w | /pattern    | {'sequence': 1, 'pattern': '('}
            /workers/w | /capacity   | {'sequence': 1, 'capacity': 0}
            ``         | /work       | {}
            ``         | /work/1     | {'work': ['a', 7]}
            ``         | /work/0     | {'work': ['']}
            ``         | /options/maxMoves | {'work': [], 'options': {'maxMoves': -1}}
            """)
    void badInputIsPointedAtAndChangesNothing(String path, String pointer, String body) {
        assertThat(memory.get(0).put("/fleets/bad" + path, json(body)).pointers())
                .containsExactly(pointer);
        memory.get(0).get("/fleets/bad").problem(404);
    }

    private static String work(int items) {
        return Api.JSON.writeValueAsString(Map.of(
                "work",
                IntStream.range(0, items).mapToObj(item -> "item-" + item).toList()));
    }

    @ParameterizedTest
    @MethodSource("stores")
    void limitsAreNamed(Api one, Api other) {
        assertThat(one.put("/fleets/large", work(2001))
                        .problem(413)
                        .get("detail")
                        .asString())
                .contains("2,000 items");
        assertThat(one.put("/fleets/large", work(2000)).status()).isEqualTo(204);
        other.get("/fleets").ok();
        assertThat(other.put("/fleets/larger", work(1500))
                        .problem(413)
                        .get("detail")
                        .asString())
                .contains("allot.fleets.max-size");
        one.put("/fleets/" + "n".repeat(250), work(1)).problem(400);
        assertThat(one.delete("/fleets/large").status()).isEqualTo(204);
    }

    @Test
    void theLogInRedisStaysShortAndANewReplicaBeginsFromItsSnapshot() {
        replicas.get(0).put("/fleets/long", work(3));
        awaitItems(replicas.get(0), "/fleets/long/workers/w", 3);
        await().atMost(Duration.ofMinutes(2)).until(() -> {
            IntStream.range(0, 100)
                    .forEach(at -> beat(
                            replicas.get(at % 2),
                            "/fleets/long/workers/w",
                            "'holds': {'item-0': 1, 'item-1': 2, 'item-2': null}"));
            return redis.tell("HGET {allot}:v1:fleets:head:long before").matches("(?s)\\$\\d+\r\n[1-9].*");
        });

        JsonNode fresh = replica(redis).get("/fleets/long").ok().get("summary");
        assertThat(fresh.get("items").asInt()).isEqualTo(3);
        assertThat(fresh.get("workKnown").asBoolean()).isTrue();
        assertThat(Long.parseLong(redis.tell("LLEN {allot}:v1:fleets:log:long")
                        .lines()
                        .findFirst()
                        .orElseThrow()
                        .substring(1)))
                .isLessThan(sequence);
    }

    @Test
    void whenValkeyLosesEverythingWhatIsHeldIsRenewedAndNothingIsGranted() {
        try (Server valkey = Server.store("valkey-server")) {
            Api api = replica(valkey);
            await().until(() -> api.put("/fleets/lost", work(2)).status() == 204);
            long token = awaitItems(api, "/fleets/lost/workers/w", 2)
                    .at("/run/item-0")
                    .asLong();
            valkey.tell("FLUSHALL");

            JsonNode answer = beat(api, "/fleets/lost/workers/w", "'holds': {'item-0': 1}, 'had': {'item-1': 2}");
            assertThat(answer.get("run").propertyNames()).containsExactly("item-0");
            assertThat(answer.at("/run/item-0").asLong()).isGreaterThan(token);
            assertThat(answer.get("workKnown").asBoolean()).isFalse();
            assertThat(answer.get("waiting").asString()).contains("grants nothing");
        }
    }

    @Test
    void anOldListThatIsRestoredRemovesNothingAndAnItemThatNeverStartsIsUnowned() {
        Api api = memory.get(0);
        beat(api, "/fleets/grown/workers/w", "'had': {'new': 1}");
        api.put("/fleets/grown", json("{'work': ['old'], 'restore': true}"));
        awaitItems(api, "/fleets/grown/workers/w", 2);

        for (int beats = 0; beats < 3; beats++) {
            beat(api, "/fleets/grown/workers/w", "'holds': {'old': 1}");
        }
        assertThat(api.get("/fleets/grown").ok().get("unowned").toString()).isEqualTo("[\"new\"]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"raise OSError()", "time.sleep(999)"})
    void aWorkerThatCannotStopAnItemEnds(String stop) throws Exception {
        String program =
                "import sys, time\nfrom allot_fleet import Worker\ndef stop(item): %s\nworker = Worker(sys.argv[1], sys.argv[2], lambda item: worker.drain(), stop, work=['x'], drain_seconds=1)\nworker.run()";
        try (Processes workers = new Processes()) {
            Process worker = workers.start(
                    Server.program("python3"),
                    "-c",
                    program.formatted(stop),
                    memory.get(0).base(),
                    stop);
            assertThat(worker.waitFor(1, TimeUnit.MINUTES)).isTrue();
            assertThat(worker.exitValue()).as(workers.output(worker)).isEqualTo(70);
        }
    }

    @Test
    void aForgottenFleetExpires() {
        try (TestService service = TestService.start("allot.fleets.idle-expiry=1s")) {
            assertThat(service.api().put("/fleets/old", work(1)).status()).isEqualTo(204);
            await().until(() -> service.api().get("/fleets/old").status() == 404);
        }
    }

    @Test
    void theGuidesWorkerRunsAsWritten() throws Exception {
        assertThat(Files.readString(Path.of("docs/indexer.py")))
                .isEqualTo(Docs.blocks("docs/workers.md", "python").get(0));
        try (Processes workers = new Processes()) {
            String[] command = {
                Server.program("python3"), "docs/indexer.py", memory.get(0).base()
            };
            Process first = workers.start(command);
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> workers.lines("start").size() >= 6);
            Process second = workers.start(command);
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> workers.output(second).contains("start "));
            workers.drain(first);
            assertThat(first.exitValue()).isZero();
            await().until(() -> memory.get(0)
                            .get("/fleets/indexer")
                            .ok()
                            .at("/workers/0/holds")
                            .size()
                    == 6);
        }
    }

    /** These were written by 0.4.0, and must go on giving this fleet. */
    @Test
    void opensWhatWasStored() throws IOException {
        JsonNode stored = Api.JSON.readTree(Path.of("src/test/resources/stored/fleet-1.json"));
        Fleet fleet = new Fleet(RedisFleets.JSON.treeToValue(stored.get("snapshot"), Fleet.State.class));
        for (JsonNode event : stored.get("events")) {
            fleet.apply(
                    RedisFleets.JSON.treeToValue(event, Event.class), new Stamp(fleet.position + 1, 2000, 0, 15_000));
        }
        assertThat(fleet.orders("b", new Stamp(fleet.position, 2000, 0, 15_000)))
                .contains(new Orders(Map.of("x", 2000L), 15_000, 3000, true, null));
        assertThat(fleet.items.get("x").load().mean()).isEqualTo(0.5);
    }
}
