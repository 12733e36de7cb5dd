package dev.allot.bench;

import static java.util.function.UnaryOperator.identity;
import static org.awaitility.Awaitility.await;

import dev.allot.plugin.Broker;
import dev.allot.plugin.BusyGroup;
import dev.allot.plugin.Feed;
import dev.allot.plugin.Scenario;
import dev.allot.plugin.SelfBalancing;
import dev.allot.plugin.WeightedConsumerAssignor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;

/** Two groups that read the very same records: one under Kafka's cooperative-sticky, and one self-balancing. */
record Race(Scenario scenario, int seed, Feed feed, BusyGroup kafkas, BusyGroup ours) {

    /** All side by side. It returns once every member has 6 partitions, and before any record is sent. */
    static List<Race> start(Broker broker, List<Scenario> scenarios, int seeds, int windowSeconds)
            throws ExecutionException, InterruptedException {
        List<Race> races = new ArrayList<>();
        for (Scenario scenario : scenarios) {
            for (int seed = 1; seed <= seeds; seed++) {
                races.add(start(broker, scenario, seed, windowSeconds));
            }
        }
        await().atMost(Duration.ofMinutes(5))
                .until(() -> races.stream()
                        .flatMap(race -> race.groups().stream())
                        .flatMap(group -> group.counts().stream())
                        .allMatch(count -> count == Scenario.PARTITIONS / Scenario.MEMBERS));
        return races;
    }

    private static Race start(Broker broker, Scenario scenario, int seed, int windowSeconds)
            throws ExecutionException, InterruptedException {
        String name = scenario.name() + seed;
        Feed feed = new Feed(broker, name, new double[Scenario.PARTITIONS]);
        BusyGroup kafkas = new BusyGroup(broker, name + "-kafka", feed, scenario.costs(seed));
        BusyGroup ours = new BusyGroup(broker, name + "-allot", feed, scenario.costs(seed));
        for (double speed : scenario.speeds(seed)) {
            kafkas.join(speed, settings(CooperativeStickyAssignor.class, windowSeconds), identity());
            ours.join(speed, settings(WeightedConsumerAssignor.class, windowSeconds), SelfBalancing::wrap);
        }
        return new Race(scenario, seed, feed, kafkas, ours);
    }

    private static Map<String, Object> settings(Class<?> assignor, int windowSeconds) {
        return Map.of("partition.assignment.strategy", assignor.getName(), "allot.window.ms", 1000 * windowSeconds);
    }

    List<BusyGroup> groups() {
        return List.of(kafkas, ours);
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
