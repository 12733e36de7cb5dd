package dev.allot.cluster.watch;

import dev.allot.api.limits.Limits;
import dev.allot.assign.assignments.Assigner;
import dev.allot.assign.history.Leases;
import dev.allot.assign.history.MemoryLeases;
import dev.allot.cluster.kafka.Snapshot;
import dev.allot.cluster.scale.ScalePolicy;
import dev.allot.cluster.steer.ClusterSteering;
import dev.allot.cluster.steer.Coordinator;
import dev.allot.cluster.steer.GroupSteering;
import dev.allot.cluster.steer.Previews;
import dev.allot.cluster.steer.SteeringRules;
import dev.allot.diagnose.imports.ImportedMember;
import dev.allot.diagnose.sizing.Sizing;
import dev.allot.testing.TestService;
import dev.allot.traffic.load.SteeringNote;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/**
 * A seeded group under the watch, played as queues in steps of a second, so that the truth about it is known. Each member
 * works through one partition at a time, and commits on its own clock. Its assignor keeps counts even, and is sticky.
 */
final class ModelGroup implements Coordinator {
    private static final AtomicInteger CLUSTERS = new AtomicInteger();
    private static final int FETCH = 2000;
    private static final int HANDOVER_SECONDS = 4;
    private static final int REMEMBERED_SECONDS = 7200;

    final double[] rates;

    /** What a record of each partition costs, beside the usual one. */
    final double[] costs;

    final List<Worker> workers = new ArrayList<>();
    final BitSet stuck = new BitSet();

    /** Records a second, for each new member and for all together. */
    double speed;

    double sharedLimit = Double.POSITIVE_INFINITY;
    int commitSeconds = 5;
    int now;

    private final Random random;
    private final List<TopicPartition> partitions;
    private final long[] ends;
    private final double[] positions;
    private final long[] committed;
    private final int[] pausedUntil;
    private final List<long[]> endsBySecond = new ArrayList<>();
    private final Ages ages = new Ages();
    private WatchedGroup watched;
    private int interval = 10;
    private int names;
    private boolean isSteered;
    private SteeringNote note;

    /** Every note that its coordinator was brought, and how many of their visitors are still there. */
    final List<SteeringNote> notes = new ArrayList<>();

    int visitors;
    int coordinator = 1;

    /** Off for a broker whose plug-in takes no notes. */
    boolean followsNotes = true;

    private int rebalancingUntil;

    /** Off where only the queues matter. */
    boolean isWatched = true;

    final class Worker {
        final String id = "member-" + (1000 + names++);
        final List<Integer> held = new ArrayList<>();
        double speed = ModelGroup.this.speed * random.nextDouble(0.95, 1.05);
        private double nextCommit = now + random.nextDouble(commitSeconds);
        private int turn;
        private double leftOfFetch;

        private void work(double records) {
            for (int idle = 0; records > 1e-9 && idle <= held.size() && !held.isEmpty(); ) {
                int partition = held.get(turn % held.size());
                double read = stuck.get(partition) || now < pausedUntil[partition]
                        ? 0
                        : Math.min(
                                Math.min(records / costs[partition], leftOfFetch),
                                ends[partition] - positions[partition]);
                positions[partition] += read;
                leftOfFetch -= read;
                records -= read * costs[partition];
                idle = read > 0 ? 0 : idle + 1;
                if (records > 1e-9) {
                    turn++;
                    leftOfFetch = FETCH;
                }
            }
            if (now >= nextCommit) {
                nextCommit = Math.max(now, nextCommit + commitSeconds * random.nextDouble(1, 1.03));
                held.forEach(ModelGroup.this::commit);
            }
        }
    }

    ModelGroup(long seed, int size, int members, double rate, double speed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        this.speed = speed;
        rates = random.doubles(size, 0.9, 1.1).map(share -> share * rate).toArray();
        partitions = IntStream.range(0, size)
                .mapToObj(number -> new TopicPartition("t", number))
                .toList();
        costs = DoubleStream.generate(() -> 1).limit(size).toArray();
        watch(10, 300, SteeringRules.NONE, new MemoryLeases());
        ends = new long[size];
        positions = new double[size];
        committed = new long[size];
        pausedUntil = new int[size];
        resize(members);
    }

    /** Starts a new watch, with these times in seconds. */
    void watch(int interval, int window, SteeringRules rules, Leases leases) {
        this.interval = interval;
        isSteered = rules.groups() != null;
        Assigner assigner = TestService.sharedBean(Assigner.class);
        ClusterSteering steering = new ClusterSteering(
                "model-" + CLUSTERS.incrementAndGet(),
                rules,
                this,
                leases,
                assigner,
                1000L * window,
                Duration.ofMinutes(1),
                new Previews());
        watched = new WatchedGroup(
                "g",
                Periods.of(Duration.ofSeconds(window)),
                new Diagnoser(assigner, TestService.sharedBean(Limits.class)),
                new GroupSteering(steering, "g"));
    }

    @Override
    public Optional<String> obstacle(String groupId, Snapshot.Shape group) {
        return Optional.empty();
    }

    @Override
    public Visit visit(String groupId, SteeringNote brought, Visit replaced) {
        notes.add(brought);
        note = followsNotes ? brought : null;
        visitors++;
        return new Visit() {
            @Override
            public void stay() {}

            @Override
            public Optional<String> refusal() {
                return Optional.empty();
            }

            @Override
            public boolean hasJoined() {
                return true;
            }

            @Override
            public boolean hasEnded() {
                return false;
            }

            @Override
            public void leave() {
                visitors--;
            }
        };
    }

    @Override
    public void close() {}

    private void follow() {
        rebalancingUntil = now + HANDOVER_SECONDS;
        for (SteeringNote.NotedMove move : note.moves()) {
            Integer partition = move.partition().number();
            commit(partition);
            pausedUntil[partition] = rebalancingUntil;
            workers.forEach(worker -> worker.held.remove(partition));
            workers.stream()
                    .filter(worker -> SteeringNote.key(worker.id, null) == move.to())
                    .forEach(worker -> worker.held.add(partition));
        }
        note = null;
    }

    /** The share of its time that the busiest member truly needs. */
    double peak() {
        return workers.stream()
                .mapToDouble(worker -> worker.held.stream()
                                .mapToDouble(at -> rates[at] * costs[at])
                                .sum()
                        / worker.speed)
                .max()
                .orElseThrow();
    }

    void resize(int members) {
        while (workers.size() < members) {
            workers.add(new Worker());
        }
        workers.subList(members, workers.size()).clear();
        rebalance();
    }

    void stopOldest() {
        workers.remove(0);
        rebalance();
    }

    private void rebalance() {
        rebalancingUntil = now + HANDOVER_SECONDS;
        List<Integer> free =
                new ArrayList<>(IntStream.range(0, rates.length).boxed().toList());
        List<Worker> fullestFirst = new ArrayList<>(workers);
        fullestFirst.sort(Comparator.comparingInt(worker -> -worker.held.size()));
        IntUnaryOperator quota = at -> (rates.length + workers.size() - 1 - at) / workers.size();
        for (int at = 0; at < workers.size(); at++) {
            List<Integer> held = fullestFirst.get(at).held;
            held.subList(Math.min(held.size(), quota.applyAsInt(at)), held.size())
                    .clear();
            free.removeAll(held);
        }
        free.forEach(this::commit);
        Collections.shuffle(free, random);
        for (int at = 0; at < workers.size(); at++) {
            while (fullestFirst.get(at).held.size() < quota.applyAsInt(at)) {
                pausedUntil[free.get(0)] = rebalancingUntil;
                fullestFirst.get(at).held.add(free.remove(0));
            }
        }
    }

    private void commit(int partition) {
        committed[partition] = (long) positions[partition];
    }

    /** So many seconds' traffic at once. */
    void burst(double seconds) {
        for (int partition = 0; partition < ends.length; partition++) {
            double mean = rates[partition] * seconds;
            ends[partition] += mean > 10
                    ? Math.max(0, Math.round(mean + Math.sqrt(mean) * random.nextGaussian()))
                    : (long) (mean + random.nextDouble());
        }
    }

    void multiplyRates(double factor) {
        Arrays.setAll(rates, partition -> factor * rates[partition]);
    }

    void run(int seconds) {
        for (int end = now + seconds; now < end; ) {
            now++;
            if (note != null && now >= note.madeAt() / 1000 + 3) {
                follow();
            }
            burst(1);
            if (now <= REMEMBERED_SECONDS) {
                endsBySecond.add(ends.clone());
            }
            workers.forEach(worker -> worker.work(Math.min(worker.speed, sharedLimit / workers.size())));
            if (isWatched && now % interval == 0) {
                ages.clear();
                watched.add(snapshot(), ages);
                ages.prune(now * 1000L);
                watched.judge(ages);
            }
        }
    }

    private Snapshot snapshot() {
        Integer[] owners = new Integer[ends.length];
        Arrays.fill(owners, -1);
        for (int member = 0; member < workers.size(); member++) {
            for (int partition : workers.get(member).held) {
                owners[partition] = member;
            }
        }
        Snapshot.Shape shape = new Snapshot.Shape(
                List.of(new Snapshot.LiveTopic("t", Uuid.ONE_UUID, partitions, null)),
                partitions,
                workers.stream()
                        .map(worker -> new ImportedMember(worker.id, null, "consumer-g-1", null, true, null))
                        .toList(),
                List.of(owners),
                !workers.isEmpty() && now < rebalancingUntil,
                isSteered ? "allot-weighted" : "cooperative-sticky",
                isSteered ? GroupType.CONSUMER : GroupType.CLASSIC,
                coordinator);
        return new Snapshot(
                now * 1000L, shape, committed.clone(), ends.clone(), new long[ends.length], new long[ends.length]);
    }

    Verdict verdict() {
        return watched.verdict();
    }

    int replicas() {
        return verdict().scaler().replicas(ScalePolicy.DEFAULT).replicas();
    }

    long committed(int partition) {
        return committed[partition];
    }

    long lag(int partition) {
        return ends[partition] - committed[partition];
    }

    /** The age of the oldest record that is not committed. */
    int trueLagSeconds() {
        return IntStream.range(0, ends.length)
                .map(partition -> now
                        - 1
                        - Sizing.first(
                                0, now - 1, second -> endsBySecond.get(second)[partition] > committed[partition]))
                .max()
                .orElseThrow();
    }
}
