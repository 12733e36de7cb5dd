package dev.allot.cluster.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.allot.assign.history.MemoryLeases;
import dev.allot.assign.history.Shelf;
import dev.allot.cluster.steer.SteeringRules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

/** What two replicas share through Redis, on default settings. */
class SharedMemoryTest {
    private final ModelGroup group = new ModelGroup(1, 12, 3, 30, 200);
    private final ModelRedis redis = group.replicate(SteeringRules.NONE);

    private static List<String> raised(ClusterWatch replica) {
        return replica.verdict(ModelGroup.ID).findings().stream()
                .map(held -> held.finding().code() + " since " + held.since())
                .toList();
    }

    private void upgrade(Runnable check) {
        for (Runnable restart : List.<Runnable>of(
                () -> {
                    group.twin.close();
                    group.restartTwin();
                },
                () -> {
                    group.watch.close();
                    group.restartAllot();
                })) {
            restart.run();
            for (int reading = 0; reading < 3; reading++) {
                group.run(10);
                check.run();
            }
        }
        for (int reading = 0; reading < 120; reading++) {
            group.run(10);
            check.run();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"stuck", "overloaded", "slow member", "stopped", "no commits", "left topic", "missed runs"})
    void aRollingUpgradeResolvesNoAlert(String trouble) {
        List<Place> other = group.add(group.cluster.create("u", 3), 5);
        group.rebalance();
        group.run(600);
        switch (trouble) {
            case "stuck" -> group.stuck.set(0);
            case "overloaded" -> group.multiplyRates(2);
            case "slow member" -> group.workers.get(0).speed /= 3;
            case "stopped" -> group.resize(0);
            case "missed runs" -> {
                for (int run = 0; run < 3; run++) {
                    group.resize(0);
                    group.run(900);
                    group.speed = 5000;
                    group.resize(3);
                    group.run(60);
                }
                group.resize(0);
                group.run(1200);
            }
            case "no commits" -> group.commitSeconds = 100_000;
            default -> {
                other.forEach(place -> place.isSubscribed = false);
                group.rebalance();
            }
        }
        group.run(1200);
        List<String> before = raised(group.watch);
        String status = group.status();
        assertThat(status).isIn("critical", "warning");

        upgrade(() -> {
            assertThat(raised(group.watch))
                    .as("at %d", group.now)
                    .isEqualTo(before)
                    .isEqualTo(raised(group.twin));
            assertThat(group.status()).isEqualTo(status);
        });
    }

    @Test
    void aSinkThatCommitsRarelyIsKnownAfterAnUpgrade() {
        group.commitSeconds = 600;
        group.run(3600);
        assertThat(raised(group.watch)).isEmpty();

        upgrade(() -> assertThat(raised(group.watch)).as("at %d", group.now).isEmpty());
    }

    @Test
    void findingsHoldOnAReplicaThatStartsWhileTheClusterIsDown() {
        group.stuck.set(0);
        group.run(1200);
        List<String> before = raised(group.watch);
        group.cluster.isDown = true;

        upgrade(() -> assertThat(raised(group.watch)).isNotEmpty().isEqualTo(before));
    }

    @Test
    void findingsHoldOnAReplicaThatStartsWhileCoordinatorsMove() {
        group.stuck.set(0);
        group.run(1200);
        List<String> before = raised(group.watch);
        group.cluster.coordinatorsAreLoading = true;

        upgrade(() -> assertThat(raised(group.watch)).isNotEmpty().isEqualTo(before));
    }

    @Test
    void withoutAnyMemoryAGroupThatHasJustStoppedIsNotTakenForAbandoned() {
        group.run(600);
        group.resize(0);
        group.run(120);
        group.multiplyRates(0);
        group.run(180);
        group.watch(10, 300, SteeringRules.NONE, new MemoryLeases());
        group.run(60);
        assertThat(group.status()).isEqualTo("unclear");
        group.run(840);
        assertThat(group.status()).isEqualTo("critical");
    }

    @Test
    void theChartsKeepTheirLastHour() {
        group.run(1800);
        long first = group.verdict().trend().get(0).millis();
        upgrade(() -> assertThat(group.verdict().trend().get(0).millis()).isCloseTo(first, within(10_000L)));
    }

    @Test
    void aGroupsRecordsAreBoundedAndGoWithIt() {
        group.run(7200);
        assertThat(redis.shelves.values().stream()
                        .flatMap(shelf -> shelf.values().stream())
                        .mapToInt(value -> value.length)
                        .sum())
                .isBetween(1000, 16_000);

        group.multiplyRates(0);
        group.run(60);
        group.resize(0);
        group.vanish();
        group.run(60);
        assertThat(redis.shelves.values()).allMatch(Map::isEmpty);
    }

    /** A release must read what earlier ones stored. Add a file for each change of the format, and never edit one. */
    @ParameterizedTest
    @CsvSource({
        "learnt, dev.allot.cluster.watch.Learnt",
        "trends, dev.allot.cluster.watch.Trend$Memory",
        "steering, dev.allot.cluster.steer.SteeringMemory"
    })
    void storedRecordsAreReadWhole(String shelf, Class<?> type) throws IOException {
        byte[] stored = Files.readAllBytes(Path.of("src/test/resources/stored/%s-1.json".formatted(shelf)));
        redis.exchange(shelf, Map.of("g", stored), "earlier", Duration.ZERO);

        copy(new Shelf<>(redis, shelf, type));
        JsonMapper json = new JsonMapper();
        assertThat(json.readTree(redis.all(shelf).get("copy"))).isEqualTo(json.readTree(stored));
    }

    private static <T> void copy(Shelf<T> shelf) {
        shelf.put(Map.of("copy", shelf.all().get("g")));
    }
}
