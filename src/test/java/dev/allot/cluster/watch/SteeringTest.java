package dev.allot.cluster.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.assign.history.Leases;
import dev.allot.assign.history.MemoryLeases;
import dev.allot.cluster.steer.SteeringRules;
import dev.allot.cluster.steer.SteeringStep;
import dev.allot.diagnose.advice.Recommendation;
import dev.allot.plugin.Scenario;
import dev.allot.traffic.load.SteeringNote;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The control loop on simulated groups, with a window of 20 seconds. {@code -Dseeds=30 -DfirstSeed=1000} tries others. */
class SteeringTest {
    private static final int GROUPS = Integer.getInteger("seeds", 1);
    private static final int FIRST_SEED = Integer.getInteger("firstSeed", 0);
    private static final int WINDOW = Integer.getInteger("window", 20);
    private static final int INTERVAL = Integer.getInteger("interval", 2);
    private static final double SHARE = Integer.getInteger("percent", 80) / 100.0;
    private static final SteeringRules LISTED = new SteeringRules("g", false, 8);

    private static ModelGroup group(Scenario scenario, int seed, double share, SteeringRules rules, Leases leases) {
        ModelGroup group = new ModelGroup(seed, Scenario.PARTITIONS, Scenario.MEMBERS, 0, 1);
        group.watch(INTERVAL, WINDOW, rules, leases);
        System.arraycopy(scenario.costs(seed), 0, group.costs, 0, Scenario.PARTITIONS);
        System.arraycopy(scenario.rates(seed, share, false), 0, group.rates, 0, Scenario.PARTITIONS);
        IntStream.range(0, Scenario.MEMBERS)
                .forEach(member -> group.workers.get(member).speed = scenario.speeds(seed)[member]);
        return group;
    }

    private static ModelGroup group(Scenario scenario, double share) {
        return group(scenario, 1, share, LISTED, new MemoryLeases());
    }

    @ParameterizedTest
    @EnumSource(names = {"HOT_KEYS", "SLOW_MEMBER", "COSTLY_RECORDS"})
    void unevenTrafficIsSharedOutAndThenLeftAlone(Scenario scenario) {
        List<String> wrong = new ArrayList<>();
        IntSummaryStatistics steps = new IntSummaryStatistics();
        IntSummaryStatistics lastStep = new IntSummaryStatistics();
        int moves = 0;
        int groups = Math.max(GROUPS, scenario == Scenario.COSTLY_RECORDS ? 6 : 1);
        for (int seed = FIRST_SEED; seed < FIRST_SEED + groups; seed++) {
            ModelGroup group = group(scenario, seed, SHARE, LISTED, new MemoryLeases());
            group.run(20 * WINDOW);
            int last = group.coordinator.notes.isEmpty()
                    ? 0
                    : ModelCoordinator.secondOf(group.coordinator.notes.get(group.coordinator.notes.size() - 1));
            steps.accept(group.coordinator.notes.size());
            lastStep.accept(last);
            moves += group.coordinator.notes.stream()
                    .mapToInt(note -> note.moves().size())
                    .sum();
            double heaviest = IntStream.range(0, group.rates.length)
                    .mapToDouble(at -> group.rates[at] * group.costs[at])
                    .max()
                    .orElseThrow();
            if (group.peak() > Math.max(1, 1.05 * heaviest) || last > 15 * WINDOW) {
                wrong.add("seed %d: peak %.2f after %d steps, the last at %d s"
                        .formatted(seed, group.peak(), group.coordinator.notes.size(), last));
            }
        }
        System.out.printf(
                "%s: %d of %d wrong; %.1f steps (at most %d), %.1f moves, the last step after %.0f s (at most %d)%n",
                scenario,
                wrong.size(),
                groups,
                steps.getAverage(),
                steps.getMax(),
                moves / (double) groups,
                lastStep.getAverage(),
                lastStep.getMax());
        // Offsets do not show how much room a member has left, so about one costly group in eight ends just over full.
        assertThat(wrong).hasSizeLessThanOrEqualTo(scenario == Scenario.COSTLY_RECORDS ? groups / 6 : 0);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.8, 0.97, 1.3})
    void evenTrafficMovesNothingWhetherOrNotTheGroupKeepsUp(double share) {
        for (int seed = FIRST_SEED; seed < FIRST_SEED + GROUPS; seed++) {
            ModelGroup group = group(Scenario.EVEN, seed, share, LISTED, new MemoryLeases());
            group.run(5 * WINDOW);
            assertThat(group.coordinator.notes).as("seed %d", seed).isEmpty();
        }
    }

    @Test
    void aBurstOnOneMemberOrAStuckPartitionMovesNothing() {
        ModelGroup group = group(Scenario.EVEN, 0.6);
        group.run(WINDOW);
        List<Integer> held = group.workers.get(0).held;
        held.forEach(partition -> group.rates[partition] *= 10);
        group.run(WINDOW / 5);
        held.forEach(partition -> group.rates[partition] /= 10);
        group.run(6 * WINDOW);
        group.stuck.set(held.get(0));
        group.run(6 * WINDOW);

        assertThat(group.coordinator.notes).isEmpty();
        assertThat(group.steering().reason()).contains("no move would cure");
    }

    @Test
    void itHoldsStillDuringADeploy() {
        ModelGroup group = group(Scenario.HOT_KEYS, 0.85);
        for (int pod = 0; pod < 6; pod++) {
            group.stopOldest();
            group.resize(6);
            group.run(WINDOW * 3 / 4);
        }
        assertThat(group.coordinator.notes).isEmpty();
        group.run(3 * WINDOW);
        assertThat(group.coordinator.notes).isNotEmpty();
    }

    @Test
    void aGroupThatIsNotListedOrIsPausedOnlyShowsItsStep() {
        ModelGroup unlisted =
                group(Scenario.HOT_KEYS, 1, 0.85, new SteeringRules("other", true, 8), new MemoryLeases());
        unlisted.run(3 * WINDOW);
        assertThat(unlisted.steering().moves()).isNotEmpty();
        assertThat(unlisted.steering().mode()).isEqualTo("off");
        assertThat(unlisted.coordinator.notes).isEmpty();

        ModelGroup listed = group(Scenario.HOT_KEYS, 0.85);
        listed.run(INTERVAL);
        listed.watch.setPaused(ModelGroup.ID, true);
        listed.run(3 * WINDOW);
        assertThat(listed.steering().moves()).isNotEmpty();
        assertThat(listed.coordinator.notes).isEmpty();

        listed.watch.setPaused(ModelGroup.ID, false);
        listed.run(WINDOW);
        assertThat(listed.coordinator.notes).isNotEmpty();
    }

    @Test
    void stepsWhoseReceiverCrashesCountTowardsTheWait() {
        ModelGroup group = group(Scenario.EVEN, 0.7);
        int seen = 0;
        while (group.now < 30 * WINDOW) {
            group.workers.forEach(worker -> worker.speed = worker.held.contains(0) ? 0.5 : 1);
            group.run(INTERVAL);
            if (group.coordinator.steps().size() > seen) {
                seen++;
                group.run(5 * INTERVAL);
                group.stopOldest();
                group.resize(Scenario.MEMBERS);
            }
        }
        List<Integer> times = group.coordinator.steps().stream()
                .map(ModelCoordinator::secondOf)
                .toList();
        assertThat(times).hasSizeBetween(7, 9);
        assertThat(times.get(5) - times.get(4)).isLessThan(3 * WINDOW);
        assertThat(times.get(7) - times.get(6)).isGreaterThanOrEqualTo(4 * WINDOW);
    }

    @Test
    void noStepIsMadeWhileTheBusiestMemberHasRoom() {
        for (int seed = FIRST_SEED; seed < FIRST_SEED + 3 * GROUPS; seed++) {
            ModelGroup group = group(Scenario.HOT_KEYS, seed, 0.65, LISTED, new MemoryLeases());
            group.run(10 * WINDOW);
            assertThat(group.steering().steps()).allMatch(step -> step.peakBefore() >= 0.9, "was needed");
        }
    }

    @Test
    void itBacksOffWhenTheTroubleFollowsItsSteps() {
        ModelGroup group = group(Scenario.EVEN, 0.7);
        // Whoever holds the most can read only two thirds of it, so no step helps.
        while (group.now < 40 * WINDOW) {
            ModelGroup.Worker fullest =
                    Collections.max(group.workers, Comparator.comparingInt(worker -> worker.held.size()));
            group.workers.forEach(worker -> worker.speed = worker == fullest ? 0.08 * worker.held.size() : 1);
            group.run(1);
        }
        // Without backing off it would make about one step in each window.
        assertThat(group.coordinator.notes).hasSizeBetween(6, 12);
        assertThat(group.coordinator.notes)
                .filteredOn(note -> ModelCoordinator.secondOf(note) > 25 * WINDOW)
                .hasSizeLessThanOrEqualTo(2);
    }

    @Test
    void aBrokerThatIgnoresAStepIsLeftAlone() {
        ModelGroup group = group(Scenario.HOT_KEYS, 0.85);
        group.coordinator.followsNotes = false;
        group.run(10 * WINDOW);

        assertThat(group.coordinator.notes).hasSize(1);
        assertThat(group.coordinator.visitors()).isZero();
        assertThat(group.steering().mode()).isEqualTo("unable");
        assertThat(group.steering().steps())
                .singleElement()
                .extracting(SteeringStep::outcome, SteeringStep::generation)
                .containsExactly("ignored", null);
    }

    @Test
    void aNewCoordinatorIsToldWhatHasBeenLearnt() {
        ModelGroup group = group(Scenario.SLOW_MEMBER, 0.7);
        group.run(15 * WINDOW);
        SteeringNote last = group.coordinator.notes.get(group.coordinator.notes.size() - 1);
        assertThat(group.steering().steps().get(0).generation()).isEqualTo(group.coordinator.notes.size());
        group.coordinator.notes.clear();
        group.coordinator.broker = 2;
        group.run(3 * WINDOW);

        assertThat(group.coordinator.notes)
                .singleElement()
                .extracting(SteeringNote::moves, SteeringNote::speeds)
                .containsExactly(List.of(), last.speeds());
        assertThat(last.speeds().get(SteeringNote.key(group.workers.get(1).id, null)))
                .isLessThan(0.7f);
        assertThat(group.coordinator.visitors()).isZero();
    }

    @Test
    void theAdviceForAPausedGroupIsToResume() {
        ModelGroup group = group(Scenario.HOT_KEYS, SHARE);
        group.run(INTERVAL);
        group.watch.setPaused(ModelGroup.ID, true);
        group.run(4 * WINDOW);

        Recommendation advice =
                GroupHealth.of(group.verdict(), group.steering()).recommendation();
        assertThat(advice.action()).isEqualTo("resume");
        assertThat(advice.steps()).singleElement().asString().doesNotContain("jar", "restart");
        group.watch.setPaused(ModelGroup.ID, false);
        group.run(10 * WINDOW);
        assertThat(GroupHealth.of(group.verdict(), group.steering())
                        .recommendation()
                        .action())
                .isEqualTo("keep");
    }

    @Test
    void aGroupOnAManagedClusterIsNeverToldToInstallAJarInTheBrokers() {
        ModelGroup group = group(Scenario.HOT_KEYS, SHARE);
        group.cluster.isManaged = true;
        group.watch(10, 300, SteeringRules.NONE, new MemoryLeases());
        group.run(600);

        GroupHealth health = GroupHealth.of(group.verdict(), group.steering());
        assertThat(health.request().group().running().brokerPlugins()).isFalse();
        assertThat(health.recommendation().steps()).isNotEmpty().asString().doesNotContain("libs/");
        assertThat(health.recommendation().reasons()).last().asString().startsWith("Steering would move");
    }

    @Test
    void aFleetsWorkersCountAsTheGroupsMembersAndAreNeverSteered() {
        ModelGroup group = group(Scenario.HOT_KEYS, SHARE);
        group.assigns = true;
        group.cluster.fleets.put(
                ModelGroup.ID,
                group.workers.stream()
                        .collect(Collectors.toMap(
                                worker -> worker.id,
                                worker -> worker.held.stream()
                                        .map(at -> "t-" + at)
                                        .toList(),
                                (one, other) -> one,
                                TreeMap::new)));
        group.watch(10, 300, LISTED, new MemoryLeases());
        group.run(600);

        assertThat(group.verdict().row().figures().members()).isEqualTo(Scenario.MEMBERS);
        assertThat(group.verdict().recommendation().steps()).asString().contains("The fleet balances");
        assertThat(group.steering().mode()).isEqualTo("unable");
        assertThat(group.coordinator.notes).isEmpty();
    }
}
