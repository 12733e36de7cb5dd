package dev.allot.cluster.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.allot.plugin.Broker;
import dev.allot.plugin.Feed;
import dev.allot.testing.Api;
import dev.allot.testing.RealConsumers;
import dev.allot.testing.TestService;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * The first two laws on a real broker: no waiting record is hidden, and no healthy group is ever critical. The window
 * is 20 seconds, so a commit every 20 seconds stands for one every five minutes.
 */
@Tag("long")
class OddGroupsIT {
    private static final Duration WINDOW = Duration.ofSeconds(20);
    private static final Map<String, String> QUICK = Map.of("auto.commit.interval.ms", "300");
    private static final Map<String, String> RARE = Map.of("auto.commit.interval.ms", "20000");
    private static final Map<String, String> MANUAL = Map.of("enable.auto.commit", "false");

    private Broker broker;
    private Api api;
    private final Set<String> everCritical = new TreeSet<>();

    @Test
    void onlyGroupsForWhichRecordsWaitAreCritical() throws Exception {
        try (Broker started = new Broker();
                Feed busy = new Feed(started, "busy", new double[] {20, 20, 20});
                RealConsumers hung = new RealConsumers(started, "hung", List.of("jobs"));
                RealConsumers batch = new RealConsumers(started, "batch", List.of("once"));
                RealConsumers moved = new RealConsumers(started, "moved", List.of("once"));
                RealConsumers markers = new RealConsumers(started, "markers", List.of("transactional"));
                RealConsumers emptied = new RealConsumers(started, "emptied", List.of("purged"));
                RealConsumers sink = new RealConsumers(started, "sink", List.of(busy.topic));
                RealConsumers flink = new RealConsumers(started, "flink", List.of(busy.topic))) {
            broker = started;
            prepareLogs();
            try (TestService service = TestService.start(
                    "allot.clusters.main.bootstrap.servers=" + broker.address(),
                    "allot.watch.interval=1s",
                    "allot.watch.window=" + WINDOW.toSeconds() + "s")) {
                api = service.api();
                List.of(hung, markers, emptied).forEach(group -> group.start(1e6, MANUAL));
                List.of(batch, moved).forEach(group -> group.start(1e6, QUICK));
                sink.start(1e6, RARE);
                flink.assigns = true;
                flink.start(1e6, RARE);

                awaitStatus("stopped", "idle");
                send("sparse", 1, 3000);
                awaitStatus("batch", "healthy");
                send("once", 0, 500);
                await().atMost(WINDOW).until(() -> broker.committed("batch").containsValue(500L));
                batch.close();

                awaitStatus("hung", "critical");
                assertThat(health("hung").get("lag").asInt()).isEqualTo(28);
                awaitStatus("stopped", "critical");
                assertThat(health("stopped").get("lag").asInt()).isEqualTo(3000);
                List.of("moved", "markers", "emptied", "sink", "flink").forEach(id -> awaitStatus(id, "healthy"));
                awaitStatus("batch", "idle");
                await().during(WINDOW.multipliedBy(2))
                        .atMost(WINDOW.multipliedBy(3))
                        .until(() -> critical().size() == 2);

                assertThat(everCritical).containsExactly("hung", "stopped");
                assertThat(health("moved").get("findings").findValuesAsString("code"))
                        .containsExactly("left-topic");
                assertThat(health("moved").get("lag").asInt()).isZero();
                assertThat(health("emptied").get("lag").asInt()).isZero();
                assertThat(health("markers").get("lagSeconds").asDouble()).isZero();
                flink.close();
                awaitStatus("flink", "critical");
            }
        }
    }

    private void prepareLogs() throws Exception {
        Map.of("jobs", 4, "sparse", 2, "once", 1, "transactional", 1, "purged", 1)
                .forEach(broker::createTopic);
        // Of 32 jobs, 4 were done.
        IntStream.range(0, 4).forEach(partition -> send("jobs", partition, 8));
        broker.commit("hung", "jobs", 4, 1);
        broker.commit("stopped", "sparse", 1, 0);
        broker.commit("moved", "busy", 3, 0);
        try (var producer = LiveCase.producer(broker, Map.of("transactional.id", "markers"))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>("transactional", new byte[8])).get();
            producer.commitTransaction();
        }
        broker.commit("markers", "transactional", 1, 1);
        send("purged", 0, 5000);
        broker.commit("emptied", "purged", 1, 100);
        broker.admin
                .deleteRecords(Map.of(new TopicPartition("purged", 0), RecordsToDelete.beforeOffset(5000)))
                .all()
                .get();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Closing waits for them.
    private void send(String topic, int partition, int records) {
        try (var producer = LiveCase.producer(broker, Map.of())) {
            IntStream.range(0, records)
                    .forEach(any -> producer.send(new ProducerRecord<>(topic, partition, null, new byte[8])));
        }
    }

    private JsonNode health(String group) {
        return api.get("/clusters/main/groups/" + group + "/health").json();
    }

    private List<String> critical() {
        List<String> now = api.get("/clusters/main/health?search=critical").ok().findValuesAsString("groupId");
        everCritical.addAll(now);
        return now;
    }

    private void awaitStatus(String group, String status) {
        await().atMost(WINDOW.multipliedBy(5))
                .pollInterval(Duration.ofMillis(500))
                .untilAsserted(() -> {
                    critical();
                    assertThat(health(group).path("status").asString(""))
                            .as(() -> health(group).toString().replaceAll(",\"request\".*", ""))
                            .isEqualTo(status);
                });
    }
}
