package dev.allot.plugin;

import static dev.allot.plugin.SimulatedMember.Style.NOT_WRAPPED;
import static dev.allot.plugin.SimulatedMember.Style.WRAPPED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.plugin.SimulatedMember.Style;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A member that falls behind is relieved. */
class ControlLoopTest extends Simulated {
    private void assertKeepsUp() {
        assertThat(group.peak()).isLessThan(Math.max(1.02, 1.05 * heaviestPartition()));
    }

    private double heaviestPartition() {
        return IntStream.range(0, group.rates.length)
                .mapToDouble(at -> group.rates[at] * group.costs[at])
                .max()
                .orElseThrow();
    }

    @ParameterizedTest
    @EnumSource(names = {"HOT_KEYS", "SLOW_MEMBER", "COSTLY_RECORDS"})
    void evensOutWithinTwoMinutes(Scenario scenario) {
        start(scenario, WRAPPED);
        group.rates = scenario.rates(seed, 0.85, false);
        group.run(120);

        assertKeepsUp();
        assertThat(group.moves).isLessThanOrEqualTo(24);
    }

    @ParameterizedTest
    @EnumSource(names = {"HANDS_OVER", "DESERIALIZES"})
    void seesWorkThatIsNotBetweenPolls(Style style) {
        start(Scenario.EVEN, style);
        heatUp(someMember());
        group.run(60);
        assertKeepsUp();
    }

    /** That member needs 150% of its time, and each of the others 60%. */
    private void heatUp(SimulatedMember member) {
        group.rates = Scenario.EVEN.rates(seed, 0.6, false);
        member.held.forEach(partition -> group.rates[partition.partition()] *= 2.5);
    }

    @ParameterizedTest(name = "commits every {0} seconds")
    @ValueSource(ints = {0, 5})
    void asksWithinTwoWindowsOfAHotSpotAfterElevenQuietMinutes(int commitInterval) {
        start(Scenario.EVEN, Map.of("allot.window.ms", 30_000), WRAPPED);
        group.members.forEach(member -> member.commitInterval = commitInterval);
        heatUp(group.members.get(0));
        group.run(60 + 11 * 60);
        assertThat(group.asks()).isOne();

        heatUp(Collections.max(group.members, Comparator.comparing(member -> member.held.size())));
        group.run(60);
        assertThat(group.asks()).isEqualTo(2);
        assertKeepsUp();
    }

    @Test
    void usesAMemberThatHasRecoveredOnceTheOthersNeedIt() {
        start(Scenario.SLOW_MEMBER, WRAPPED);
        group.run(60);
        group.members.forEach(member -> member.speed = 1);
        group.rates = Scenario.EVEN.rates(seed, 0.92, false);
        group.run(200);

        assertKeepsUp();
    }

    @ParameterizedTest(name = "among {0} partitions")
    @ValueSource(ints = {4, 24})
    void aPartitionTooCostlyForAnyMemberIsLeftAlone(int partitions) {
        double[] rates = new double[partitions];
        double[] costs = new double[partitions];
        int giant = seed % partitions;
        Arrays.fill(rates, 30);
        Arrays.fill(costs, 0.002);
        costs[giant] = 0.05;
        group = new SimulatedGroupRun(seed, rates, costs);
        IntStream.range(0, 4).forEach(member -> group.join(1, WRAPPED));
        group.run(100);
        int generation = group.generation;
        group.run(300);

        assertThat(group.peak()).isLessThan(1.1 * 1.5);
        // Beside it the other partitions' costs are hard to measure, which may cause an ask or two more.
        assertThat(group.generation - generation).isLessThanOrEqualTo(3);
    }

    @Test
    void givesUpChasingAHotSpotThatFlaps() {
        start(Scenario.MOVING_HOT_KEYS, WRAPPED);
        int generation = 0;
        for (int flap = 0; flap < 60; flap++) {
            generation = flap == 30 ? group.generation : generation;
            group.rates = Scenario.MOVING_HOT_KEYS.rates(seed, 0.7, flap % 2 == 0);
            group.run(15);
        }
        // To follow the last 30 flaps would take 60 generations.
        assertThat(group.generation - generation).isLessThan(15);
    }

    @Test
    void usesMembersThatAreTooFastToTime() {
        start(Scenario.EVEN, WRAPPED);
        group.members.forEach(member -> member.speed = member == someMember() ? 0.4 : 100);
        group.run(60);
        assertKeepsUp();
    }

    @Test
    void aPausedPartitionDoesNotPassForALongBatch() {
        start(Scenario.EVEN, Map.of("max.poll.records", 500), WRAPPED);
        heatUp(group.members.get(0));
        SimulatedMember quiet = group.members.get(1);
        quiet.held.forEach(partition -> group.rates[partition.partition()] = 1);
        quiet.consumer.pause(quiet.held.subList(0, 1));
        group.burst(quiet.held.get(0).partition(), 1000);
        group.run(120);
        assertKeepsUp();
    }

    @Test
    void aNewLeaderKeepsTheBalance() {
        start(Scenario.SLOW_MEMBER, WRAPPED);
        group.run(60);
        group.replaceLeader();
        group.run(5);
        assertKeepsUp();
    }

    @Test
    void worksWhileHalfOfTheMembersAreNotWrapped() {
        start(Scenario.EVEN, NOT_WRAPPED, WRAPPED);
        heatUp(group.members.get(1));
        group.run(60);
        assertKeepsUp();
    }
}
