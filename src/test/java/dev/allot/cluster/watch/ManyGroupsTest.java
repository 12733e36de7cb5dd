package dev.allot.cluster.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.allot.api.contract.GroupTopic;
import dev.allot.assign.history.MemoryLeases;
import dev.allot.cluster.scale.ScalePolicy;
import dev.allot.cluster.steer.SteeringRules;
import dev.allot.testing.Logged;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the watch reads of a cluster with more than one group, and what it asks of the brokers. */
class ManyGroupsTest {
    private final ModelGroup group = new ModelGroup(1, 6, 3, 50, 250);
    private final ModelCluster cluster = group.cluster;

    private void watch(String steered, String... settings) {
        group.watch(10, 300, new SteeringRules(steered, false, 8), new MemoryLeases(), settings);
    }

    private Map<String, Verdict> watched() {
        return group.watch.overview().groups();
    }

    @Test
    void whatIsIgnoredIsLeftOutWhateverElseMatches() {
        group.add(cluster.create("audit.log", 2), 100);
        group.rebalance();
        group.stuck.set(6, 8);
        List.of("test-1", "contest-1").forEach(id -> cluster.addStopped(id, () -> 0, "t"));
        watch(null, "groups=g|.*test.*", "ignore-groups=test-.*", "ignore-topics=audit\\..*");
        group.run(600);

        assertThat(watched()).containsOnlyKeys("g", "contest-1");
        assertThat(group.status()).isEqualTo("healthy");
        assertThat(group.verdict().imported().request().group().topics())
                .extracting(GroupTopic::name)
                .containsExactly("t");
    }

    @Test
    void amongGroupsOfOneStatusTheOneThatIsFurthestBehindComesFirst() {
        group.run(100);
        long later = group.committed(0);
        cluster.addStopped("a-nearer", () -> later, "t");
        cluster.addStopped("b-further", () -> 0, "t");
        cluster.addStopped("c-between", () -> later / 2, "t");
        group.run(1000);

        assertThat(watched().values())
                .extracting(
                        verdict -> verdict.row().groupId() + " " + verdict.row().status())
                .containsExactly("b-further critical", "c-between critical", "a-nearer critical", "g healthy");
    }

    @Test
    void aPatternThatIsNoneIsRefusedByItsName() {
        assertThatThrownBy(() -> watch(null, "ignore-topics=*-dlq"))
                .rootCause()
                .hasMessageContaining("allot.watch.ignore-topics");
    }

    @Test
    void thousandsOfLargeGroupsAreNeverFetchedAtOnce() {
        List.of("a", "b").forEach(topic -> cluster.create(topic, 1000));
        IntStream.range(0, 4000).forEach(number -> cluster.addStopped("abandoned-" + number, () -> 0, "a", "b"));
        group.run(30);

        assertThat(cluster.largestFetch).isLessThanOrEqualTo(100_000);
        assertThat(watched()).hasSize(50).containsKey(ModelGroup.ID);
        assertThat(group.watch.overview().leftOut()).isEqualTo(3951);
    }

    @ParameterizedTest
    @ValueSource(strings = {"max-groups=4", "max-partitions=24"})
    void atALimitTheGroupsThatAreSteeredScaledOrCommittingStay(String limit) {
        cluster.addStopped("z-scaled", () -> 0, "t");
        watch("z-steered", limit);
        group.run(10);
        assertThatThrownBy(() -> group.watch.replicas("z-scaled", ScalePolicy.DEFAULT))
                .hasMessageContaining("only just begun");
        IntStream.range(0, 20).forEach(number -> cluster.addStopped("a-" + number, () -> 0, "t"));
        group.run(10);
        cluster.addStopped("z-steered", () -> 0, "t");
        cluster.addStopped("z-assigning", () -> group.committed(0), "t");
        group.run(400);

        assertThat(watched()).containsOnlyKeys(ModelGroup.ID, "z-scaled", "z-steered", "z-assigning");
        assertThat(group.watch.overview().leftOut()).isEqualTo(20);
    }

    private void addOldBacklog() {
        List<ModelLog> logs = cluster.create("old", 300);
        group.add(logs, 1).forEach(place -> place.isSubscribed = false);
        group.places.forEach(place -> place.committed = place.isSubscribed ? 0 : -1);
        cluster.addStopped("behind", () -> 10, "old");
        group.isWatched = false;
        group.run(3000);
        group.isWatched = true;
    }

    @Test
    void lookupsByTimestampComeFewAtATime() {
        addOldBacklog();
        group.run(10);
        assertThat(cluster.lookups.stream().mapToInt(size -> size).sum()).isBetween(100, 500);
        assertThat(watched().get("behind").row().figures().lagSeconds()).isCloseTo(3000, within(300.0));

        group.run(100);
        assertThat(cluster.lookups).allMatch(size -> size <= 10);
        cluster.lookups.clear();
        group.run(100);
        assertThat(cluster.lookups).isEmpty();
    }

    @Test
    void lookupsThatFailAreTriedLessAndLessOften() {
        addOldBacklog();
        cluster.answersLookups = false;
        group.run(1800);
        assertThat(cluster.lookups).hasSizeBetween(5, 8);

        cluster.answersLookups = true;
        group.run(610);
        assertThat(watched().get("behind").row().figures().lagSeconds()).isCloseTo(5400, within(400.0));
    }

    private void addCopy(String id, UnaryOperator<ConsumerGroupDescription> change) {
        cluster.groups.put(id, new ModelCluster.Coordinated() {
            @Override
            public ConsumerGroupDescription description() {
                return change.apply(group.description());
            }

            @Override
            public Map<TopicPartition, OffsetAndMetadata> offsets() {
                return group.offsets();
            }
        });
    }

    @Test
    void anAssignmentThatCannotBeDecodedSpoilsNoOtherGroup() {
        addCopy("garbled", UnaryOperator.identity());
        group.run(300);
        cluster.garbled.add("garbled");
        for (int reading = 0; reading < 3; reading++) {
            group.run(10);
            assertThat(group.status()).isEqualTo("healthy");
            assertThat(watched().get("garbled").row().problem()).contains("cannot decode");
        }
    }

    @Test
    void aFaultOfOursStaysWithItsGroupAndIsLoggedOnceWithItsTrace() {
        group.run(100);
        cluster.groups.put("faulty", new ModelCluster.Coordinated() {
            @Override
            public ConsumerGroupDescription description() {
                // No broker leaves the assignor out, so Allot does not expect that.
                return new ConsumerGroupDescription(
                        "faulty",
                        false,
                        group.description().members(),
                        "",
                        GroupType.CLASSIC,
                        GroupState.STABLE,
                        Node.noNode(),
                        Set.of(),
                        Optional.empty(),
                        Optional.empty()) {
                    @Override
                    public String partitionAssignor() {
                        return null;
                    }
                };
            }

            @Override
            public Map<TopicPartition, OffsetAndMetadata> offsets() {
                return group.offsets();
            }
        });
        try (Logged logged = new Logged(ClusterWatch.class.getName())) {
            group.run(300);

            assertThat(group.watch.overview().stale()).isFalse();
            assertThat(group.status()).isEqualTo("healthy");
            assertThat(watched().get("faulty").row().problem()).startsWith("Allot failed");
            assertThat(logged.lines())
                    .singleElement()
                    .asString()
                    .contains("group faulty", "NullPointerException", "WatchedGroup.judge");
        }
    }
}
