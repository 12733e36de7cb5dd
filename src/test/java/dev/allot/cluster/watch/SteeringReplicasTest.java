package dev.allot.cluster.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import dev.allot.assign.history.MemoryLeases;
import dev.allot.cluster.steer.Steering;
import dev.allot.cluster.steer.SteeringRules;
import dev.allot.cluster.steer.SteeringStep;
import dev.allot.testing.Logged;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Steering on default settings, while things happen to Allot itself. One of three members gets 150% of what it can read. */
class SteeringReplicasTest {
    private static final SteeringRules LISTED = new SteeringRules("g.*", true, 8);

    private final ModelGroup group = new ModelGroup(1, 9, 3, 10, 200);

    SteeringReplicasTest() {
        group.workers.get(0).held.forEach(partition -> group.rates[partition] = 100);
    }

    private ModelRedis convert() {
        group.isClassic = true;
        ModelRedis redis = group.replicate(LISTED);
        group.run(900);
        assertThat(group.peak()).isLessThan(1);
        assertThat(group.coordinator.visitors()).isEqualTo(2);
        return redis;
    }

    private Steering ofTwin() {
        return group.twin.steering.shown().apply(ModelGroup.ID, false);
    }

    @Test
    void aConvertedGroupStaysSoThroughAnUpgradeAndKeepsItsSteps() {
        convert();
        List<SteeringStep> steps = ofTwin().steps();
        group.watch.close();
        group.twin.close();
        group.isWatched = false;
        group.twin = null;
        group.run(25);
        group.isWatched = true;
        group.restartAllot();
        group.restartTwin();
        group.run(600);

        assertThat(group.reversions).isZero();
        assertThat(group.coordinator.visitors()).isEqualTo(2);
        assertThat(group.steering().steps()).isNotEmpty().isEqualTo(steps).isEqualTo(ofTwin().steps());
    }

    @Test
    void withoutRedisItStaysInTheGroupAndMakesNoStep() {
        ModelRedis redis = convert();
        int steps = group.coordinator.steps().size();
        redis.isDown = true;
        group.workers.get(1).held.forEach(partition -> group.rates[partition] = 100);
        group.run(1200);
        assertThat(group.reversions).isZero();
        assertThat(group.coordinator.steps()).hasSize(steps);
        assertThat(group.steering().reason()).isEqualTo("It makes no new step. Redis cannot be reached.");

        redis.isDown = false;
        group.run(60);
        assertThat(group.coordinator.steps()).hasSize(steps + 1);
    }

    @Test
    void aSingleAllotWithoutRedisTakesOverFromItsPredecessor() {
        group.isClassic = true;
        group.watch(10, 300, LISTED, new MemoryLeases());
        group.run(900);
        int notes = group.coordinator.notes.size();
        group.watch.close();
        group.restartAllot();
        group.run(900);

        assertThat(group.reversions).isZero();
        assertThat(group.coordinator.visitors()).isOne();
        assertThat(group.coordinator.notes)
                .as("what the broker has learnt is not overwritten")
                .hasSize(notes);
    }

    @Test
    void aGroupWithAPartitionThatDoesNotCommitIsNotConverted() {
        group.isClassic = true;
        group.rates[group.workers.get(2).held.get(0)] = 0;
        group.watch(10, 300, LISTED, new MemoryLeases());
        group.run(900);

        assertThat(group.coordinator.notes).isEmpty();
        assertThat(group.steering().mode()).isEqualTo("unable");
        assertThat(group.steering().reason()).contains("could lose that offset");
    }

    @Test
    void aConvertedGroupIsLetGoLongBeforeAnOffsetCouldExpire() {
        group.coordinator.offsetsRetention = Duration.ofDays(1).toMillis();
        convert();
        group.rates[0] = 0;
        try (Logged logged = new Logged("dev.allot.cluster.steer.GroupSteering")) {
            group.run(28 * 60);
            assertThat(group.reversions).isZero();
            group.run(2 * 60);
            assertThat(group.reversions).isOne();
            assertThat(logged.lines()).anyMatch(line -> line.contains("is classic again"));
        }
    }

    @Test
    void aPauseShowsAtOnceOnEveryReplicaAndActsWhileTheClusterIsStale() {
        convert();
        group.cluster.isDown = true;
        group.run(60);
        assertThat(group.coordinator.visitors()).isEqualTo(2);
        group.watch.setPaused(ModelGroup.ID, true);

        assertThat(List.of(group.steering(), ofTwin()))
                .extracting(Steering::mode)
                .containsOnly("paused");
        group.run(10);
        assertThat(group.coordinator.visitors()).isZero();
    }

    @Test
    void aMisspeltGroupCannotBePaused() {
        group.replicate(LISTED);
        group.run(10);

        assertThatExceptionOfType(Refusal.class)
                .isThrownBy(() -> group.watch.setPaused("gg", true))
                .matches(refusal -> refusal.reason == Reason.NOT_FOUND);
    }

    @Test
    void aGroupWhoseIdEndsInASpaceIsNotSteered() {
        group.cluster.groups.put("g ", group.cluster.groups.remove(ModelGroup.ID));
        group.watch(10, 300, LISTED, new MemoryLeases());
        group.run(600);

        assertThat(group.coordinator.notes).isEmpty();
        assertThat(group.watch.steering.shown().apply("g ", false).reason()).contains("ends with a space");
    }

    @Test
    void stepsTakeTurns() {
        IntStream.range(0, 30).forEach(number -> group.cluster.groups.put("g" + number, group));
        group.coordinator.followsNotes = false;
        group.watch(10, 300, LISTED, new MemoryLeases());
        int most = 0;
        while (group.now < 400) {
            group.run(10);
            most = Math.max(most, group.coordinator.visitors());
        }

        assertThat(most).isEqualTo(10);
        assertThat(group.coordinator.steps()).hasSize(31);
    }

    @Test
    void readingsGoOnWhileSteeringIsBusy() {
        List<Runnable> waiting = new ArrayList<>();
        group.cluster.steering = waiting::add;
        group.watch(10, 300, LISTED, new MemoryLeases());
        group.run(400);
        assertThat(group.verdict().row().stale()).isFalse();
        assertThat(group.status()).isEqualTo("critical");

        assertThat(waiting).hasSize(1);
        waiting.get(0).run();
        assertThat(group.coordinator.steps()).map(ModelCoordinator::secondOf).containsExactly(400);
    }
}
