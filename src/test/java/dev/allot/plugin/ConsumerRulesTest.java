package dev.allot.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.testing.Logged;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(classes = {StickyConsumerAssignor.class, SpreadConsumerAssignor.class, WeightedConsumerAssignor.class})
class ConsumerRulesTest {
    private static final Map<String, String> JOINED = Map.of("allot.co.partitioned", " a + b+c ");

    @Parameter
    Class<? extends ConsumerPartitionAssignor> type;

    @Test
    void theThreadsOfOneHostDoNotTakeEverything() {
        ClassicGroup group = new ClassicGroup(type, TestClusters.of(Map.of("t", 4)));
        for (String id : List.of("a1", "a2", "a3", "a4")) {
            group.join(id, "t", Map.of());
        }
        group.rebalance();
        for (String id : List.of("b1", "b2", "b3", "b4")) {
            group.join(id, "t", Map.of("allot.host", "another machine"));
        }

        assertThat(group.rebalance()).isEqualTo(2);
        assertThat(group.counts().subList(4, 8)).containsExactlyInAnyOrder(0, 0, 1, 1);
    }

    private ClassicGroup joined(Map<String, Integer> sizes, String... subscriptions) {
        ClassicGroup group = new ClassicGroup(type, TestClusters.of(sizes));
        for (int member = 0; member < subscriptions.length; member++) {
            group.join("m" + member, subscriptions[member], JOINED);
            group.rebalance();
        }
        assertThat(group.counts().stream().mapToInt(count -> count).sum())
                .isEqualTo(sizes.values().stream().mapToInt(size -> size).sum());
        return group;
    }

    private static List<String> owners(ClassicGroup group, String topic) {
        return IntStream.range(0, 5)
                .mapToObj(number -> group.ownerOf(topic, number))
                .toList();
    }

    @Test
    void joinedTopicsStayTogetherWithThoseWhoReadThemAll() {
        ClassicGroup group = joined(Map.of("a", 5, "b", 5, "c", 5), "a,b,c", "a,b,c", "a,b");

        assertThat(owners(group, "a"))
                .isEqualTo(owners(group, "b"))
                .isEqualTo(owners(group, "c"))
                .containsOnly("m0", "m1");
    }

    @Test
    void aSetThatDoesNotFitIsKeptAsFarAsItCanBe() {
        try (Logged logged = new Logged("dev.allot.plugin")) {
            for (Map<String, Integer> sizes : List.of(Map.of("a", 5, "b", 5), Map.of("a", 5, "b", 5, "c", 8))) {
                ClassicGroup group = joined(sizes, "a,b,c", "a,b,c");
                assertThat(owners(group, "a")).isEqualTo(owners(group, "b"));
            }
            assertThat(logged.lines()).anyMatch(line -> line.startsWith("WARN The topics [a, b, c] are not all kept"));
        }
        ClassicGroup nobodyReadsAll = new ClassicGroup(type, TestClusters.of(Map.of("a", 5, "b", 5, "c", 5)));
        nobodyReadsAll.join("m0", "a,b", JOINED);
        nobodyReadsAll.join("m1", "c", JOINED);
        nobodyReadsAll.rebalance();
        assertThat(nobodyReadsAll.counts()).containsExactly(10, 5);
    }

    @Test
    void aMoveCapGivesWayWhereNobodyCanAskForTheLaterSteps() {
        ClassicGroup group = new ClassicGroup(type, TestClusters.of(Map.of("a", 72)));
        group.join("m0", "a", Map.of("allot.max.moves", "1"));
        group.rebalance();
        group.join("m1", "a", Map.of());
        try (Logged logged = new Logged("dev.allot.plugin")) {
            assertThat(group.round()).isGreaterThan(32);
            assertThat(group.round()).isZero();
            assertThat(logged.lines()).anyMatch(line -> line.matches("WARN allot.max.moves is ignored.*wrap.*"));
        }
    }

    @Test
    void aMoveCapOfZeroHoldsUnlessSubscriptionsForceMoves() {
        ClassicGroup group = new ClassicGroup(type, TestClusters.of(Map.of("a", 8, "b", 1)));
        group.join("m0", "a", Map.of("allot.max.moves", "0"));
        group.rebalance();
        group.join("m1", "a", Map.of());
        assertThat(group.rebalance()).isZero();

        group.join("m0", "b", Map.of("allot.max.moves", "0"));
        group.rebalance();
        assertThat(group.counts()).containsExactly(1, 8);
    }

    @Test
    void anInterruptIsKeptForKafkaAndStopsNoAssignment() {
        ClassicGroup group = new ClassicGroup(type, TestClusters.of(Map.of("a", 9, "b", 1)));
        group.join("m0", "a,b", Map.of());
        group.join("m1", "b", Map.of());
        Thread.currentThread().interrupt();
        try {
            group.rebalance();
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThat(group.counts()).containsExactly(9, 1);
    }

    @Test
    void logsARebalancesFiguresAndItsMoves() {
        ClassicGroup group = new ClassicGroup(type, TestClusters.of(Map.of("t", 4)));
        String name = group.join("m0", "t", Map.of("group.id", "billing")).name();
        group.rebalance();
        group.join("m1", "t", Map.of());
        try (Logged logged = new Logged("dev.allot.plugin")) {
            group.round();
            assertThat(logged.lines())
                    .hasSize(2)
                    .first()
                    .asString()
                    .matches(
                            "INFO " + name
                                    + " assigned billing: members=2 partitions=4 moved=2 withheld=2 cross-rack=0 peak=1.00 ms=\\d+ version=.+");
            assertThat(logged.lines().get(1))
                    .contains("because the group's members", "from 2.00 to 1.00 times the mean load")
                    .containsPattern("by moving t-\\d from m0 to m1, t-\\d from m0 to m1\\.$");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "window.ms=30s",
                "window.ms=0",
                "tolerance=NaN",
                "tolerance=-0.1",
                "tolerance=10",
                "max.moves=-1",
                "capacity=0",
                "mode=off",
                "capacity=fast",
                "co.partitioned=a,b",
                "co.partitioned=a+b,b+c",
                "co.partitioned=a+",
                "co.partitioned=a+b;c+d"
            })
    void aBadValueIsRefusedByName(String setting) {
        String[] parts = ("allot." + setting).split("=", -1);
        assertThatThrownBy(() ->
                        new ClassicGroup(type, TestClusters.of(Map.of())).join("m", "t", Map.of(parts[0], parts[1])))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(parts[0]);
    }
}
