package dev.allot.plugin;

import static dev.allot.plugin.SimulatedGroupRun.WINDOW;
import static dev.allot.plugin.SimulatedMember.Style.NOT_WRAPPED;
import static dev.allot.plugin.SimulatedMember.Style.WRAPPED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.allot.testing.Logged;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where moving partitions would not help, or a rebalance would be unsafe, nobody asks for one. */
class NoHarmTest extends Simulated {
    private void assertNeverRebalanced() {
        assertThat(group.generation).isOne();
    }

    /** A rebalance that somebody else starts must not act on what was measured either. */
    private void assertADeployMovesNothing() {
        group.rebalance();
        group.peak();
        assertThat(group.moves).isZero();
    }

    @ParameterizedTest(name = "{0} of the group's time")
    @ValueSource(doubles = {0.6, 0.93, 1.5})
    void evenTraffic(double share) {
        start(Scenario.EVEN, WRAPPED);
        group.rates = Scenario.EVEN.rates(seed, share, false);
        group.run(300);
        assertNeverRebalanced();
    }

    @Test
    void evenTrafficAtTheLimitWithTheDefaultWindow() {
        start(Scenario.EVEN, Map.of("allot.window.ms", 30_000), WRAPPED);
        group.rates = Scenario.EVEN.rates(seed, 0.97, false);
        group.run(400);
        assertNeverRebalanced();
    }

    @Test
    void unevenTrafficThatEverybodyKeepsUpWithCostsTheBrokersNothing() {
        start(Scenario.HOT_KEYS, WRAPPED);
        group.rates = Scenario.HOT_KEYS.rates(seed, SHARE * 0.5 / group.peak(), false);
        group.run(100);
        assertNeverRebalanced();
        assertThat(group.surveys).isZero();
    }

    @Test
    void anOldBacklog() {
        start(Scenario.EVEN, WRAPPED);
        group.burst(seed % Scenario.PARTITIONS, 3000);
        group.run(120);

        assertNeverRebalanced();
        assertThat(group.lag(seed % Scenario.PARTITIONS)).isLessThan(100);
    }

    @Test
    void burstsOnChangingPartitions() {
        start(Scenario.EVEN, WRAPPED);
        group.rates = Scenario.EVEN.rates(seed, 0.5, false);
        for (int partition : group.random
                .ints(0, Scenario.PARTITIONS)
                .distinct()
                .limit(Scenario.PARTITIONS)
                .toArray()) {
            group.burst(partition, 1000);
            group.run(WINDOW);
        }
        assertNeverRebalanced();
    }

    @Test
    void anOutageOfEveryMember() {
        start(Scenario.EVEN, WRAPPED);
        group.run(20);
        group.members.forEach(member -> member.due += 20);
        group.run(22);
        assertNeverRebalanced();
        assertADeployMovesNothing();
        group.run(150);
        assertThat(group.asks()).isZero();
    }

    /** As a bulk write does, or Spring's {@code idleBetweenPolls}. Such a member never waits in {@code poll}. */
    @ParameterizedTest(name = "{0} seconds a batch")
    @ValueSource(doubles = {0.2, 0.5})
    void aFixedTimeForEachBatch(double seconds) {
        start(Scenario.EVEN, WRAPPED);
        group.rates = Scenario.EVEN.rates(seed, 0.3, false);
        group.members.forEach(member -> member.perBatch = seconds);
        group.run(200);
        assertNeverRebalanced();
        assertADeployMovesNothing();
    }

    @Test
    void aPoisonRecordThatIsRetried() {
        start(Scenario.EVEN, WRAPPED);
        group.rates = Scenario.EVEN.rates(seed, 0.6, false);
        group.run(20);
        someMember().poisoned = someMember().held.get(0);
        group.run(100);
        assertNeverRebalanced();
        assertADeployMovesNothing();
    }

    @Test
    void onePausedPartition() {
        start(Scenario.EVEN, WRAPPED);
        group.rates = Scenario.EVEN.rates(seed, 0.3, false);
        someMember().consumer.pause(someMember().held.subList(0, 1));
        group.run(60);

        assertNeverRebalanced();
        assertThat(someMember().bean().getBusyShare()).isCloseTo(0.25, within(0.08));
    }

    @Test
    void aMemberThatIsPausedOnPurpose() {
        start(Scenario.EVEN, WRAPPED);
        group.run(20);
        someMember().consumer.pause(someMember().held);
        group.run(60);
        someMember().consumer.resume(someMember().held);
        group.run(60);
        assertNeverRebalanced();
    }

    /** With Kafka's defaults, a full batch of the slow member takes 50 seconds, and the session is 45. */
    @Test
    void anotherMemberWhoseBatchesOutlastTheSession() {
        start(Scenario.EVEN, Map.of("max.poll.records", 500, "allot.window.ms", 30_000), WRAPPED, NOT_WRAPPED);
        group.rates = Scenario.EVEN.rates(seed, 0.6, false);
        group.members.get(0).speed = 0.4;
        group.members.get(1).speed = 0.05;
        try (Logged logged = new Logged("dev.allot.plugin")) {
            group.run(400);
            assertThat(logged.lines())
                    .anyMatch(line -> line.matches("WARN .* holds back .* expelled. Set max.poll.records=\\d\\d\\..*"));
        }
        assertNeverRebalanced();
        assertThat(group.members.get(0).bean().getAsksHeldBack()).isPositive();
    }
}
