package dev.allot.watch;

import dev.allot.imports.Consumer;
import dev.allot.imports.Snapshot;
import dev.allot.limits.Limits;
import dev.allot.rebalance.Assigner;
import dev.allot.scale.ScalePolicy;
import dev.allot.sizing.Sizing;
import dev.allot.testing.TestService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/**
 * A seeded group under the watch, played as queues in steps of a second, so that the truth about it is known. Each member
 * works through one partition at a time, and commits on its own clock. Its assignor keeps counts even, and is sticky.
 */
final class ModelGroup {
    private static final int FETCH = 2000;
    private static final int HANDOVER_SECONDS = 4;
    private static final int REMEMBERED_SECONDS = 7200;

    final double[] rates;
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
    private final WatchedGroup watched = new WatchedGroup(
            "g",
            Periods.of(Duration.ofMinutes(5)),
            new Diagnosis.Maker(TestService.sharedBean(Assigner.class), TestService.sharedBean(Limits.class)));
    private int names;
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
                        : Math.min(Math.min(records, leftOfFetch), ends[partition] - positions[partition]);
                positions[partition] += read;
                leftOfFetch -= read;
                records -= read;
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
        ends = new long[size];
        positions = new double[size];
        committed = new long[size];
        pausedUntil = new int[size];
        resize(members);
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
            burst(1);
            if (now <= REMEMBERED_SECONDS) {
                endsBySecond.add(ends.clone());
            }
            workers.forEach(worker -> worker.work(Math.min(worker.speed, sharedLimit / workers.size())));
            if (isWatched && now % 10 == 0) {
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
                        .map(worker -> new Consumer(worker.id, null, "consumer-g-1", null, true, null))
                        .toList(),
                List.of(owners),
                !workers.isEmpty() && now < rebalancingUntil,
                "cooperative-sticky",
                GroupType.CLASSIC);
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
