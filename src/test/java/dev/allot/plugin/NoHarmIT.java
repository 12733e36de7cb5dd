package dev.allot.plugin;

import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.allot.plugin.BusyGroup.Habit;
import dev.allot.testing.Logged;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.DoubleStream;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** On a real broker, a wrapped group and an unwrapped control under Kafka's assignor read the same records. */
@Execution(ExecutionMode.CONCURRENT)
class NoHarmIT {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Habit PLAIN = (consumer, records, work) -> work.run();

    /** With records of 100 ms, a full batch takes 8 seconds. */
    private static final Map<String, Object> LONG_BATCHES =
            Map.of("session.timeout.ms", 6000, "max.poll.records", 80, "auto.commit.interval.ms", 500);

    private static Broker broker;
    private static Logged logged;

    private final List<AutoCloseable> opened = new ArrayList<>();
    private Feed feed;
    private BusyGroup ours;
    private BusyGroup control;

    @BeforeAll
    static void startBroker() throws Exception {
        broker = new Broker();
        logged = new Logged("dev.allot.plugin");
    }

    @AfterAll
    static void stopBroker() {
        logged.close();
        broker.close();
    }

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    private void start(String name, int partitions, double cost) throws Exception {
        double[] costs = DoubleStream.generate(() -> cost).limit(partitions).toArray();
        feed = new Feed(broker, name, new double[partitions]);
        ours = new BusyGroup(broker, name, feed, costs);
        control = new BusyGroup(broker, "control-" + name, feed, costs);
        opened.addAll(List.of(feed, ours, control));
    }

    private static Map<String, Object> settings(Class<?> assignor, Map<String, Object> more) {
        Map<String, Object> settings = new HashMap<>(Map.of(
                "partition.assignment.strategy",
                assignor.getName(),
                "heartbeat.interval.ms",
                500,
                "allot.window.ms",
                2000));
        settings.putAll(more);
        return settings;
    }

    private void joinBoth(Map<String, Object> more, Habit inOurs, Habit inControl) {
        ours.join(1, settings(WeightedConsumerAssignor.class, more), SelfBalancing::wrap, inOurs);
        control.join(1, settings(CooperativeStickyAssignor.class, more), identity(), inControl);
    }

    private void joinBoth(Map<String, Object> more) {
        joinBoth(more, PLAIN, PLAIN);
    }

    private void awaitCounts(Integer... counts) {
        ours.awaitCounts(counts);
        control.awaitCounts(counts);
    }

    private void sendToEach(double rate) {
        feed.setRates(DoubleStream.of(feed.rates()).map(old -> rate).toArray());
    }

    /** Traffic for the partitions of one of our members, and a trickle for the others. */
    private void sendTo(int member, double rate) {
        double[] rates =
                DoubleStream.of(feed.rates()).map(old -> Math.max(old, 0.2)).toArray();
        for (int partition : ours.holdings().get(member)) {
            rates[partition] = rate;
        }
        feed.setRates(rates);
    }

    private void assertNeitherRebalancesFor(int seconds) throws InterruptedException {
        List<Integer> generations = List.of(ours.generation(), control.generation());
        Thread.sleep(seconds * 1000L);
        assertThat(List.of(ours.generation(), control.generation())).isEqualTo(generations);
        assertThat(ours.expulsions() + control.expulsions()).isZero();
    }

    @Test
    void balancedMembersWithLongBatchesAreLeftAloneAndToldWhatWouldShortenThem() throws Exception {
        start("long-even", 4, 0.1);
        joinBoth(LONG_BATCHES);
        joinBoth(LONG_BATCHES);
        awaitCounts(2, 2);
        sendToEach(100);
        await().until(() -> ours.lag() > 1000);
        sendToEach(4);

        assertNeitherRebalancesFor(40);
        assertThat(logged.lines())
                .anyMatch(line -> line.matches("WARN long-even-0 takes up to .*max.poll.records=[56]\\..*"));
    }

    /** The control shows what such an ask does without the wrapper's guard. */
    @Test
    void aMemberWithLongBatchesIsRelievedAndNotExpelled() throws Exception {
        start("long-hot", 4, 0.1);
        ours.join(1, settings(WeightedConsumerAssignor.class, LONG_BATCHES), SelfBalancing::wrap);
        ours.join(1, settings(WeightedConsumerAssignor.class, LONG_BATCHES), SelfBalancing::wrap);
        control.join(
                1, settings(CooperativeStickyAssignor.class, LONG_BATCHES), identity(), (consumer, records, work) -> {
                    work.run();
                    if (records.count() == 80) {
                        consumer.enforceRebalance();
                    }
                });
        ours.awaitCounts(2, 2);
        int moves = ours.moves();
        sendTo(0, 15);

        await().atMost(PATIENCE).until(() -> ours.moves() > moves && control.expulsions() > 0);
        Thread.sleep(8000);
        ours.assertEveryRecordReadByOneOwnerAtATime();
        assertThat(ours.expulsions()).isZero();
    }

    @Test
    void nobodyAsksWhileAnUnwrappedMemberHasLongBatches() throws Exception {
        start("long-peer", 6, 0.01);
        Map<String, Object> settings = settings(WeightedConsumerAssignor.class, LONG_BATCHES);
        ours.join(1, settings, SelfBalancing::wrap);
        ours.join(1, settings, SelfBalancing::wrap);
        ours.join(0.1, settings, identity());
        for (double speed : new double[] {1, 1, 0.1}) {
            control.join(speed, settings(CooperativeStickyAssignor.class, LONG_BATCHES), identity());
        }
        awaitCounts(2, 2, 2);
        sendTo(2, 100);
        Thread.sleep(2000);
        sendTo(0, 75);

        assertNeitherRebalancesFor(35);
        assertThat(logged.lines()).anyMatch(line -> line.matches("WARN long-peer-0 holds back .* long-peer-2-.*"));
    }

    @Test
    void aBusyTransactionalGroupHasNoTransactionAborted() throws Exception {
        AtomicInteger committed = new AtomicInteger();
        AtomicInteger aborted = new AtomicInteger();
        start("transactions", 4, 0.02);
        for (int member = 0; member < 2; member++) {
            joinBoth(
                    Map.of("enable.auto.commit", false),
                    inTransactions("ours" + member, committed, aborted),
                    inTransactions("control" + member, new AtomicInteger(), aborted));
        }
        awaitCounts(2, 2);
        sendToEach(17);

        assertNeitherRebalancesFor(25);
        assertThat(committed).hasValueGreaterThan(10);
        assertThat(aborted).hasValue(0);
    }

    private Habit inTransactions(String id, AtomicInteger committed, AtomicInteger aborted) {
        var producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", broker.address(), "transactional.id", id),
                new ByteArraySerializer(),
                new ByteArraySerializer());
        opened.add(producer);
        producer.initTransactions();
        return (consumer, records, work) -> {
            if (!records.isEmpty()) {
                producer.beginTransaction();
                work.run();
                try {
                    producer.sendOffsetsToTransaction(records.nextOffsets(), consumer.groupMetadata());
                    producer.commitTransaction();
                    committed.incrementAndGet();
                } catch (CommitFailedException e) {
                    producer.abortTransaction();
                    aborted.incrementAndGet();
                }
            }
        };
    }

    /** Members hear of a rebalance at different times, and read on until the last one has. */
    static Map<String, Object> staggered(int member) {
        return Map.of("max.poll.records", 5, "heartbeat.interval.ms", 200 + 700 * member);
    }

    /** Members join one by one, while those that must give them partitions are busy. */
    @Test
    void movesRepeatNoRecordUnderAutoCommit() throws Exception {
        start("auto-commit", 12, 0.02);
        sendToEach(30);
        for (int members : List.of(1, 2, 3, 4, 6)) {
            while (ours.counts().size() < members) {
                Map<String, Object> byCount = staggered(ours.counts().size());
                ours.join(1, settings(StickyConsumerAssignor.class, byCount), SelfBalancing::wrap);
                control.join(1, settings(CooperativeStickyAssignor.class, byCount), identity());
            }
            awaitCounts(Collections.nCopies(members, 12 / members).toArray(Integer[]::new));
            Thread.sleep(2000);
        }
        ours.assertEveryRecordReadByOneOwnerAtATime();
        control.assertEveryRecordReadByOneOwnerAtATime();
        assertThat(ours.duplicates()).isZero();
        assertThat(control.duplicates()).isPositive();
    }

    /** Spring commits in its own rebalance listener, which the wrapper stands around. */
    @Test
    void movesRepeatNoRecordUnderSpring() throws Exception {
        start("spring", 12, 0);
        sendToEach(30);
        SpringGroup wrapped =
                new SpringGroup(broker, "spring", feed, StickyConsumerAssignor.class, SelfBalancing::wrap);
        SpringGroup plain =
                new SpringGroup(broker, "control-spring", feed, CooperativeStickyAssignor.class, consumer -> consumer);
        opened.addAll(List.of(wrapped, plain));
        for (int members : List.of(1, 2, 3, 4, 6)) {
            wrapped.growTo(members);
            plain.growTo(members);
            await().atMost(PATIENCE).until(() -> wrapped.isEven(12) && plain.isEven(12));
            Thread.sleep(2000);
        }
        assertThat(wrapped.duplicates).hasValue(0);
        assertThat(plain.duplicates).hasValue(0);
    }

    @Test
    void anInterruptWhileTheLeaderAssignsKillsNoConsumer() throws Exception {
        start("interrupt", 4, 0);
        sendToEach(10);
        for (int member = 0; member < 2; member++) {
            ours.join(
                    1,
                    settings(InterruptedAssignor.class, Map.of("inner", WeightedConsumerAssignor.class.getName())),
                    SelfBalancing::wrap);
            control.join(
                    1,
                    settings(InterruptedAssignor.class, Map.of("inner", CooperativeStickyAssignor.class.getName())),
                    identity());
        }
        awaitCounts(2, 2);
        ours.assertEveryRecordReadByOneOwnerAtATime();
        control.assertEveryRecordReadByOneOwnerAtATime();
    }

    @Test
    void aFaultInASolverStopsNoPartition() throws Exception {
        start("fault", 4, 0);
        sendToEach(10);
        ours.join(1, settings(FailingAssignor.class, Map.of()), SelfBalancing::wrap);
        control.join(1, settings(CooperativeStickyAssignor.class, Map.of()), identity());
        awaitCounts(4);
        int generation = ours.generation();
        ours.join(1, settings(FailingAssignor.class, Map.of()), SelfBalancing::wrap);
        control.join(1, settings(CooperativeStickyAssignor.class, Map.of()), identity());

        await().atMost(PATIENCE).until(() -> ours.generation() > generation);
        control.awaitCounts(2, 2);
        ours.awaitCounts(4, 0);
        ours.assertEveryRecordReadByOneOwnerAtATime();
    }

    @Test
    void aMoveCapEndsWhereKafkasAssignorDoesAtOneStepAWindow() throws Exception {
        start("capped", 8, 0);
        sendToEach(50);
        joinWithACap();
        awaitCounts(8);
        int generation = ours.generation();
        long start = System.nanoTime();
        joinWithACap();

        awaitCounts(4, 4);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofSeconds(3 * 2));
        assertThat(ours.generation() - generation).isEqualTo(2 * ours.moves());
        assertThat(Beans.of("capped-0").getLastMoves()).isOne();
        assertNeitherRebalancesFor(5);
    }

    private void joinWithACap() {
        ours.join(1, settings(StickyConsumerAssignor.class, Map.of("allot.max.moves", 1)), SelfBalancing::wrap);
        control.join(1, settings(CooperativeStickyAssignor.class, Map.of()), identity());
    }
}
