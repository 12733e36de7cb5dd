package dev.allot.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.assign.fleet.Processes;
import dev.allot.client.FleetWorker;
import dev.allot.plugin.Broker;
import dev.allot.testing.Api;
import dev.allot.testing.Server;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Handovers, crashes and balance of a fleet on default settings, beside KIP-848 and rendezvous hashing. */
final class FleetReport {
    private static final int ITEMS = 48;
    private static final int ROUNDS = 6;
    private static final int SEED = Integer.getInteger("firstSeed", 0);

    private FleetReport() {}

    static void run() throws Exception {
        try (Server allot = Server.jar();
                Broker broker = new Broker("group.consumer.heartbeat.interval.ms=5000\n");
                Processes workers = new Processes()) {
            CompletableFuture<double[]> kafka = CompletableFuture.supplyAsync(() -> gapsInKafka(broker));
            List<Balanced> fleets = IntStream.range(SEED, SEED + 5)
                    .mapToObj(seed -> new Balanced(allot.api(), seed))
                    .toList();
            for (int round = -3; round < ROUNDS; round++) {
                workers.start(
                        round % 2 == 0 ? Processes.Client.PYTHON : Processes.Client.JAVA, allot.api(), "moves", ITEMS);
                if (round >= -1) {
                    workers.awaitAllRunning(ITEMS);
                }
                if (round >= 0) {
                    Thread.sleep(12_000);
                    workers.drain(workers.alive.get(0));
                }
            }
            Table.head("a planned move", "moves", "median gap, ms", "99th percentile, ms");
            gapRow("a fleet", gaps(workers));
            gapRow("KIP-848", kafka.get());

            double[] recoveries = new double[4];
            for (int crash = 0; crash < recoveries.length; crash++) {
                Thread.sleep(700L * crash);
                long at = System.nanoTime();
                workers.kill(workers.alive.get(0));
                workers.start(Processes.Client.PYTHON, allot.api(), "moves", ITEMS);
                Set<String> lost = workers.entries().values().stream()
                        .map(all -> all.get(all.size() - 1))
                        .filter(last -> !last.worker().isAlive())
                        .map(Processes.Entry::item)
                        .collect(Collectors.toSet());
                workers.awaitAllRunning(ITEMS);
                Map<String, List<Processes.Entry>> entries = workers.entries();
                recoveries[crash] = lost.stream()
                                .mapToLong(item -> entries.get(item).stream()
                                                .filter(entry -> entry.at() > at
                                                        && entry.event().equals("start"))
                                                .findFirst()
                                                .orElseThrow()
                                                .at()
                                        - at)
                                .max()
                                .orElseThrow()
                        / 1e9;
            }
            System.out.printf("%nAfter a crash, all items ran again in %s seconds.%n", Arrays.toString(recoveries));

            Table.head("seed", "the busiest worker over the best possible: a fleet", "rendezvous hashing");
            fleets.forEach(Balanced::report);
        }
    }

    private static void gapRow(String label, double[] gaps) {
        Table.row(label, gaps.length, Table.median(gaps), Table.quantile(gaps, 0.99));
    }

    private static double[] gaps(Processes workers) {
        DoubleStream.Builder gaps = DoubleStream.builder();
        workers.entries()
                .values()
                .forEach(all -> IntStream.range(1, all.size())
                        .filter(at -> all.get(at - 1).event().equals("stop"))
                        .forEach(at ->
                                gaps.add((all.get(at).at() - all.get(at - 1).at()) / 1e6)));
        return gaps.build().toArray();
    }

    /** The same joins and leaves, timed from one consumer's revocation to the next one's assignment. */
    private static double[] gapsInKafka(Broker broker) {
        broker.createTopic("moves", ITEMS);
        Map<TopicPartition, Long> revokedAt = new ConcurrentHashMap<>();
        List<Double> gaps = new CopyOnWriteArrayList<>();
        ConsumerRebalanceListener listener = new ConsumerRebalanceListener() {
            @Override
            public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
                partitions.forEach(partition -> revokedAt.put(partition, System.nanoTime()));
            }

            @Override
            public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
                partitions.stream()
                        .map(revokedAt::remove)
                        .filter(Objects::nonNull)
                        .forEach(at -> gaps.add((System.nanoTime() - at) / 1e6));
            }
        };
        Deque<AtomicBoolean> running = new ArrayDeque<>();
        Random random = new Random(SEED);
        for (int round = -3; round < ROUNDS; round++) {
            AtomicBoolean runs = new AtomicBoolean(true);
            running.add(runs);
            new Thread(() -> {
                        try (var consumer = new KafkaConsumer<>(
                                Map.<String, Object>of(
                                        "bootstrap.servers",
                                        broker.address(),
                                        "group.id",
                                        "moves",
                                        "group.protocol",
                                        "consumer"),
                                new StringDeserializer(),
                                new StringDeserializer())) {
                            consumer.subscribe(List.of("moves"), listener);
                            while (runs.get()) {
                                consumer.poll(Duration.ofMillis(20));
                            }
                        }
                    })
                    .start();
            LockSupport.parkNanos(1_000_000L * ((round < 0 ? 0 : 12_000) + random.nextInt(5000)));
            if (round >= 0) {
                running.remove().set(false);
                LockSupport.parkNanos(6_000_000_000L);
            }
        }
        double[] measured = gaps.stream().mapToDouble(gap -> gap).toArray();
        running.forEach(runs -> runs.set(false));
        return measured;
    }

    /** Eight workers with the Java client, one at 0.4 of the speed, and 200 items whose reports scatter by a fifth. */
    private static final class Balanced {
        private static final double[] SPEEDS = {0.4, 1, 1, 1, 1, 1, 1, 1};
        private final int seed;
        private final Map<String, Double> loads = new TreeMap<>();
        private final Map<String, Integer> owners = new ConcurrentHashMap<>();

        @SuppressWarnings("FutureReturnValueIgnored") // They run until the process ends.
        Balanced(Api allot, int seed) {
            this.seed = seed;
            Random random = new Random(new SplittableRandom(seed).nextLong());
            IntStream.range(0, 200)
                    .forEach(item -> loads.put("tenant-" + item, 0.015 * Math.exp(random.nextGaussian())));
            IntStream.range(0, SPEEDS.length)
                    .forEach(worker -> Executors.newSingleThreadExecutor().submit(() -> {
                        new FleetWorker(allot.base(), "balance-" + seed, item -> owners.put(item, worker), item -> {})
                                .work(loads.keySet())
                                .loads(item ->
                                        loads.get(item) / SPEEDS[worker] * Math.max(0, 1 + 0.2 * random.nextGaussian()))
                                .run();
                        return null;
                    }));
        }

        void report() {
            Table.row(
                    seed,
                    "%.3f".formatted(excess(owners::get)),
                    excess(item -> IntStream.range(0, SPEEDS.length)
                            .boxed()
                            .max(Comparator.comparing(
                                    worker -> UUID.nameUUIDFromBytes((seed + item + "@" + worker).getBytes(UTF_8))))
                            .orElseThrow()));
        }

        private double excess(Function<String, Integer> ownerOf) {
            double[] sums = new double[SPEEDS.length];
            loads.forEach((item, load) -> sums[ownerOf.apply(item)] += load / SPEEDS[ownerOf.apply(item)]);
            double total = loads.values().stream().mapToDouble(load -> load).sum();
            return Arrays.stream(sums).max().orElseThrow()
                    / Math.max(total / Arrays.stream(SPEEDS).sum(), Collections.max(loads.values()));
        }
    }
}
