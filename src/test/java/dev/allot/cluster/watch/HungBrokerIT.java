package dev.allot.cluster.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.allot.plugin.Broker;
import dev.allot.testing.RealConsumers;
import dev.allot.testing.Server;
import dev.allot.testing.TestService;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.admin.NewTopic;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Brokers that stop answering, with their connections open. */
@Tag("long")
class HungBrokerIT {

    @Test
    void oneHungBrokerHoldsUpNoOtherGroupAndAHungClusterIsStale() throws Exception {
        Map<String, String> quick = Map.of("auto.commit.interval.ms", "500");
        try (Broker broker = new Broker();
                LiveCase well = new LiveCase(broker, "well", quick);
                RealConsumers cutOff = new RealConsumers(broker, "cut-off", List.of("far"));
                TestService service = TestService.start(
                        "allot.clusters.main.bootstrap.servers=" + broker.address(),
                        "allot.limits.cluster-timeout=3s",
                        "allot.watch.interval=1s",
                        "allot.watch.window=15s")) {
            Function<String, JsonNode> health = group -> service.api()
                    .get("/clusters/main/groups/" + group + "/health")
                    .json();
            ConditionFactory patiently = await().atMost(Duration.ofMinutes(2)).pollInterval(Duration.ofMillis(300));
            Runnable awaitWell = () -> patiently.until(
                    () -> health.apply(well.id).get("status").asString().equals("healthy"));
            // Kafka's own topic must not come to lie on the second broker.
            awaitWell.run();

            try (Server second = broker.addNode()) {
                broker.awaitNodes(2);
                broker.admin
                        .createTopics(List.of(new NewTopic("far", Map.of(0, List.of(2)))))
                        .all()
                        .get();
                cutOff.start(1e6, quick);
                patiently.until(
                        () -> health.apply(cutOff.id).get("status").asString().equals("healthy"));
                second.signal("STOP");
                patiently.until(() -> health.apply(cutOff.id)
                        .path("findings")
                        .findValuesAsString("code")
                        .contains("offline-partition"));
                awaitWell.run();
            }

            broker.server.signal("STOP");
            try {
                patiently.until(() -> service.api()
                        .get("/clusters/main/health")
                        .ok()
                        .get("stale")
                        .asBoolean());
                assertThat(health.apply(well.id).get("status").asString()).isEqualTo("unclear");
                assertThat(health.apply(well.id).has("recommendation")).isFalse();
                assertThat(health.apply(cutOff.id).get("status").asString()).isEqualTo("critical");
                service.api().get("/clusters/main/groups/well/scale").problem(503);
                assertThat(service.api().get("/actuator/prometheus").text())
                        .contains("allot_watch_stale{kafka_cluster=\"main\"} 1.0", "code=\"offline-partition\"")
                        .doesNotContain("allot_watch_lag_seconds{");
            } finally {
                broker.server.signal("CONT");
            }
            patiently.until(
                    () -> service.api().get("/clusters/main/groups/well/scale").status() == 200);
        }
    }
}
