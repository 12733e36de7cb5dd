package dev.allot.limits;

import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.allot.core.Cancellation;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.strategy.RangeStrategy;
import dev.allot.core.strategy.Strategy;
import dev.allot.testing.Api;
import dev.allot.testing.TestService;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class OverloadTest {
    /** Works until it is released or stopped. */
    private static final class Slow implements Strategy {
        final AtomicInteger running = new AtomicInteger();
        volatile boolean released;

        @Override
        public String name() {
            return "slow";
        }

        @Override
        public Assignment assign(Group group) {
            running.incrementAndGet();
            try {
                while (!released) {
                    Cancellation.check();
                    LockSupport.parkNanos(1_000_000);
                }
                return new RangeStrategy().assign(group);
            } finally {
                running.decrementAndGet();
            }
        }
    }

    private final Slow slow = new Slow();

    private static ObjectNode request(String strategy, int partitions) {
        return json(
                "{'strategy': '%s', 'topics': [{'name': 't', 'partitions': %d}], 'members': [{'id': 'a'}]}",
                strategy, partitions);
    }

    private CompletableFuture<Api.Reply> startSlow(Api api, int partitions) {
        CompletableFuture<Api.Reply> reply =
                CompletableFuture.supplyAsync(() -> api.assign(request("slow", partitions)));
        await().until(() -> slow.running.get() == 1);
        return reply;
    }

    @Test
    void theDeadlineStopsTheWorkAndRecordsNothing() {
        try (TestService service =
                TestService.start(List.of(slow), "allot.limits.deadline=1s", "server.tomcat.threads.max=1")) {
            Api.Reply reply = service.api().assign(request("slow", 1).put("groupId", "g"));

            assertThat(reply.problem(503).get("type").asString()).endsWith("out-of-time");
            assertThat(reply.header("Retry-After")).isEqualTo("1");
            assertThat(slow.running).hasValue(0);
            service.api().get("/groups/g").problem(404);
            service.api().assign(request("spread", 1)).ok();
        }
    }

    @Test
    void largeRequestsTakeTurnsWhileSmallOnesAreServed() {
        try (TestService service =
                TestService.start(List.of(slow), "allot.limits.memory=10MB", "allot.limits.admission-wait=100ms")) {
            Api api = service.api();
            CompletableFuture<Api.Reply> holder = startSlow(api, 100_000);

            assertThat(api.assign(request("range", 100_000))
                            .problem(503)
                            .get("type")
                            .asString())
                    .endsWith("busy");
            assertThat(api.assign(request("range", 1_000_000))
                            .problem(413)
                            .get("limit")
                            .asString())
                    .isEqualTo("allot.limits.memory");
            api.assign(request("range", 10)).ok();
            api.get("/actuator/health/liveness").ok();

            slow.released = true;
            holder.join().ok();
            await().until(() -> api.metric("allot_admission_reserved_bytes") == 0);
            api.assign(request("range", 100_000)).ok();
        }
    }

    @Test
    void aGenerationThatCouldNotBeLoadedAgainIsNotRecorded() {
        try (TestService service = TestService.start("allot.limits.memory=10MB")) {
            service.api().assign(request("range", 160_000)).ok();
            service.api().assign(request("range", 160_000).put("groupId", "g")).problem(413);
            service.api().get("/groups/g").problem(404);
        }
    }

    @Test
    void fullHistoryRefusesNewGroupsButServesOldOnes() {
        try (TestService service = TestService.start("allot.history.budget=8KB")) {
            Api api = service.api();
            Api.Reply refused = IntStream.range(0, 100)
                    .mapToObj(i -> api.assign(request("range", 4).put("groupId", "g" + i)))
                    .filter(reply -> reply.status() != 200)
                    .findFirst()
                    .orElseThrow();

            assertThat(refused.problem(507).get("detail").asString()).contains("allot.history.budget");
            assertThat(api.assign(request("range", 5).put("groupId", "g0"))
                            .ok()
                            .get("generation")
                            .asInt())
                    .isEqualTo(2);
        }
    }

    @Test
    void shutdownFinishesRequestsInFlight() {
        TestService service = TestService.start(List.of(slow));
        Api api = service.api();
        CompletableFuture<Api.Reply> inFlight = startSlow(api, 1);
        Thread shutdown = new Thread(service::close);
        shutdown.start();
        await().untilAsserted(
                        () -> assertThatThrownBy(() -> api.connect().close()).isInstanceOf(IOException.class));

        slow.released = true;
        inFlight.join().ok();
        await().until(() -> !shutdown.isAlive());
    }
}
