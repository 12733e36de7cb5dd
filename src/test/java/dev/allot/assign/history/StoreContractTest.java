package dev.allot.assign.history;

import static dev.allot.assign.history.HistoryStore.AppendResult.FULL;
import static dev.allot.assign.history.HistoryStore.AppendResult.STALE;
import static dev.allot.assign.history.HistoryStore.AppendResult.WRITTEN;
import static dev.allot.assign.history.HistoryStore.LATEST;
import static dev.allot.assign.history.HistoryStore.NO_TOKEN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.assign.history.HistoryStore.Entry;
import dev.allot.testing.Server;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.unit.DataSize;

/** One contract, run on each store. */
class StoreContractTest {
    @Nested
    final class InMemory extends Contract {
        @Override
        HistoryStore open(HistorySettings settings, Clock clock) {
            return new MemoryStore(settings, clock);
        }
    }

    @Nested
    final class InRedis extends InServer {
        InRedis() {
            super(Server.redis());
        }
    }

    @Nested
    final class InValkey extends InServer {
        InValkey() {
            super(Server.store("valkey-server"));
        }
    }

    abstract static class InServer extends Contract {
        private final Server redis;
        private final LettuceConnectionFactory connections;
        private RedisStore opened;

        InServer(Server redis) {
            this.redis = redis;
            connections = new LettuceConnectionFactory("127.0.0.1", redis.port());
        }

        @Override
        HistoryStore open(HistorySettings settings, Clock clock) {
            connections.start();
            opened = new RedisStore(connections, settings, clock);
            return opened;
        }

        @AfterEach
        void stop() {
            opened.close();
            connections.destroy();
            redis.close();
        }

        @Test
        void sweepsALongChainALittleAtATime() {
            open(1 << 20, Duration.ofDays(1));
            appendMany("g", LONG_CHAIN);
            clock.advance(Duration.ofDays(2));

            assertThat(store.usage().groups()).isZero();
            assertThat(store.usage().bytes()).isBetween(1L, 290L * (LONG_CHAIN - 300));
            store.delete("g");
            assertThat(redis.tell("KEYS *")).startsWith("*1\r").contains("totals");
        }

        @Test
        void hidesAnExpiredGroupThatItCannotDelete() {
            open(1 << 20, Duration.ofDays(1));
            append("idle", 300);
            clock.advance(Duration.ofDays(1));
            append("g", 300);
            clock.advance(Duration.ofDays(1));
            redis.tell("CONFIG SET min-replicas-to-write 1");

            assertThat(find("idle", LATEST)).isEmpty();
            assertThat(find("g", LATEST)).isPresent();
        }

        @Test
        void deletesWhileOutOfMemory() {
            open(1 << 20, null);
            appendMany("g", 3);
            redis.tell("CONFIG SET maxmemory 1");
            store.delete("g");

            assertThat(store.usage()).isEqualTo(new HistoryStore.Usage(0, 0));
        }
    }

    abstract static class Contract {
        private static final int BUDGET = 10_000;

        /** More than a few runs of the Redis script drop. */
        static final int LONG_CHAIN = 1000;

        final SetClock clock = new SetClock();
        HistoryStore store;

        abstract HistoryStore open(HistorySettings settings, Clock clock);

        void open(long budget, Duration idleExpiry) {
            store = open(
                    new HistorySettings(HistorySettings.Store.MEMORY, DataSize.ofBytes(budget), idleExpiry, 0), clock);
        }

        Optional<Entry> find(String id, long generation) {
            return store.find(id, generation, bytes -> {});
        }

        /** Appends a generation that costs so many bytes, 10 of them for departed members. */
        HistoryStore.AppendResult append(String id, int bytes) {
            Optional<Entry> last = find(id, LATEST);
            long generation = last.map(Entry::generation).orElse(0L) + 1;
            byte[] body = new byte[bytes - HistoryStore.OVERHEAD - id.getBytes(UTF_8).length - 11];
            return store.append(
                    id,
                    last.map(Entry::token).orElse(NO_TOKEN),
                    new Entry(
                            generation,
                            UUID.randomUUID().toString(),
                            new byte[] {(byte) generation},
                            body,
                            new byte[10]));
        }

        /** To a new group, at 290 bytes each. */
        void appendMany(String id, int count) {
            for (int generation = 1; generation <= count; generation++) {
                byte[] body = new byte[290 - HistoryStore.OVERHEAD - id.length() - 1];
                store.append(
                        id,
                        generation == 1 ? NO_TOKEN : "t" + (generation - 1),
                        new Entry(generation, "t" + generation, new byte[] {-1}, body, new byte[0]));
            }
        }

        private List<Integer> generations(String id, long below, int limit) {
            return store.generations(id, below, limit).orElseThrow().items().stream()
                    .map(item -> (int) item.summary()[0])
                    .toList();
        }

        @Test
        void givesBackEveryByteAndSaysHowManyFirst() {
            open(1 << 20, null);
            byte[] body = new byte[100_000];
            new Random(1).nextBytes(body);
            Entry entry = new Entry(1, "token", new byte[] {0, -1}, body, new byte[] {7});
            List<Long> announced = new ArrayList<>();

            assertThat(store.append("1:a", NO_TOKEN, entry)).isEqualTo(WRITTEN);
            assertThat(store.find("1:a", LATEST, announced::add).orElseThrow())
                    .usingRecursiveComparison()
                    .isEqualTo(entry);
            assertThat(announced).containsOnly(store.usage().bytes());
            assertThat(find("a", LATEST)).isEmpty();
            assertThat(find("1:a", Long.MAX_VALUE)).isEmpty();
        }

        @Test
        void refusesAWriteThatStartedFromAnotherGeneration() {
            open(BUDGET, null);
            append("g", 1000);
            String token = find("g", LATEST).orElseThrow().token();
            Entry late = new Entry(2, "late", new byte[1], new byte[1], new byte[1]);

            assertThat(store.append("g", NO_TOKEN, late)).isEqualTo(STALE);
            store.delete("g");
            assertThat(store.append("g", token, late)).isEqualTo(STALE);
            append("g", 1000);
            assertThat(store.append("g", token, late))
                    .as("generation 1 again, but another one")
                    .isEqualTo(STALE);
        }

        @Test
        void dropsTheOldestSupersededGenerationsFirst() {
            open(BUDGET, null);
            append("quiet", 2000);
            Stream.of("a", "b", "a", "b", "a", "b")
                    .forEach(id -> assertThat(append(id, 2000)).isEqualTo(WRITTEN));

            assertThat(generations("quiet", Long.MAX_VALUE, 9)).containsExactly(1);
            assertThat(generations("a", Long.MAX_VALUE, 9)).containsExactly(3, 2);
            assertThat(generations("b", Long.MAX_VALUE, 9)).containsExactly(3, 2);
            assertThat(find("a", 1)).isEmpty();
            assertThat(find("a", 2).orElseThrow().departed()).isEmpty();
            assertThat(store.usage()).isEqualTo(new HistoryStore.Usage(3, 3 * 2000 + 2 * 1990));
        }

        @Test
        void refusesNewGroupsFirstAndNeverDropsALatestGeneration() {
            open(BUDGET, null);
            IntStream.range(0, 9)
                    .forEach(group -> assertThat(append("g" + group, 1000)).isEqualTo(WRITTEN));

            assertThat(append("new", 300)).isEqualTo(FULL);
            assertThat(append("g0", 2000)).isEqualTo(WRITTEN);
            assertThat(append("g1", 1001)).isEqualTo(FULL);
            assertThat(append("g1", 1000)).isEqualTo(WRITTEN);
            assertThat(store.usage()).isEqualTo(new HistoryStore.Usage(9, BUDGET));

            IntStream.range(0, 9).forEach(group -> store.delete("g" + group));
            assertThat(store.usage()).isEqualTo(new HistoryStore.Usage(0, 0));
            assertThat(append("new", 9000)).isEqualTo(WRITTEN);
        }

        @Test
        void keepsIdleGroupsForEverByDefault() {
            open(BUDGET, null);
            append("g", 1000);
            clock.advance(Duration.ofDays(3650));

            assertThat(find("g", LATEST)).isPresent();
        }

        @Test
        void expiresIdleGroupsWhereATimeIsSet() {
            open(BUDGET, Duration.ofDays(2));
            Stream.of("idle", "idle", "retried", "written").forEach(id -> append(id, 1000));
            clock.advance(Duration.ofDays(2));
            store.touch("retried");
            store.touch("unknown");
            append("written", 1000);
            clock.advance(Duration.ofDays(1));

            assertThat(store.groups("", 9).items())
                    .extracting(HistoryStore.Listed::groupId)
                    .containsExactly("retried", "written");
            assertThat(store.usage().bytes()).isEqualTo(2990);
        }

        @Test
        void aGroupThatComesBackSeesNothingOfItsLongPast() {
            open(1 << 20, Duration.ofDays(1));
            appendMany("g", LONG_CHAIN);
            clock.advance(Duration.ofDays(2));
            Entry first = new Entry(1, "new", new byte[] {1}, new byte[42], new byte[0]);

            assertThat(store.append("g", NO_TOKEN, first)).isEqualTo(WRITTEN);
            assertThat(find("g", 2)).isEmpty();
            append("g", 300);
            store.delete("another");
            assertThat(generations("g", Long.MAX_VALUE, 9)).containsExactly(2, 1);
            assertThat(store.usage()).isEqualTo(new HistoryStore.Usage(1, 600));
        }

        @Test
        void makesRoomForALargeGenerationAmongManySmallOnes() {
            open(290 * LONG_CHAIN, null);
            appendMany("g", LONG_CHAIN);

            assertThat(append("large", 290 * (LONG_CHAIN - 200))).isEqualTo(WRITTEN);
            assertThat(store.usage().bytes()).isEqualTo(290 * LONG_CHAIN);
            assertThat(generations("g", Long.MAX_VALUE, LONG_CHAIN)).hasSize(200);
        }

        @Test
        void pagesInOrder() {
            open(BUDGET, null);
            Stream.of("🧩", "ﬁ", "b", "a", "a", "a").forEach(id -> append(id, 500));

            assertThat(store.groups("a", 3).items())
                    .extracting(HistoryStore.Listed::groupId)
                    .containsExactly("b", "ﬁ", "🧩");
            assertThat(store.groups("a", 3).more()).isFalse();
            assertThat(store.groups("a", 2).more()).isTrue();
            assertThat(generations("a", 3, 1)).containsExactly(2);
            assertThat(generations("a", 1, 1)).isEmpty();
            assertThat(store.generations("c", 1, 1)).isEmpty();
        }

        @Test
        void endsAPageOfLargeSummariesEarly() {
            open(9 << 20, null);
            Stream.of("a", "b")
                    .forEach(id -> store.append(
                            id,
                            NO_TOKEN,
                            new Entry(1, id, new byte[HistoryStore.PAGE_BYTES], new byte[0], new byte[0])));

            assertThat(store.groups("", 9).items()).hasSize(1);
            assertThat(store.groups("", 9).more()).isTrue();
        }

        @Test
        void letsOneOfRacingWritersWinEachGeneration() {
            open(1 << 20, null);
            long written = Racers.race(4, 50, (racer, step) -> append("g", 300)).stream()
                    .filter(WRITTEN::equals)
                    .count();

            assertThat(find("g", LATEST).orElseThrow().generation()).isEqualTo(written);
        }
    }

    static final class SetClock extends Clock {
        private Instant now = Instant.parse("2030-01-01T00:00:00Z");

        void advance(Duration time) {
            now = now.plus(time);
        }

        @Override
        public Instant instant() {
            return now;
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            return this;
        }
    }
}
