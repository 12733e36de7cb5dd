package dev.allot.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.plugin.control.ConsumerProxy;
import dev.allot.plugin.control.Environment;
import dev.allot.plugin.control.Wrapper;
import dev.allot.testing.Logged;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SelfBalancingTest {
    private static final TopicPartition PARTITION = new TopicPartition("t", 0);
    private static final long SECOND = 1_000_000_000;

    private long now;
    private int asked;
    private boolean wakeUpInCommit;
    private final WeightedConsumerAssignor assignor = new WeightedConsumerAssignor();
    private final List<Object> commits = new ArrayList<>();
    private final MockConsumer<String, String> inner = new MockConsumer<>("earliest") {
        @Override
        public synchronized Map<MetricName, ? extends Metric> metrics() {
            return Beans.metricsOf("mocked");
        }

        @Override
        public void enforceRebalance(String reason) {
            asked++;
            throw new IllegalStateException("a secret");
        }

        @Override
        public synchronized void commitSync(Duration limit) {
            if (wakeUpInCommit) {
                throw new WakeupException();
            }
            commits.add("everything");
        }
    };
    private final Consumer<String, String> consumer =
            ConsumerProxy.around(inner, new Environment(() -> now, Runnable::run, kafka -> null));

    @BeforeEach
    void subscribe() {
        consumer.subscribe(List.of("t"));
        inner.rebalance(List.of(PARTITION));
        consumer.seek(PARTITION, 0);
    }

    @AfterEach
    void close() {
        consumer.close();
    }

    private void joinWith(Class<?>... list) {
        joinWith(Map.of("partition.assignment.strategy", List.of(list)));
    }

    private void joinWith(Map<String, ?> settings) {
        assignor.configure(settings);
        inner.schedulePollTask(() -> {
            assignor.subscriptionUserData(Set.of("t"));
            assign(PARTITION);
        });
    }

    @SuppressWarnings("removal") // Kafka offers no other way to make the metadata.
    private void assign(TopicPartition... partitions) {
        assignor.onAssignment(
                new ConsumerPartitionAssignor.Assignment(List.of(partitions)),
                new ConsumerGroupMetadata("g", 1, "m", Optional.empty()));
    }

    /** Five minutes' records, each of which must come through. Tells the warnings. */
    private List<String> consume(Runnable work) {
        try (Logged logged = new Logged("dev.allot.plugin")) {
            for (int offset = 0; offset < 300; offset++) {
                ConsumerRecord<String, String> record = new ConsumerRecord<>("t", 0, offset, "", "");
                inner.addRecord(record);
                assertThat(consumer.poll(Duration.ZERO)).containsExactly(record);
                work.run();
            }
            return logged.lines();
        }
    }

    @Test
    void callsAndExceptionsPassThrough() {
        consumer.wakeup();
        assertThatThrownBy(() -> consumer.poll(Duration.ZERO)).isInstanceOf(WakeupException.class);
        assertThat(Wrapper.polling()).isEmpty();
        assertThat(consumer.assignment()).containsExactly(PARTITION);
        assertThat(Set.of(consumer)).contains(SelfBalancing.wrap(consumer));
        consumer.close();
        assertThat(inner.closed()).isTrue();
    }

    /** So it is under KIP-848, where a consumer has no assignor. */
    @Test
    void withoutTheAssignorItSaysOnceThatItCannotAct() {
        assertThat(consume(() -> now += SECOND))
                .singleElement()
                .asString()
                .contains("cannot act", "group.protocol=classic");
        assertThat(asked).isZero();
    }

    @Test
    void neverAsksWhileRebalancesAreEager() {
        joinWith(WeightedConsumerAssignor.class, RangeAssignor.class);
        assertThat(consume(() -> now += SECOND)).singleElement().asString().contains("eager");
        assertThat(Beans.of("mocked").rebalanceNow()).contains("cannot");
        consumer.poll(Duration.ZERO);
        assertThat(asked).isZero();
    }

    @Test
    void aFaultFailsNoPoll() {
        joinWith(WeightedConsumerAssignor.class);
        assertThat(consume(() -> Beans.of("mocked").rebalanceNow()))
                .filteredOn(line -> line.startsWith("WARN"))
                .singleElement()
                .asString()
                .contains("IllegalStateException")
                .doesNotContain("secret");
        assertThat(asked).isGreaterThan(1);
    }

    private void revoke() {
        inner.schedulePollTask(() -> inner.rebalance(List.of()));
        consumer.poll(Duration.ZERO);
    }

    @Test
    void commitsWhatItGivesUpUnderAutoCommit() {
        joinWith(WeightedConsumerAssignor.class);
        consumer.poll(Duration.ZERO);
        revoke();
        assertThat(commits).containsExactly("everything");
    }

    @Test
    void commitsNothingOfItsOwnWhereTheApplicationCommits() {
        joinWith(Map.of("enable.auto.commit", "false"));
        consume(() -> {});
        revoke();
        assertThat(commits).isEmpty();
    }

    /** Kafka handles the answer to a JoinGroup in whichever call reads it, such as a commit. */
    @Test
    void aLeaderThatAssignsOutsideItsPollStillReports() {
        joinWith(WeightedConsumerAssignor.class);
        consumer.poll(Duration.ZERO);
        assignor.assign(
                TestClusters.of(Map.of("t", 1)),
                new ConsumerPartitionAssignor.GroupSubscription(
                        Map.of("m", new ConsumerPartitionAssignor.Subscription(List.of("t")))));
        assertThat(Beans.of("mocked").getLastPeak()).isOne();
    }

    @Test
    void aWakeupThatItsCommitTookStillReachesTheApplication() {
        joinWith(WeightedConsumerAssignor.class);
        consumer.poll(Duration.ZERO);
        wakeUpInCommit = true;
        assertThatThrownBy(this::revoke).isInstanceOf(WakeupException.class);
    }

    /** It held a second partition, and has lost that by the time that it joins, so no second round follows. */
    @Test
    void aMemberWithLongBatchesReadsNothingDuringARebalanceAndReadsOnAfterIt() {
        joinWith(Map.of("partition.assignment.strategy", WeightedConsumerAssignor.class.getName()));
        consumer.poll(Duration.ZERO);
        inner.schedulePollTask(() -> assign(PARTITION, new TopicPartition("lost", 0)));
        assertThat(consume(() -> now += 40 * SECOND)).anyMatch(line -> line.contains("expelled"));
        inner.addRecord(new ConsumerRecord<>("t", 0, 300, "", ""));

        inner.schedulePollTask(() -> assignor.subscriptionUserData(Set.of("t")));
        assertThat(consumer.poll(Duration.ZERO)).isEmpty();
        assertThat(consumer.paused()).isEmpty();
        inner.schedulePollTask(() -> assign(PARTITION));
        assertThat(consumer.poll(Duration.ZERO)).hasSize(1);

        inner.schedulePollTask(() -> {
            assignor.subscriptionUserData(Set.of("t"));
            consumer.pause(List.of(PARTITION));
        });
        consumer.poll(Duration.ZERO);
        assertThat(consumer.paused()).containsExactly(PARTITION);
    }
}
