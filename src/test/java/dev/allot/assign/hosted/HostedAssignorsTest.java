package dev.allot.assign.hosted;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.allot.api.limits.Limits;
import dev.allot.core.group.Group;
import dev.allot.core.strategy.RangeStrategy;
import dev.allot.plugin.SpreadConsumerAssignor;
import dev.allot.plugin.StickyConsumerAssignor;
import dev.allot.testing.Api;
import dev.allot.testing.Oracle;
import dev.allot.testing.RandomGroups;
import dev.allot.testing.Score;
import dev.allot.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.GroupSubscription;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.coordinator.group.api.assignor.GroupAssignment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.bind.Binder;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class HostedAssignorsTest {
    private static final String KAFKA = "org.apache.kafka.clients.consumer.";
    private static final Limits LIMITS = new Binder().bindOrCreate("allot.limits", Limits.class);
    private static final Semaphore UNSTICK = new Semaphore(0);
    private static final AtomicInteger STUCK = new AtomicInteger();

    public static class Stuck extends RangeAssignor {
        @Override
        public GroupAssignment assign(Cluster cluster, GroupSubscription subscriptions) {
            STUCK.incrementAndGet();
            UNSTICK.acquireUninterruptibly();
            return super.assign(cluster, subscriptions);
        }
    }

    private static ObjectNode request(String strategy) {
        return Api.json(
                "{'strategy': '%s', 'topics': [{'name': 't', 'partitions': 4}], 'members': [{'id': 'a'}, {'id': 'b'}], 'previous': {'b': {'t': [0, 1, 2, 3]}}}",
                strategy);
    }

    @Test
    void kafkasOwnClassesWorkAndSeeWhoHoldsWhat() {
        try (TestService service = TestService.start(
                "allot.assignors.their-sticky.class-name=" + KAFKA + "StickyAssignor",
                "allot.assignors.their-cooperative.class-name=" + KAFKA + "CooperativeStickyAssignor")) {
            for (String strategy : List.of("their-sticky", "their-cooperative")) {
                JsonNode answer = service.api().assign(request(strategy)).ok();
                assertThat(answer.get("assignment")).isEqualTo(Api.json("{'a': {'t': [2, 3]}, 'b': {'t': [0, 1]}}"));
                assertThat(answer.has("plan")).isEqualTo(strategy.endsWith("cooperative"));
            }
        }
    }

    /** The adapter here and the plug-in are each other's reverse, so this proves both. */
    @ParameterizedTest(name = "spread: {0}")
    @ValueSource(booleans = {false, true})
    void ourOwnConsumerAssignorsReachTheServicesScore(boolean spread) {
        Supplier<ConsumerPartitionAssignor> maker = spread ? SpreadConsumerAssignor::new : StickyConsumerAssignor::new;
        for (int seed = 0; seed < 500; seed++) {
            Group group = new RandomGroups(seed).withRacks(seed % 2 == 0).afterChurn(new RangeStrategy()::assign);
            assertThat(Score.of(group, new HostedStrategy("plug-in", maker, LIMITS).assign(group)))
                    .as("seed %d", seed)
                    .isEqualTo(Oracle.byOrTools(group, spread).orElseThrow());
        }
    }

    @Test
    void aTeamsJarIsLoadedMadeAnewAndChecked(@TempDir Path folder) throws IOException {
        Path source = Files.writeString(folder.resolve("Team.java"), """
                import java.util.*;
                import org.apache.kafka.common.*;

                public class Team extends org.apache.kafka.clients.consumer.internals.AbstractPartitionAssignor implements Configurable {
                    private String[] takers;
                    private int next;
                    public String name() { return "team"; }
                    public void configure(Map<String, ?> settings) { takers = settings.get("team.takers").toString().split(" "); }
                    public Map<String, List<TopicPartition>> assign(Map<String, Integer> sizes, Map<String, Subscription> members) {
                        List<TopicPartition> all = new ArrayList<>();
                        while (next < sizes.get("t")) all.add(new TopicPartition("t", next++));
                        Map<String, List<TopicPartition>> given = new HashMap<>();
                        for (String taker : takers) given.put(taker, all);
                        return given;
                    }
                }""");
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        Path jar = folder.resolve("team.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry("Team.class"));
            Files.copy(folder.resolve("Team.class"), out);
        }

        Stream<String> listed = Map.of("one", "a", "twice", "a b").entrySet().stream()
                .flatMap(entry -> Stream.of(
                                "class-name=Team", "jars=" + jar, "properties.team.takers=" + entry.getValue())
                        .map(setting -> "allot.assignors." + entry.getKey() + "." + setting));
        try (TestService service = TestService.start(
                Stream.concat(listed, Stream.of("logging.level.dev.allot=off")).toArray(String[]::new))) {
            for (int call = 0; call < 2; call++) {
                assertThat(service.api().assign(request("one")).ok().get("assignment"))
                        .isEqualTo(Api.json("{'a': {'t': [0, 1, 2, 3]}, 'b': {}}"));
            }
            assertThat(service.api()
                            .assign(request("twice"))
                            .problem(500)
                            .get("type")
                            .asString())
                    .endsWith("strategy-failed");
        }
    }

    @Test
    void oneThatNeverReturnsHoldsOnlySoManyThreads() {
        try (TestService service = TestService.start(
                "allot.assignors.stuck.class-name=" + Stuck.class.getName(),
                "allot.limits.deadline=1s",
                "allot.limits.admission-wait=10ms",
                "allot.limits.assignor-threads=1")) {
            assertThat(service.api()
                            .assign(request("stuck"))
                            .problem(503)
                            .get("type")
                            .asString())
                    .endsWith("out-of-time");
            assertThat(service.api()
                            .assign(request("stuck"))
                            .problem(503)
                            .get("type")
                            .asString())
                    .endsWith("busy");
            assertThat(STUCK).hasValue(1);
            service.api().assign(request("range")).ok();

            UNSTICK.release(100);
            await().until(() -> service.api().assign(request("stuck")).status() == 200);
        }
    }

    @Test
    void aClashOrAWrongClassStopsTheStart() {
        assertThatThrownBy(() -> TestService.start(
                        "logging.level.org.springframework=off",
                        "allot.assignors.round-robin.class-name=" + KAFKA + "RangeAssignor"))
                .hasStackTraceContaining("Two strategies answer");
        assertThatThrownBy(() -> TestService.start(
                        "logging.level.org.springframework=off", "allot.assignors.odd.class-name=java.lang.String"))
                .hasStackTraceContaining("allot.assignors.odd: class-name must be");
    }
}
