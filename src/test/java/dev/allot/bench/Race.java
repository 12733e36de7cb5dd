package dev.allot.bench;

import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.allot.plugin.Broker;
import dev.allot.plugin.BusyGroup;
import dev.allot.plugin.Feed;
import dev.allot.plugin.Scenario;
import dev.allot.plugin.SelfBalancing;
import dev.allot.plugin.WeightedConsumerAssignor;
import dev.allot.testing.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;

/** Groups that read the very same records: one under Kafka's cooperative-sticky, and others that are balanced by load. */
record Race(Scenario scenario, int seed, Feed feed, Map<Way, BusyGroup> byWay) {

    enum Way {
        KAFKAS("Kafka's"),
        SELF_BALANCING("self-balancing"),
        STEERED("steered, KIP-848"),
        STEERED_CLASSIC("steered, classic");

        static final List<Way> WRAPPED = List.of(KAFKAS, SELF_BALANCING);
        static final List<Way> FROM_THE_SERVICE = List.of(KAFKAS, STEERED, STEERED_CLASSIC);

        final String label;

        Way(String label) {
            this.label = label;
        }

        private Map<String, Object> settings(int windowSeconds) {
            return switch (this) {
                case KAFKAS, STEERED_CLASSIC ->
                    Map.of("partition.assignment.strategy", CooperativeStickyAssignor.class.getName());
                case SELF_BALANCING ->
                    Map.of(
                            "partition.assignment.strategy",
                            WeightedConsumerAssignor.class.getName(),
                            "allot.window.ms",
                            1000 * windowSeconds);
                case STEERED -> Map.of("group.protocol", "consumer", "group.remote.assignor", "allot-weighted");
            };
        }
    }

    /** With Kafka's own heartbeat, which sets how long a handover takes under KIP-848. */
    static Broker broker() throws IOException, InterruptedException {
        return new Broker("group.consumer.heartbeat.interval.ms=5000");
    }

    /** The built jar, or null if no group is steered. */
    static Server service(Broker broker, List<Way> ways, int windowSeconds) throws IOException {
        return ways.contains(Way.STEERED)
                ? Server.jar(
                        "allot.clusters.main.bootstrap.servers=" + broker.address(),
                        "allot.watch.groups=.*STEERED.*",
                        "allot.watch.interval=1s",
                        "allot.watch.window=" + windowSeconds + "s",
                        "allot.steer.main.groups=.*",
                        "allot.steer.main.convert-classic=true")
                : null;
    }

    /** All side by side. It returns once every member has 6 partitions, and before any record is sent. */
    static List<Race> start(Broker broker, List<Way> ways, List<Scenario> scenarios, int seeds, int windowSeconds)
            throws ExecutionException, InterruptedException {
        List<Race> races = new ArrayList<>();
        for (Scenario scenario : scenarios) {
            for (int seed = 1; seed <= seeds; seed++) {
                races.add(start(broker, ways, scenario, seed, windowSeconds));
            }
        }
        await().atMost(Duration.ofMinutes(2))
                .untilAsserted(() -> assertThat(races.stream()
                                .flatMap(race -> race.groups().stream())
                                .flatMap(group -> group.counts().stream()))
                        .containsOnly((long) Scenario.PARTITIONS / Scenario.MEMBERS));
        return races;
    }

    private static Race start(Broker broker, List<Way> ways, Scenario scenario, int seed, int windowSeconds)
            throws ExecutionException, InterruptedException {
        String name = scenario.name() + seed;
        Feed feed = new Feed(broker, name, new double[Scenario.PARTITIONS]);
        Map<Way, BusyGroup> groups = new EnumMap<>(Way.class);
        for (Way way : ways) {
            groups.put(way, new BusyGroup(broker, name + "-" + way, feed, scenario.costs(seed)));
            for (double speed : scenario.speeds(seed)) {
                groups.get(way)
                        .join(
                                speed,
                                way.settings(windowSeconds),
                                way == Way.SELF_BALANCING ? SelfBalancing::wrap : identity());
            }
        }
        return new Race(scenario, seed, feed, groups);
    }

    List<BusyGroup> groups() {
        return List.copyOf(byWay.values());
    }

    /** Traffic that needs this share of the group's time. */
    void send(double share, boolean secondHalf) {
        feed.setRates(scenario.rates(seed, share, secondHalf));
    }

    /** The busiest member's load if partitions could be cut up, or that of the heaviest partition if it is more. */
    double perfect() {
        double[] costs = scenario.costs(seed);
        DoubleSummaryStatistics loads = IntStream.range(0, costs.length)
                .mapToDouble(partition -> feed.rates()[partition] * costs[partition])
                .summaryStatistics();
        return Math.max(
                loads.getMax(),
                loads.getSum() / Arrays.stream(scenario.speeds(seed)).sum());
    }

    /** Calls the observer at the end of each second, counting from 1. */
    static void watch(int seconds, IntConsumer observer) throws InterruptedException {
        long start = System.nanoTime();
        for (int second = 1; second <= seconds; second++) {
            TimeUnit.NANOSECONDS.sleep(start + second * 1_000_000_000L - System.nanoTime());
            observer.accept(second);
        }
    }

    static void finish(List<Race> races) {
        races.forEach(race -> race.feed.close());
        races.forEach(race -> race.groups().forEach(BusyGroup::assertEveryRecordReadByOneOwnerAtATime));
        races.parallelStream().forEach(race -> race.groups().forEach(BusyGroup::close));
        System.out.println("\nNo record was lost, and no partition had two readers.");
    }
}
