package dev.allot.assign.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.allot.plugin.Broker;
import dev.allot.testing.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Real workers with both clients, around the built jar. The lease is a third of the default, to save time. */
@Tag("long")
class FleetIT {
    private static final String LEASE = "allot.fleets.lease=5s";
    private static final int ITEMS = 24;

    @Test
    void noItemHasTwoOwnersThroughCrashesPausesADeployAndARestart() throws Exception {
        try (Server allot = Server.jar(LEASE);
                Processes workers = new Processes()) {
            Process steady = workers.start(Processes.Client.PYTHON, allot.api(), "a/b", ITEMS);
            for (Processes.Client client : Processes.Client.values()) {
                Process killed = workers.start(client, allot.api(), "a/b", ITEMS);
                Process frozen = workers.start(client, allot.api(), "a/b", ITEMS);
                workers.awaitAllRunning(ITEMS);
                workers.kill(killed);
                workers.freeze(frozen);
                workers.awaitAllRunning(ITEMS);
                workers.thaw(frozen);
                workers.awaitAllRunning(ITEMS);
                assertThat(workers.output(frozen)).contains("The lease is ending");
            }
            List<Process> old = List.copyOf(workers.alive);
            for (int at = 0; at < old.size(); at++) {
                workers.start(at % 2 == 0 ? Processes.Client.PYTHON : Processes.Client.JAVA, allot.api(), "a/b", ITEMS);
                workers.drain(old.get(at));
            }
            workers.awaitAllRunning(ITEMS);
            assertThat(allot.api().get("/fleets/a%2Fb").ok().get("workers")).hasSize(3);
            assertThat(workers.output(steady)
                            .lines()
                            .filter(line -> line.contains(" start "))
                            .count())
                    .isEqualTo(workers.output(steady)
                            .lines()
                            .filter(line -> line.contains(" stop "))
                            .count());

            allot.kill();
            allot.start();
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> allot.api()
                            .get("/fleets/a%2Fb")
                            .json()
                            .at("/summary/workKnown")
                            .asBoolean(false));
            workers.awaitAllRunning(ITEMS);
            workers.assertNoOverlap();
        }
    }

    @Test
    void norThroughASentinelFailoverThatLosesWrites() throws Exception {
        try (Server primary = Server.redis("--repl-diskless-sync-delay", "0");
                Server follower = Server.redis("--replicaof", "127.0.0.1", "" + primary.port());
                Server sentinel = sentinel(primary, follower);
                Server one = replica(sentinel);
                Server other = replica(sentinel);
                Processes workers = new Processes()) {
            Process leaver = workers.start(Processes.Client.PYTHON, one.api(), "f", ITEMS);
            workers.start(Processes.Client.JAVA, other.api(), "f", ITEMS);
            workers.awaitAllRunning(ITEMS);

            // The follower can no longer log in, so it misses a join, a leave and all their grants.
            follower.tell("CONFIG SET masteruser nobody\r\nCONFIG SET masterauth wrong");
            primary.tell("CLIENT KILL TYPE replica");
            workers.start(Processes.Client.PYTHON, other.api(), "f", ITEMS);
            workers.drain(leaver);
            workers.awaitAllRunning(ITEMS);
            long written = position(primary);
            primary.kill();
            assertThat(position(follower)).isLessThan(written);

            await().atMost(Duration.ofMinutes(1))
                    .until(() -> one.api()
                            .get("/fleets/f")
                            .json()
                            .at("/summary/grantsInMs")
                            .isNumber());
            workers.start(Processes.Client.JAVA, one.api(), "f", ITEMS);
            workers.awaitAllRunning(ITEMS);
            workers.assertNoOverlap();
        }
    }

    private static long position(Server redis) {
        return Long.parseLong(redis.tell("HGET {allot}:v1:fleets:positions f")
                .lines()
                .toList()
                .get(1));
    }

    private static Server sentinel(Server primary, Server follower) throws IOException {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> follower.tell("INFO replication").contains("master_link_status:up"));
        return Server.sentinel("redis-server", primary);
    }

    private static Server replica(Server sentinel) throws IOException {
        return Server.jar(
                LEASE,
                "allot.history.store=redis",
                "spring.data.redis.sentinel.master=history",
                "spring.data.redis.sentinel.nodes=127.0.0.1:" + sentinel.port());
    }

    @Test
    void theGuidesConsumerReadsEachRecordOnceThroughMovesAndTheWatchKnowsItsWorkers() throws Exception {
        String python = Processes.kafkaPython();
        try (Broker broker = new Broker();
                Server allot = Server.jar(
                        LEASE,
                        "allot.clusters.main.bootstrap.servers=" + broker.address(),
                        "allot.watch.interval=1s",
                        "allot.watch.window=20s");
                Traffic traffic = orders(broker);
                Processes workers = new Processes()) {
            String[] command = {
                python, "docs/kafka_worker.py", allot.api().base(), broker.address(), "billing", "orders"
            };
            Process first = workers.start(command);
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> workers.output(first).contains("read "));
            Process second = workers.start(command);
            await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
                JsonNode health =
                        allot.api().get("/clusters/main/groups/billing/health").ok();
                assertThat(health.at("/request/previous")
                                .valueStream()
                                .map(share -> share.path("orders").size()))
                        .hasSize(2)
                        .allMatch(size -> size > 0);
                assertThat(health.at("/request/running/assignor").asString()).isEqualTo("fleet");
                assertThat(workers.output(second)).contains("read ");
            });
            workers.drain(first);
            long sent = traffic.stop();

            await().atMost(Duration.ofMinutes(1))
                    .until(() -> workers.lines("read").size() >= sent);
            workers.drain(second);
            assertThat(workers.lines("read").stream().map(List::of))
                    .hasSize((int) sent)
                    .doesNotHaveDuplicates();
            assertThat(broker.committed("billing").values().stream()
                            .mapToLong(offset -> offset)
                            .sum())
                    .isEqualTo(sent);
        }
    }

    private static Traffic orders(Broker broker) {
        broker.createTopic("orders", 6);
        return new Traffic(broker, "orders", new double[] {50, 50, 50, 50, 50, 50}, new double[6]);
    }
}
