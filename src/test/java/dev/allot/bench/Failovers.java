package dev.allot.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.allot.assign.history.Relay;
import dev.allot.testing.Api;
import dev.allot.testing.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The built jar while Redis or Valkey fails over, hangs, or deletes a very long history. */
final class Failovers {
    private static final String[] PROMPT_SYNC = {"--repl-diskless-sync-delay", "0"};
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private Failovers() {}

    static void run() throws IOException {
        Table.head(
                "failure",
                "writes work again, ms after there is a new primary",
                "acknowledged generations lost",
                "calls that took over a second");
        for (String program : List.of("redis-server", "valkey-server")) {
            sentinel(program, "the primary hangs", (primary, sentinel) -> freeze(primary));
            sentinel(
                    program,
                    "a planned failover",
                    (primary, sentinel) -> assertThat(sentinel.tell("SENTINEL FAILOVER history"))
                            .startsWith("+OK"));
        }
        behindOneAddress(
                "the old primary is demoted", (old, promoted) -> old.tell("REPLICAOF 127.0.0.1 " + promoted.port()));
        behindOneAddress("the old primary hangs", (old, promoted) -> freeze(old));
        cluster();
        longHistory();
    }

    private static Server allot(String... redisSettings) throws IOException {
        return Server.jar(Stream.concat(
                        Stream.of("allot.history.store=redis"),
                        Stream.of(redisSettings).map(setting -> "spring.data.redis." + setting))
                .toArray(String[]::new));
    }

    private static void follow(Server replica, Server primary) {
        replica.tell("REPLICAOF 127.0.0.1 " + primary.port());
        until(replica, "INFO replication", "master_link_status:up");
    }

    private static void until(Server server, String command, String reply) {
        await().atMost(PATIENCE).until(() -> server.tell(command).contains(reply));
    }

    /** Its connections stay open, as when a machine is cut off. */
    private static void freeze(Server server) {
        try {
            new ProcessBuilder("sh", "-c", "kill -STOP " + server.process().pid())
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void sentinel(String program, String label, BiConsumer<Server, Server> failure) throws IOException {
        try (Server primary = Server.store(program, PROMPT_SYNC);
                Server replica = Server.store(program)) {
            follow(replica, primary);
            try (Server sentinel = Server.sentinel(program, primary);
                    Server allot = allot("sentinel.master=history", "sentinel.nodes=127.0.0.1:" + sentinel.port())) {
                measure("%s with Sentinel: %s".formatted(program, label), allot.api(), replica, () -> {
                    failure.accept(primary, sentinel);
                    until(sentinel, "SENTINEL GET-MASTER-ADDR-BY-NAME history", "" + replica.port());
                });
            }
        }
    }

    private static void behindOneAddress(String label, BiConsumer<Server, Server> failure) throws IOException {
        try (Server primary = Server.redis(PROMPT_SYNC);
                Server replica = Server.redis(PROMPT_SYNC);
                Relay relay = new Relay(primary.port());
                Server allot = allot("host=127.0.0.1", "port=" + relay.port())) {
            follow(replica, primary);
            measure("redis-server behind one address: " + label, allot.api(), replica, () -> {
                failure.accept(primary, replica);
                replica.tell("REPLICAOF NO ONE");
                relay.leadTo(replica.port());
            });
        }
    }

    /** The first node has the history's slot, and the last is its replica. The other two are there to vote. */
    private static void cluster() throws IOException {
        int bus = Server.freePort();
        try (Server owner = node(bus);
                Server second = node(Server.freePort());
                Server third = node(Server.freePort());
                Server replica = node(Server.freePort())) {
            owner.tell("CLUSTER ADDSLOTSRANGE 2 16383");
            second.tell("CLUSTER ADDSLOTS 0");
            third.tell("CLUSTER ADDSLOTS 1");
            List<Server> others = List.of(second, third, replica);
            others.forEach(node -> node.tell("CLUSTER MEET 127.0.0.1 %d %d".formatted(owner.port(), bus)));
            others.forEach(node -> until(node, "CLUSTER INFO", "cluster_state:ok"));
            replica.tell("CLUSTER REPLICATE "
                    + owner.tell("CLUSTER MYID").lines().toList().get(1));
            until(replica, "INFO replication", "master_link_status:up");
            others.forEach(node -> until(node, "CLUSTER NODES", "slave"));
            try (Server allot =
                    allot("cluster.nodes=127.0.0.1:%d,127.0.0.1:%d".formatted(owner.port(), second.port()))) {
                measure("redis-server in a Cluster: the primary hangs", allot.api(), replica, () -> {
                    freeze(owner);
                    until(replica, "INFO replication", "role:master");
                });
            }
        }
    }

    private static Server node(int busPort) {
        return Server.redis(
                "--cluster-enabled",
                "yes",
                "--cluster-port",
                "" + busPort,
                "--cluster-node-timeout",
                "3000",
                "--repl-diskless-sync-delay",
                "0");
    }

    /** One caller writes all the while. It has recovered when a write that was begun after the failover is on the new primary. */
    private static void measure(String label, Api api, Server promoted, Runnable failover) {
        await().atMost(PATIENCE)
                .until(() -> api.assign(LoadScript.small("g", "first")).status() == 200);
        until(promoted, "READONLY\r\nHLEN {allot}:v1:heads", ":1");
        CompletableFuture<Long> switched = CompletableFuture.supplyAsync(() -> {
            failover.run();
            return System.nanoTime();
        });
        int acknowledged = 1;
        int slow = 0;
        for (long call = 0, end = System.nanoTime() + PATIENCE.toNanos(); System.nanoTime() < end; call++) {
            boolean isAfter = switched.isDone();
            long start = System.nanoTime();
            Api.Reply reply = api.assign(LoadScript.small("g", "m" + call));
            slow += System.nanoTime() - start > 1e9 ? 1 : 0;
            assertThat(reply.status()).as(reply.text()).isIn(200, 503);
            if (reply.status() == 200) {
                acknowledged++;
                int generation = reply.json().get("generation").asInt();
                if (isAfter && promoted.tell("HGET {allot}:v1:heads g").contains("\n" + generation + ":")) {
                    long millis = (System.nanoTime() - switched.join()) / 1_000_000;
                    // A write that timed out may have landed, so there can be more than were acknowledged.
                    Table.row(label, millis, Math.max(0, acknowledged - generation), slow);
                    assertThat(millis).isLessThan(5000);
                    return;
                }
            }
            LockSupport.parkNanos(50_000_000);
        }
        switched.join();
        throw new AssertionError("No recovery: " + label);
    }

    /** The group's first generation is copied within Redis, which takes seconds where requests would take minutes. */
    private static void longHistory() throws IOException {
        try (Server redis = Server.redis();
                Server allot = allot("host=127.0.0.1", "port=" + redis.port())) {
            Api api = allot.api();
            api.assign(LoadScript.small("g", "first")).ok();
            String copy = """
                    local function on(command, key, ...) return redis.call(command, '{allot}:v1:' .. key, ...) end
                    local summary, body = on('HGET', 'summaries', '1:g'), on('HGET', 'bodies', '1:g')
                    for n = 2, 400000 do
                      on('HSET', 'summaries', n .. ':g', summary) on('HSET', 'bodies', n .. ':g', body)
                      on('ZADD', 'superseded', n, (n - 1) .. ':g')
                    end
                    on('HINCRBY', 'totals', 'bytes', 399999 * (257 + #summary + #body))
                    on('HSET', 'heads', 'g', '400000:token')""".replace('\n', ' ');
            redis.tell("CONFIG SET lua-time-limit 60000\r\nEVAL \"%s\" 0\r\nCONFIG SET latency-monitor-threshold 1"
                    .formatted(copy));
            api.get("/groups/g/generations/400000").ok();

            long start = System.nanoTime();
            assertThat(api.delete("/groups/g").status()).isEqualTo(204);
            long millis = (System.nanoTime() - start) / 1_000_000;
            long longest = Long.parseLong(
                    redis.tell("LATENCY LATEST").replaceAll("(?s).*command\\s+:\\d+\\s+:\\d+\\s+:(\\d+).*", "$1"));
            System.out.printf(
                    "%nDeleting 400,000 generations took %d ms, and held Redis for at most %d ms at a time.%n",
                    millis, longest);
            assertThat(api.metric("allot_history_size_bytes")).isZero();
            assertThat(longest).isLessThan(500);
        }
    }
}
