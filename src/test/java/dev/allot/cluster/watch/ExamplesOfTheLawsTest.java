package dev.allot.cluster.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.allot.cluster.watch.ModelGroup.Commits;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Single groups that the watch once got wrong, on default settings. Three members read six partitions. */
class ExamplesOfTheLawsTest {
    private static final int WINDOW = 300;

    private ModelGroup group = new ModelGroup(1, 6, 3, 50, 250);

    /** Every status that the group has over so many seconds. */
    private Set<String> statusesOver(int seconds) {
        Set<String> statuses = new HashSet<>();
        for (int end = group.now + seconds; group.now < end; ) {
            group.run(10);
            statuses.add(group.status());
        }
        return statuses;
    }

    private int secondsUntil(String status) {
        int began = group.now;
        do {
            group.run(10);
        } while (!group.status().equals(status) && group.now < began + 10 * WINDOW);
        return group.now - began;
    }

    private Figures figures() {
        return group.verdict().row().figures();
    }

    private List<String> findings() {
        return group.verdict().findings().stream()
                .map(held -> held.finding().severity() + " " + held.finding().code())
                .toList();
    }

    @Test
    void jobsThatAHungConsumerLeftAreNoMarkers() {
        group = new ModelGroup(1, 4, 1, 0, 0.1);
        group.workers.get(0).speed = 0;
        group.run(WINDOW);
        group.places.forEach(place -> place.log.append(8));
        group.places.forEach(place -> place.moveTo(1));
        group.run(60);

        assertThat(figures().lag()).isEqualTo(28);
        assertThat(statusesOver(2 * WINDOW)).containsOnly("unclear");
        assertThat(secondsUntil("critical")).isLessThanOrEqualTo(WINDOW - 60);
    }

    @Test
    void recordsForPartitionsThatAStoppedGroupNeverCommittedCount() {
        group.multiplyRates(0);
        group.commits = Commits.BY_RECORD;
        group.places.subList(1, 6).forEach(place -> place.committed = -1);
        group.run(WINDOW);
        group.resize(0);
        assertThat(statusesOver(WINDOW)).containsOnly("idle");

        group.places.subList(3, 6).forEach(place -> place.log.append(1000));
        assertThat(secondsUntil("critical")).isLessThanOrEqualTo(WINDOW);
        assertThat(figures().lag()).isEqualTo(3000);
        group.restartAllot();
        group.run(10);
        assertThat(figures().lag()).isEqualTo(3000);
    }

    @ParameterizedTest(name = "transactions of {0} s")
    @CsvSource({"1, 6", "25, 0"})
    void aMarkerCountsUntilATransactionHasBeenSeenAndNeverAlerts(int seconds, long lag) {
        group.commits = Commits.BY_RECORD;
        group.places.forEach(place -> place.log.transactionSeconds = seconds);
        group.run(WINDOW);
        group.multiplyRates(0);
        group.run(60);

        assertThat(statusesOver(4 * WINDOW)).containsOnly("healthy");
        assertThat(figures()).extracting(Figures::lag, Figures::lagSeconds).containsExactly(lag, 0.0);
    }

    @Test
    void aBatchJobThatHasFinishedIsIdle() {
        group.run(WINDOW);
        group.multiplyRates(0);
        group.run(10);
        group.resize(0);

        assertThat(statusesOver(4 * WINDOW)).containsOnly("idle");
    }

    @Test
    void aTopicThatTheGroupLeftIsNamedAndCountsInNoFigureThroughRebalances() {
        group.add(group.cluster.create("old", 2), 1000).forEach(place -> place.isSubscribed = false);
        group.run(WINDOW);
        for (int members : List.of(4, 3, 0, 3)) {
            group.resize(members);
            assertThat(statusesOver(30)).isSubsetOf("healthy", "unclear");
            assertThat(figures().arrivalRate()).isCloseTo(300, within(40.0));
        }
        group.run(WINDOW);

        assertThat(group.status()).isEqualTo("healthy");
        assertThat(findings()).containsExactly("info left-topic");
        assertThat(group.verdict().recommendation().action()).isEqualTo("keep");
        assertThat(figures().lag()).isLessThan(3000);
    }

    @Test
    void aTopicThatItWasSeenToReadIsAWarningWhileRecordsWaitThere() {
        List<Place> dropped = group.add(group.cluster.create("dropped", 2), 5);
        group.rebalance();
        group.run(WINDOW);
        dropped.forEach(place -> place.isSubscribed = false);
        group.rebalance();
        group.run(WINDOW);
        assertThat(findings()).containsExactly("warning left-topic");

        dropped.forEach(place -> place.committed = -1);
        group.run(WINDOW);
        assertThat(findings()).isEmpty();
    }

    @Test
    void membersThatHoldNothingHaveNotLeftTheirTopic() {
        group.run(WINDOW);
        group.workers.forEach(worker -> worker.held.clear());

        assertThat(secondsUntil("critical")).isLessThanOrEqualTo(WINDOW);
        assertThat(findings()).contains("critical unread-partitions");
    }

    @ParameterizedTest
    @CsvSource({"3, healthy", "0, idle"})
    void nothingWaitsInAnEmptiedLog(int members, String status) {
        group.multiplyRates(0);
        group.commits = Commits.BY_RECORD;
        group.resize(members);
        group.places.forEach(place -> {
            place.log.append(400_000);
            place.log.start = place.log.end;
        });
        group.run(WINDOW);

        assertThat(statusesOver(4 * WINDOW)).containsOnly(status);
        assertThat(figures().lag()).isZero();
    }

    @ParameterizedTest(name = "{0}, without members: {1}")
    @CsvSource({"BY_FILE, false", "ON_A_TIMER, false", "ON_A_TIMER, true"})
    void aReaderThatCommitsEveryFiveMinutesIsHealthyUntilItStops(Commits commits, boolean assigns) {
        group.commits = commits;
        group.assigns = assigns;
        group.commitSeconds = 300;

        assertThat(statusesOver(3 * WINDOW)).isSubsetOf("idle", "unclear", "healthy");
        assertThat(statusesOver(12 * WINDOW)).containsOnly("healthy");
        assertThat(figures().readRate()).isCloseTo(300, within(75.0));
        group.sharedLimit = 0;
        group.run(group.commitSeconds);
        assertThat(secondsUntil("critical")).isLessThanOrEqualTo(WINDOW + 2 * group.commitSeconds);
    }

    @Test
    void aGroupThatHadStoppedBeforeTheWatchIsUnclearAndThenCritical() {
        group.resize(0);
        group.run(20);

        assertThat(statusesOver(2 * WINDOW)).containsOnly("unclear");
        assertThat(secondsUntil("critical")).isLessThanOrEqualTo(WINDOW - 20);
        assertThat(findings()).contains("critical no-members");
    }

    @Test
    void aLogEndThatCannotBeReadGivesNoFigures() {
        group.run(WINDOW);
        group.places.get(1).log.isReachable = false;

        assertThat(statusesOver(2 * WINDOW)).containsOnly("unclear");
        assertThat(figures()).extracting(Figures::lag, Figures::arrivalRate).containsOnlyNulls();
        group.places.get(1).log.hasLeader = false;
        assertThat(secondsUntil("critical")).isLessThanOrEqualTo(WINDOW);
        assertThat(findings()).contains("critical offline-partition");
    }

    @Test
    void slowReadingsStillShowTheTraffic() {
        group.run(WINDOW);
        group.interval = 70;
        group.run(70 * 10 - WINDOW);

        assertThat(figures().arrivalRate()).isCloseTo(300, within(40.0));
        assertThat(group.scale().reason()).matches("[23]\\d\\d records a second arrive.*");
    }

    @Test
    void theSeriesMarksAnOutageEvenOnceItIsThinnedOut() {
        group.run(WINDOW);
        group.cluster.isDown = true;
        group.run(60);
        group.cluster.isDown = false;
        group.run(3000);

        assertThat(GroupHealth.of(group.verdict(), group.steering()).series())
                .filteredOn(point -> point.afterGap() != null)
                .singleElement()
                .satisfies(point -> assertThat(point.at().toEpochMilli() - ModelCluster.EPOCH)
                        .isBetween(370_000L, 450_000L));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aReaderWithoutMembersThatCommitsEachMinuteFallsBehindInTime(int processes) {
        group.assigns = true;
        group.commitSeconds = 60;
        group.resize(processes);
        group.multiplyRates(0.5 / group.peak());
        group.run(3 * WINDOW);
        group.multiplyRates(4);

        assertThat(secondsUntil("critical")).isLessThanOrEqualTo(WINDOW + 2 * 60);
        assertThat(findings()).contains("critical falling-behind");
    }

    @ParameterizedTest
    @EnumSource(names = {"BY_RECORD", "AFTER_EACH_POLL"})
    void tenSecondJobsAtFiveTimesCapacityAreNotHealthyForLong(Commits commits) {
        group = new ModelGroup(1, 6, 3, 0.025, 0.1);
        group.commits = commits;
        group.run(3 * WINDOW);
        group.multiplyRates(10);
        group.run(90);

        assertThat(statusesOver(WINDOW - 90)).containsOnly("unclear", "critical");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void aMemberThatGetsALittleMoreThanItCanReadIsCriticalInTime(int seed) {
        group = new ModelGroup(seed, 6, 3, 50, 250);
        group.run(WINDOW);
        ModelGroup.Worker victim = group.workers.get(0);
        double factor = 1.15 * victim.speed / group.load(victim);
        victim.held.forEach(at -> group.rates[at] *= factor);

        assertThat(secondsUntil("critical")).isLessThanOrEqualTo(WINDOW + 2 * group.commitSeconds);
        assertThat(findings()).contains("critical uneven-load");
    }

    @Test
    void aGroupThatVanishesWithALagIsAWarningForAnHour() {
        group.run(WINDOW);
        group.resize(0);
        group.run(WINDOW);
        group.vanish();

        assertThat(statusesOver(11 * WINDOW)).containsOnly("critical", "warning");
        assertThat(findings()).containsExactly("warning vanished");
        assertThat(figures().lag()).isEqualTo(group.waiting());
        group.run(2 * WINDOW);
        assertThat(group.verdict()).isNull();
    }

    @Test
    void aGroupThatVanishesWithoutALagJustLeaves() {
        group.multiplyRates(0);
        group.run(60);
        group.resize(0);
        group.vanish();
        group.run(10);

        assertThat(group.verdict()).isNull();
    }
}
