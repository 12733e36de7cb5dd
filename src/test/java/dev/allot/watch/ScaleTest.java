package dev.allot.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.scale.Replicas;
import dev.allot.scale.ScalePolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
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
            int replicas = group.replicas();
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
        return group.verdict().scaler().replicas(ScalePolicy.DEFAULT).reason();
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
        assertThat(group.verdict().scaler().replicas(new ScalePolicy(4, 0.8, Duration.ofMinutes(10))))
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
    void aGroupThatHasCrashedKeepsItsCount() {
        follow(5);
        group.resize(0);
        group.run(1800);
        assertThat(group.replicas()).isEqualTo(6);
    }
}
