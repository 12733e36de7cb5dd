package dev.allot.cluster.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.assign.history.MemoryLeases;
import dev.allot.cluster.scale.Replicas;
import dev.allot.cluster.scale.ScalePolicy;
import dev.allot.cluster.steer.SteeringRules;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an autoscaler is told, on groups whose truth is known. Six members read 36 partitions, each up to 600 records a second. */
class ScaleTest {
    private final ModelGroup group = new ModelGroup(1, 36, 6, 50, 600);

    /** Follows the count as an autoscaler would, and returns each count that it was told, without repeats in a row. */
    private List<Integer> follow(int minutes) {
        List<Integer> counts = new ArrayList<>();
        for (int look = 0; look < 3 * minutes; look++) {
            group.run(20);
            int replicas = ModelGroup.ask(group.watch, ScalePolicy.DEFAULT).orElse(group.workers.size());
            if (counts.isEmpty() || counts.get(counts.size() - 1) != replicas) {
                counts.add(replicas);
            } else if (replicas != group.workers.size()) {
                group.resize(replicas);
            }
        }
        return counts;
    }

    /** A burst shows what a member can read. The count then settles where the steady traffic needs it. */
    private void learnCapacity() {
        group.multiplyRates(1.45);
        group.run(300);
        group.burst(60);
        assertThat(follow(25)).containsExactly(6);
        assertThat(reason()).contains("can read about");
    }

    private String reason() {
        return group.scale().reason();
    }

    @Test
    void withoutEvidenceItIsThePresentCountEvenDuringADeploy() {
        group.run(10);
        assertThat(group.replicas()).isEqualTo(6);
        group.run(1500);
        for (int pod = 0; pod < 6; pod++) {
            for (Runnable step : List.<Runnable>of(
                    () -> group.resize(7), group::stopOldest, group::stopOldest, () -> group.resize(6))) {
                step.run();
                group.run(30);
                assertThat(group.replicas()).isEqualTo(6);
            }
        }
        assertThat(group.watch.replicas(ModelGroup.ID, new ScalePolicy(4, 0.8, Duration.ofMinutes(10), null)))
                .extracting(Replicas::replicas, Replicas::members)
                .containsExactly(2, 8);
    }

    @Test
    void itRisesOnlyToCountsThatLowerThePeakAndFallsSlowly() {
        follow(5);
        group.multiplyRates(2.8);
        assertThat(follow(14)).containsExactly(6, 12);
        assertThat(group.verdict().row().status()).isEqualTo("healthy");
        group.multiplyRates(1 / 4.0);
        assertThat(follow(14)).containsExactly(12);
        assertThat(follow(60))
                .startsWith(12)
                .endsWith(3)
                .hasSizeBetween(3, 4)
                .isSortedAccordingTo(Comparator.reverseOrder())
                .isSubsetOf(12, 9, 6, 5, 3);
    }

    @Test
    void itDoesNotRiseForAStuckPartitionOrItsBacklog() {
        learnCapacity();
        group.stuck.set(0);
        assertThat(follow(40)).containsExactly(6);
        group.stuck.clear();
        assertThat(follow(30)).containsExactly(6);
    }

    @ParameterizedTest
    @ValueSource(doubles = {700, 3000})
    void itDoesNotRiseForOneHeavyPartition(double rate) {
        learnCapacity();
        double usual = group.rates[0];
        group.rates[0] = rate;
        assertThat(follow(10)).containsExactly(6);
        assertThat(reason()).contains("t-0 alone");
        group.rates[0] = usual;
        assertThat(follow(40)).containsExactly(6);
    }

    @Test
    void itDoesNotRiseForASlowMember() {
        learnCapacity();
        group.workers.get(0).speed /= 3;
        assertThat(follow(30)).containsExactly(6);
    }

    @Test
    void itStopsRisingWhenMoreMembersReadNoMore() {
        follow(5);
        group.sharedLimit = 1200;
        assertThat(follow(40)).containsExactly(6, 12);
        assertThat(reason()).contains("something that they share");
    }

    @Test
    void itComesBackAfterASlowdownHasPassed() {
        learnCapacity();
        group.speed /= 5;
        group.workers.forEach(worker -> worker.speed /= 5);
        assertThat(follow(12)).last().isNotEqualTo(6);
        group.speed *= 5;
        group.workers.forEach(worker -> worker.speed = group.speed);
        assertThat(follow(150)).last().isIn(6, 8);
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 1})
    void aMemberThatIsAlwaysMissingOrExtraMovesTheCountOnce(int off) {
        group.multiplyRates(1.1);
        follow(5);
        for (int minute = 0; minute < 60; minute++) {
            if (group.workers.size() != group.replicas() + off) {
                group.resize(group.replicas() + off);
            }
            group.run(60);
            assertThat(group.replicas()).isBetween(5, 7);
        }
    }

    @Test
    void aFallIsTakenBackWhenTheTrafficReturns() {
        learnCapacity();
        group.multiplyRates(0.2);
        while (group.replicas() == 6 && group.now < 7200) {
            group.run(10);
        }
        assertThat(group.replicas()).isLessThan(6);
        group.multiplyRates(5);
        group.run(100);
        assertThat(group.replicas()).isEqualTo(6);
    }

    @Test
    void itIsZeroOnlyWhenNothingHasWaitedForAWindow() {
        follow(5);
        group.multiplyRates(0);
        group.run(400);
        group.resize(0);
        group.run(200);
        assertThat(group.replicas()).isEqualTo(6);
        group.run(200);
        assertThat(group.replicas()).isZero();
        group.rates[0] = 100;
        group.run(10);
        group.rates[0] = 0;
        group.run(4000);
        assertThat(group.verdict().row().status()).isEqualTo("idle");
        assertThat(group.replicas()).isEqualTo(6);
    }

    @Test
    void aGroupThatHasCrashedKeepsItsCount() {
        follow(5);
        group.resize(0);
        group.run(1800);
        assertThat(group.replicas()).isEqualTo(6);
    }

    private OptionalInt ask() {
        return ModelGroup.ask(group.watch, ScalePolicy.DEFAULT);
    }

    /** Runs without following the count, which must never be lower than the members that run. */
    private void assertNeverBelowTheRunningCount(int minutes) {
        for (int look = 0; look < 6 * minutes; look++) {
            group.run(10);
            assertThat(ask().orElse(Integer.MAX_VALUE))
                    .as(() -> group.now + ": " + reason())
                    .isGreaterThanOrEqualTo(group.workers.size());
        }
    }

    @Test
    void aGroupThatWasGrownByHandKeepsItsSize() {
        group.multiplyRates(0.5);
        group.resize(2);
        follow(30);
        group.resize(6);
        assertNeverBelowTheRunningCount(14);
        assertThat(group.replicas()).isEqualTo(6);
    }

    @Test
    void whatRunsAfterAGapInTheReadingsStays() {
        group.resize(3);
        group.multiplyRates(0.7);
        follow(30);
        group.cluster.isDown = true;
        group.resize(10);
        group.run(3600);
        group.cluster.isDown = false;
        assertNeverBelowTheRunningCount(14);
    }

    @Test
    void aBrokerOutOfReachGivesNoNumber() {
        learnCapacity();
        IntStream.range(0, 18).forEach(at -> group.places.get(at).log.isReachable = false);
        assertNeverBelowTheRunningCount(30);
        assertThat(ask()).isEmpty();
        group.places.forEach(place -> place.log.isReachable = true);
        assertNeverBelowTheRunningCount(30);
    }

    @Test
    void justAfterARestartAGroupBetweenTwoDeploysIsNotToldZero() {
        follow(5);
        group.multiplyRates(0);
        group.run(30);
        group.resize(0);
        group.restartAllot();
        group.run(60);
        assertThatThrownBy(group::scale).hasMessageContaining("between two deploys");
    }

    @Test
    void withoutRedisARestartHoldsStillAndSaysWhy() {
        learnCapacity();
        group.restartAllot();
        group.run(10);
        assertThat(group.scale())
                .isEqualTo(
                        new Replicas(
                                6,
                                6,
                                "Allot has only just begun to measure this group, so it holds still. The present count stays."));
    }

    @Test
    void aGroupThatHasMovedToAssignGetsNoNumber() {
        follow(10);
        group.assigns = true;
        group.resize(4);
        group.run(60);
        assertThatThrownBy(group::scale).hasMessageContaining("assign()");
    }

    @Test
    void forHotKeysItRisesOnlyOnceTheyLastAndOnlyToACountThatIsSureToHelp() {
        learnCapacity();
        List<Integer> held = group.workers.get(0).held;
        Arrays.fill(group.rates, 20);
        List.of(held.get(0), held.get(1), group.workers.get(1).held.get(0)).forEach(hot -> group.rates[hot] = 330);
        assertThat(follow(5)).containsExactly(6);
        assertThat(reason()).contains("not sure to lower that");
        assertThat(follow(9)).containsExactly(6, 36);
        assertThat(group.peak()).isLessThan(1);
    }

    @Test
    void aGroupWithNothingToReadGoesToZeroAndOneRecordWakesItEvenAfterItsOffsetsHaveExpired() {
        group.resize(1);
        group.multiplyRates(0.1);
        follow(5);
        group.multiplyRates(0);
        assertThat(follow(14)).containsExactly(1);
        assertThat(follow(60)).containsExactly(1, 0);
        group.vanish();
        assertThat(follow(120)).containsExactly(0);

        group.places.get(7).log.append(1);
        group.run(10);
        assertThat(group.replicas()).isOne();
    }

    @Test
    void aGroupAtZeroIsRunOnceADaySoThatItsOffsetsAreKept() {
        group.watch(60, 600, SteeringRules.NONE, new MemoryLeases());
        group.resize(1);
        group.multiplyRates(0);
        group.run(60);
        assertThat(follow(26 * 60)).containsExactly(1, 0, 1, 0);
    }

    @Test
    void afterARestartWithRedisItFallsAsItWouldHave() {
        group.replicate(SteeringRules.NONE);
        learnCapacity();
        group.multiplyRates(0.2);
        follow(12);
        group.watch.close();
        group.twin.close();
        group.restartAllot();
        group.restartTwin();
        assertThat(follow(14)).containsExactly(6, 3);
    }

    @Test
    void membersWithOnePartitionEachAreNotHalvedWhileTheyCatchUp() {
        group.resize(36);
        follow(5);
        group.burst(40_000);
        group.multiplyRates(0.01);
        assertNeverBelowTheRunningCount(40);
    }

    @Test
    void aGroupWithATopicThatIsLeftOutGetsNoNumber() {
        group.add(group.cluster.create("tiered", 6), 300);
        group.rebalance();
        group.watch(10, 300, SteeringRules.NONE, new MemoryLeases(), "ignore-topics=tiered");
        group.run(60);
        assertThatThrownBy(group::scale).hasMessageContaining("ignore-topics");
        group.resize(0);
        group.run(600);
        assertThat(ask()).isEmpty();
    }

    @Test
    void aGroupOfUnknownSizeIsNotToldOneDuringItsDeploy() {
        follow(5);
        group.resize(0);
        group.restartAllot();
        group.run(120);
        assertThat(ask()).isEmpty();
        group.run(200);
        assertThat(group.replicas()).isOne();
    }

    @Test
    void aWorkerThatStillCommitsIsNotStopped() {
        group.multiplyRates(0);
        group.speed = 1 / 120.0;
        group.resize(0);
        group.resize(1);
        group.run(60);
        group.places.subList(0, 20).forEach(place -> place.log.append(1));
        assertThat(follow(35)).containsExactly(1);
    }

    @Test
    void aRestingGroupIsWokenForATopicWhoseOffsetsHaveExpired() {
        List<Place> quiet = group.add(group.cluster.create("u", 2), 0);
        group.resize(1);
        group.multiplyRates(0);
        assertThat(follow(30)).endsWith(0);
        quiet.forEach(place -> place.committed = -1);
        follow(5);
        quiet.get(0).log.append(1);
        group.run(10);
        assertThat(group.replicas()).isOne();
    }

    @Test
    void aSlowDeployOfLargePodsLeavesTheCountAsItWas() {
        ScalePolicy pods = new ScalePolicy(3, 0.8, Duration.ofMinutes(10), null);
        group.multiplyRates(1.4);
        follow(5);
        group.resize(9);
        group.run(180);
        group.resize(6);
        group.run(90);
        assertThat(ModelGroup.ask(group.watch, pods)).hasValue(2);
    }
}
