package dev.allot.plugin;

import static dev.allot.plugin.SimulatedGroupRun.WINDOW;
import static dev.allot.plugin.SimulatedMember.Style.WRAPPED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.plugin.control.SelfBalancingMXBean;
import dev.allot.testing.Logged;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an operator sees of a wrapped consumer, and how far it can be held back. */
class OperatorControlTest extends Simulated {
    @Test
    void anObserverReportsWhatItWouldDoUntilItIsToldToAct() {
        start(Scenario.SLOW_MEMBER, Map.of("allot.mode", " Observe"), WRAPPED);
        SelfBalancingMXBean slow = someMember().bean();
        try (Logged logged = new Logged("dev.allot.plugin")) {
            group.run(40);
            assertThat(logged.lines()).singleElement().asString().contains("falling behind", "its mode is observe");
        }
        assertThat(group.generation).isOne();
        assertThat(slow.getMode()).isEqualTo("observe");
        assertThat(slow.getBusyShare()).isGreaterThan(0.95);
        assertThat(slow.getAsksHeldBack()).isOne();
        assertThatThrownBy(() -> slow.setMode("off")).hasMessageContaining("act or observe");

        slow.setMode("ACT");
        group.run(WINDOW);
        assertThat(slow.getAsksMade()).isOne();
        assertThat(group.members.get(0).bean().getLastMoves()).isPositive().isEqualTo(group.moves);
        assertThat(group.members.get(0).bean().getLastPeak()).isBetween(1.0, 1.2);
        assertThat(group.members.get(1).bean().getLastMoves()).isNaN();
    }

    @Test
    void anOperatorCanAskForARebalanceThatNobodyNeeds() {
        start(Scenario.SLOW_MEMBER, WRAPPED);
        group.rates = Scenario.SLOW_MEMBER.rates(seed, 0.25, false);
        group.run(30);
        try (Logged logged = new Logged("dev.allot.plugin")) {
            assertThat(someMember().bean().rebalanceNow()).contains("will ask");
            group.run(WINDOW);
            assertThat(logged.lines())
                    .anyMatch(line -> line.contains("as an operator told it to. It takes the busiest"));
        }
        assertThat(someMember().held.size()).isLessThan(4);
    }

    @ParameterizedTest
    @ValueSource(classes = {StickyConsumerAssignor.class, SpreadConsumerAssignor.class, WeightedConsumerAssignor.class})
    void aMoveCapTakesOneStepAWindowUntilTheGroupIsEven(Class<?> assignor) {
        double[] costs = new double[12];
        Arrays.fill(costs, 0.001);
        group = new SimulatedGroupRun(seed, Arrays.stream(costs).map(cost -> 20).toArray(), costs);
        group.settings.putAll(Map.of("partition.assignment.strategy", assignor.getName(), "allot.max.moves", 1));
        group.join(1, WRAPPED);
        group.run(2 * WINDOW);
        SimulatedMember second = group.join(1, WRAPPED);

        group.run(WINDOW);
        assertThat(second.held).hasSize(1);
        group.run(2 * WINDOW);
        assertThat(second.held.size()).isBetween(2, 3);
        group.run(10 * WINDOW);
        assertThat(second.held).hasSize(6);
        assertThat(group.moves).isEqualTo(6);
        assertThat(group.asks()).isEqualTo(5);
    }

    @Test
    void theBeanGoesWithItsConsumer() {
        start(Scenario.EVEN, WRAPPED);
        assertThat(Beans.named("group", "simulated")).hasSize(Scenario.MEMBERS);
        group.stop();
        assertThat(Beans.named("group", "simulated")).isEmpty();
    }
}
