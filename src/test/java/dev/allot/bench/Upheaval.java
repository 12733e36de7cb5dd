package dev.allot.bench;

import static java.util.Objects.requireNonNullElse;
import static java.util.function.UnaryOperator.identity;

import dev.allot.plugin.Broker;
import dev.allot.plugin.BusyGroup;
import dev.allot.plugin.Feed;
import dev.allot.testing.Api;
import dev.allot.testing.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.GroupType;
import tools.jackson.databind.JsonNode;

/**
 * Three brokers, two replicas of the built jar and a Redis, all on default settings. One group follows /scale, two hot
 * ones are steered, a third is left alone as the control, and one has stopped. Then everything is restarted in turn.
 */
final class Upheaval {
    private static final Map<String, Object> CLASSIC = Map.of();
    private static final Map<String, Object> KIP_848 =
            Map.of("group.protocol", "consumer", "group.remote.assignor", "allot-weighted");
    private static final int LOOK_SECONDS = 2;

    private record Case(Feed feed, BusyGroup group, Map<String, Object> settings) {}

    /** What was seen during one disturbance. */
    private static final class Phase {
        int longestDisagreement;
        final Set<Integer> counts = new TreeSet<>();
        final Set<String> alertChanges = new TreeSet<>();
        final Map<String, Integer> overloadedFor = new TreeMap<>();
        int classicFor;
    }

    private interface Action {
        void run() throws Exception;
    }

    private final Broker broker;
    private final List<Server> replicas;
    private final Map<String, Case> cases = new LinkedHashMap<>();
    private final Map<Server, Set<String>> alerts = new HashMap<>();
    private int disagreement;
    private volatile boolean isRolling;

    private Upheaval(Broker broker, List<Server> replicas) throws Exception {
        this.broker = broker;
        this.replicas = replicas;
        start("scaled", CLASSIC, 12, 2);
        start("modern", KIP_848, 9, 3);
        start("converted", CLASSIC, 9, 3);
        start("control", CLASSIC, 9, 3);
        start("stopped", CLASSIC, 3, 1);
    }

    static void run() throws Exception {
        try (Broker broker = Broker.ofThree();
                Server redis = Server.redis("--appendonly", "yes");
                Server one = replica(broker, redis);
                Server other = replica(broker, redis)) {
            new Upheaval(broker, List.of(one, other)).play(redis);
            Stream.of(one, other)
                    .flatMap(replica -> replica.output().lines())
                    .filter(line -> line.contains("Steering") || line.contains("ERROR"))
                    .forEach(System.out::println);
        }
    }

    private static Server replica(Broker broker, Server redis) throws IOException {
        return Server.jar(
                "allot.clusters.main.bootstrap.servers=" + broker.address(),
                "allot.steer.main.groups=modern|converted",
                "allot.steer.main.convert-classic=true",
                "allot.history.store=redis",
                "spring.data.redis.port=" + redis.port());
    }

    /** A member reads 50 records a second. */
    private void start(String id, Map<String, Object> settings, int partitions, int members) throws Exception {
        Feed feed = new Feed(broker, id, all(partitions, 2.5));
        BusyGroup group = new BusyGroup(broker, id, feed, all(partitions, 0.02));
        IntStream.range(0, members).forEach(member -> group.join(1, settings, identity()));
        group.awaitCounts(Collections.nCopies(members, partitions / members).toArray(Integer[]::new));
        cases.put(id, new Case(feed, group, settings));
    }

    private static double[] all(int count, double value) {
        return DoubleStream.generate(() -> value).limit(count).toArray();
    }

    private void play(Server redis) throws Exception {
        Table.head(
                "phase",
                "seconds",
                "replica counts",
                "they differed for, s",
                "alerts raised and resolved",
                "a member overloaded for, s",
                "classic for, s");
        phase("the traffic comes", 600, () -> {
            Thread.sleep(60_000);
            cases.get("stopped").group.stopOldest();
            cases.get("scaled").feed.setRates(all(12, 12));
            for (String id : List.of("modern", "converted", "control")) {
                double[] rates = all(9, 2.5);
                IntStream.of(cases.get(id).group.holdings().get(0)).forEach(partition -> rates[partition] = 25);
                cases.get(id).feed.setRates(rates);
            }
        });
        phase("the brokers are rolled", 90, () -> {
            for (Server node : broker.nodes()) {
                node.stop();
                node.start();
                broker.awaitNodes(3);
                Thread.sleep(20_000);
            }
        });
        phase("the consumers are rolled", 90, () -> {
            isRolling = true;
            for (int pod = 0; pod < 3; pod++) {
                List<Case> rolled = Stream.of("scaled", "modern", "converted")
                        .map(cases::get)
                        .toList();
                rolled.forEach(each -> each.group.join(1, each.settings, identity()));
                Thread.sleep(15_000);
                rolled.forEach(each -> each.group.stopOldest());
                Thread.sleep(10_000);
            }
            isRolling = false;
        });
        phase("Allot is rolled", 90, () -> {
            for (Server replica : replicas) {
                replica.stop();
                replica.start();
                Thread.sleep(10_000);
            }
        });
        phase("Redis stops for 90 seconds", 90, () -> {
            redis.stop();
            Thread.sleep(90_000);
            redis.start();
        });
        Table.head("group", "written", "lost, or read by two", "read again", "busiest member at the end", "waiting");
        cases.forEach((id, each) -> Table.row(
                id,
                Arrays.stream(each.feed.mark()).sum(),
                each.group.wrongs().size(),
                each.group.duplicates(),
                each.group.peak(),
                each.group.lag()));
    }

    /** Watches while the action runs, and for so many seconds more. */
    private void phase(String name, int after, Action action) throws Exception {
        Phase phase = new Phase();
        long began = System.nanoTime();
        FutureTask<Long> task = new FutureTask<>(() -> {
            action.run();
            return System.nanoTime() + TimeUnit.SECONDS.toNanos(after);
        });
        new Thread(task).start();
        for (long due = began;
                !task.isDone() || System.nanoTime() < task.get();
                due += TimeUnit.SECONDS.toNanos(LOOK_SECONDS)) {
            TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
            look(phase);
        }
        Table.row(
                name,
                TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began),
                phase.counts,
                phase.longestDisagreement,
                phase.alertChanges,
                phase.overloadedFor,
                phase.classicFor);
    }

    private void look(Phase phase) {
        List<Integer> counts = replicas.stream()
                .flatMap(replica -> get(replica, "/clusters/main/groups/scaled/scale").stream())
                .map(answer -> answer.get("replicas").asInt())
                .toList();
        phase.counts.addAll(counts);
        disagreement = Set.copyOf(counts).size() > 1 ? disagreement + LOOK_SECONDS : 0;
        phase.longestDisagreement = Math.max(phase.longestDisagreement, disagreement);
        counts.stream().limit(isRolling ? 0 : 1).forEach(this::scaleTo);
        replicas.forEach(replica -> get(replica, "/clusters/main/health")
                .filter(health -> health.has("readAt"))
                .ifPresent(health -> compareAlerts(replica, health, phase)));
        Stream.of("modern", "converted", "control").forEach(id -> {
            double peak = cases.get(id).group.peak();
            phase.overloadedFor.merge(id, Double.isFinite(peak) && peak > 1 ? LOOK_SECONDS : 0, Integer::sum);
        });
        phase.classicFor += isClassic() ? LOOK_SECONDS : 0;
    }

    private boolean isClassic() {
        try {
            return broker.admin
                            .describeConsumerGroups(List.of("converted"))
                            .all()
                            .get(1, TimeUnit.SECONDS)
                            .get("converted")
                            .type()
                    == GroupType.CLASSIC;
        } catch (ExecutionException | TimeoutException | InterruptedException coordinatorMoves) {
            return false;
        }
    }

    private void compareAlerts(Server replica, JsonNode health, Phase phase) {
        Set<String> now = health.get("groups")
                .valueStream()
                .flatMap(row -> row.get("findings")
                        .valueStream()
                        .map(code -> row.get("groupId").asString() + " " + code.asString()))
                .collect(Collectors.toSet());
        Set<String> before = requireNonNullElse(alerts.put(replica, now), Set.of());
        now.stream().filter(alert -> !before.contains(alert)).forEach(alert -> phase.alertChanges.add("+" + alert));
        before.stream().filter(alert -> !now.contains(alert)).forEach(alert -> phase.alertChanges.add("-" + alert));
    }

    private void scaleTo(int count) {
        BusyGroup group = cases.get("scaled").group;
        while (group.counts().size() < count) {
            group.join(1, CLASSIC, identity());
        }
        while (group.counts().size() > count) {
            group.stopOldest();
        }
    }

    private static Optional<JsonNode> get(Server replica, String path) {
        try {
            return Optional.of(replica.api().get(path))
                    .filter(reply -> reply.status() == 200)
                    .map(Api.Reply::json);
        } catch (UncheckedIOException restarting) {
            return Optional.empty();
        }
    }
}
