package dev.allot.api.limits;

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
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ArrayNode;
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

    private static ObjectNode group(int id, int partitions, String prefix, int members) {
        ObjectNode request = request("cooperative-sticky", partitions).put("groupId", "g" + id);
        ArrayNode list = request.putArray("members");
        IntStream.range(0, members).forEach(member -> list.addObject().put("id", prefix + "-" + new UUID(id, member)));
        return request;
    }

    @Test
    void fullHistoryRefusesGrowthButLetsGroupsShrinkAndReplaceMembers() {
        try (TestService service = TestService.start("allot.history.budget=24KB")) {
            Api api = service.api();
            int groups = (int) IntStream.range(0, 100)
                    .takeWhile(id -> api.assign(group(id, 64, "a", 8)).status() == 200)
                    .count();
            assertThat(api.assign(group(groups, 64, "a", 8))
                            .problem(507)
                            .get("detail")
                            .asString())
                    .contains("allot.history.budget");
            api.assign(group(0, 65, "a", 8)).ok();

            for (int id = 0; id < groups; id++) {
                api.assign(group(id, 64, "a", 9)).ok();
            }
            for (int members = 8; members > 0; members--) {
                for (int id = 0; id < groups; id++) {
                    api.assign(group(id, 64, "a", members)).ok();
                    api.assign(group(id, 64, "new", members)).ok();
                }
            }
            api.assign(group(0, 64, "a", 500)).problem(507);
            api.assign(group(0, 50_000, "a", 1)).problem(507);
        }
    }

    @Test
    void idleConnectionsAndStalledUploadsHoldUpNobody() throws IOException {
        List<Socket> crowd = new ArrayList<>();
        try (TestService service = TestService.start("allot.limits.upload-grace=1h")) {
            try {
                for (int caller = 0; caller < 1100; caller++) {
                    crowd.add(service.api().connect());
                    if (caller % 4 == 0) {
                        crowd.get(caller)
                                .getOutputStream()
                                .write(
                                        "POST /assignments HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 900\r\n\r\n{"
                                                .getBytes(StandardCharsets.UTF_8));
                    }
                }

                service.api().get("/actuator/health/liveness").ok();
                service.api().assign(request("range", 20_000)).ok();
            } finally {
                for (Socket socket : crowd) {
                    socket.close();
                }
            }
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
