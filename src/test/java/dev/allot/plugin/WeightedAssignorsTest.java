package dev.allot.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Ownership;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import dev.allot.plugin.traffic.TrafficSource;
import dev.allot.testing.KafkaBrokerInput;
import dev.allot.testing.Logged;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WeightedAssignorsTest {
    private static final double[] FIRST_HOT = {50, 10, 10, 10, 10, 10};
    private static final double[] LAST_HOT = {10, 10, 10, 10, 10, 50};
    private static final TrafficSource UNKNOWN = (topics, stretch) -> {
        throw new IllegalStateException();
    };

    private final ClassicGroup group =
            new ClassicGroup(WeightedConsumerAssignor.class, TestClusters.of(Map.of("t", 6)));
    private TrafficSource traffic = flowing(FIRST_HOT);

    private static TrafficSource flowing(double[] rates) {
        return (topics, stretch) -> Map.of("t", rates);
    }

    private void join(String id) {
        ((WeightedConsumerAssignor) group.join(id, "t", Map.of()))
                .learnFrom((topics, stretch) -> traffic.rates(topics, stretch));
    }

    private void settleTwo() {
        join("a");
        group.rebalance();
        join("b");
        group.rebalance();
        assertThat(group.held.get(group.ownerOf("t", 0))).hasSize(1);
    }

    @Test
    void theSecondRoundFinishesTheFirstOnesPlan() {
        join("a");
        group.rebalance();
        join("b");
        assertThat(group.round()).isPositive();
        traffic = flowing(LAST_HOT);

        assertThat(group.round()).isZero();
        assertThat(group.held.get(group.ownerOf("t", 0))).hasSize(1);
        assertThat(group.rebalance()).isPositive();
        assertThat(group.held.get(group.ownerOf("t", 5))).hasSize(1);
    }

    @Test
    void aFailureOrALullLeavesWhatItKnew() {
        settleTwo();
        for (TrafficSource nothing : List.of(UNKNOWN, flowing(new double[6]))) {
            traffic = nothing;
            assertThat(group.rebalance()).isZero();
        }
    }

    @Test
    void aNewLeaderThatLearnsNothingReshufflesNothingYetFeedsANewMember() {
        settleTwo();
        traffic = UNKNOWN;
        join("a");
        assertThat(group.rebalance()).isZero();

        join("c");
        group.rebalance();
        assertThat(group.counts()).doesNotContain(0);
    }

    @Test
    void capacityTravelsToTheLeader() {
        traffic = flowing(new double[] {5, 5, 5, 5, 5, 5});
        join("a");
        group.join("b", "t", Map.of("allot.capacity", "2"));
        group.rebalance();
        assertThat(group.counts()).containsExactly(2, 4);
    }

    @Test
    void aSilentBrokerCostsOnlyTheTimeLimitAndLeaksNoSecretOrThread() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Logged logged = new Logged("dev.allot", "org.apache.kafka")) {
            group.join(
                    "a",
                    "t",
                    Map.of(
                            "bootstrap.servers", "127.0.0.1:" + silent.getLocalPort(),
                            "client.id", "silent",
                            "session.timeout.ms", 1500,
                            "security.protocol", "SASL_PLAINTEXT",
                            "sasl.mechanism", "PLAIN",
                            "sasl.jaas.config",
                                    "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"u\" password=\"hunter2\";",
                            "basic.auth.user.info", "u:hunter2"));
            group.rebalance();

            assertThat(group.counts()).containsExactly(6);
            await().atMost(Duration.ofMinutes(1)).until(() -> threads("allot-traffic|.*silent-allot") == 0);
            assertThat(logged.lines())
                    .anyMatch(line -> line.startsWith("WARN allot-weighted could not learn the traffic"))
                    .noneMatch(line -> line.contains("hunter2"));
        }
    }

    @Test
    void aBrokerUsesTheRatesThatItHasAndOtherwiseReshufflesNothing() {
        Topics topics = new Topics(List.of(new Topic("t", 6)));
        Group two = Group.of(
                topics,
                Stream.of("a", "b")
                        .map(id -> new Member(id, topics.named(List.of("t"))))
                        .toList());
        WeightedBrokerAssignor knowing = new WeightedBrokerAssignor();
        knowing.learnFrom(topic -> FIRST_HOT);
        Assignment balanced =
                new KafkaBrokerInput(two.with(Ownership.of(new int[] {0, 0, 0, 1, 1, 1}))).assign(knowing);

        assertThat(balanced.counts()).containsExactly(1, 5);
        assertThat(new KafkaBrokerInput(two.with(balanced.asOwnership()))
                        .assign(new WeightedBrokerAssignor())
                        .counts())
                .containsExactly(1, 5);
    }

    /** A broker makes an assignor whenever it reads its settings. */
    @Test
    void assignorsShareOneSamplerThatEndsWithThem() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            List<WeightedBrokerAssignor> assignors = new ArrayList<>();
            for (int count = 0; count < 3; count++) {
                assignors.add(new WeightedBrokerAssignor());
                assignors
                        .get(count)
                        .configure(Map.of(
                                "process.roles", "broker",
                                "listeners", "PLAINTEXT://127.0.0.1:" + silent.getLocalPort(),
                                "allot.window.ms", 1000,
                                "allot.sampler.request.timeout.ms", 100,
                                "allot.sampler.default.api.timeout.ms", 100));
            }
            assertThat(threads("allot-sampler")).isOne();

            assignors.clear();
            await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(300))
                    .until(() -> {
                        System.gc();
                        return threads(".*allot-sampler.*") == 0;
                    });
        }
    }

    private static long threads(String name) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches(name))
                .count();
    }
}
