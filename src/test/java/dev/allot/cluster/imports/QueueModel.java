package dev.allot.cluster.imports;

import dev.allot.api.contract.GroupDescription;
import dev.allot.api.limits.Limits;
import dev.allot.core.Budget;
import dev.allot.diagnose.imports.Imports;
import dev.allot.diagnose.imports.ToolOutput;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A seeded group, played as queues, so that the truth about it is known. Records arrive at random. Each member works
 * through one partition at a time at its own speed, and commits on its own clock.
 */
final class QueueModel {
    enum Kind {
        HEALTHY(null),
        /** The whole group gets a burst every so often, and works it off in time. */
        BURSTS(null),
        /** It works off an old backlog. */
        DRAINING(null),
        RESTART("rebalancing"),
        SLOW("slow-member"),
        HUNG("slow-member"),
        STUCK("stuck-partition"),
        HOT("uneven-load"),
        GIANT("heavy-partition"),
        TOO_FEW("falling-behind");

        /** The finding that it calls for. */
        final String code;

        Kind(String code) {
            this.code = code;
        }
    }

    private static final List<List<Kind>> MIXES = Stream.concat(
                    Stream.of(Kind.values()).map(List::of),
                    Stream.of(
                            List.of(Kind.HEALTHY),
                            List.of(Kind.HEALTHY),
                            List.of(Kind.SLOW, Kind.HUNG),
                            List.of(Kind.SLOW, Kind.STUCK),
                            List.of(Kind.HOT, Kind.SLOW),
                            List.of(Kind.HOT, Kind.STUCK),
                            List.of(Kind.TOO_FEW, Kind.STUCK),
                            List.of(Kind.TOO_FEW, Kind.HUNG)))
            .toList();

    private static final double TICK = 0.25;
    private static final int FETCH = 2000;

    /** The first troubles member 0, and the second member 1. */
    final List<Kind> kinds;

    final int members;
    final double commitInterval;

    private final Random random;
    private final int each;
    private final double[] rates;
    private final double[] speeds;
    private final double[] nextCommit;
    private final int[] reading;
    private final double[] leftOfFetch;
    private final long[] ends;
    private final double[] positions;
    private final long[] committed;
    private final BitSet stuck = new BitSet();
    private double burstEvery = Double.POSITIVE_INFINITY;
    private double nextBurst = Double.POSITIVE_INFINITY;
    private double now;
    private int restarts;

    /** Its troubles began so many seconds ago, or up to three times that. */
    QueueModel(int seed, double troubledFor) {
        random = new Random(new SplittableRandom(seed).nextLong());
        kinds = MIXES.get(seed % MIXES.size());
        members = (int) Math.round(3 * Math.pow(20, random.nextDouble()));
        each = 4 + random.nextInt(5);
        commitInterval = random.nextInt(3) == 0 ? 5 : 1 + random.nextInt(30);
        double rate = Math.pow(10, random.nextDouble(0.7, 3));
        double busy = random.nextDouble(0.3, kinds.contains(Kind.HEALTHY) ? 0.85 : 0.55);
        rates = random.doubles((long) members * each, 0.9 * rate, 1.1 * rate).toArray();
        speeds = random.doubles(members, 0.93, 1.07)
                .map(share -> share * rate * each / busy)
                .toArray();
        nextCommit = random.doubles(members, 0, commitInterval).toArray();
        reading = new int[members];
        leftOfFetch = new double[members];
        ends = new long[rates.length];
        positions = new double[rates.length];
        committed = new long[rates.length];
        run(40, 1);
        for (int member = 0; member < kinds.size(); member++) {
            begin(kinds.get(member), member, busy);
        }
        run(troubledFor * random.nextDouble(1, 3), 1);
    }

    private void begin(Kind kind, int member, double busy) {
        int first = member * each;
        switch (kind) {
            case HEALTHY, RESTART -> {}
            case BURSTS -> {
                burstEvery = random.nextDouble(30, 90);
                nextBurst = now + random.nextDouble(burstEvery);
            }
            case DRAINING -> Arrays.setAll(ends, partition -> ends[partition] + (long) (3600 * rates[partition]));
            case SLOW -> speeds[member] *= busy * random.nextDouble(0.15, 0.7);
            case HUNG -> speeds[member] = 0;
            case STUCK -> stuck.set(first);
            case HOT -> {
                double factor = random.nextDouble(1.3, 1.6) / busy;
                IntStream.range(first, first + each).forEach(partition -> rates[partition] *= factor);
            }
            case GIANT -> rates[first] = speeds[member] * random.nextDouble(1.6, 4);
            case TOO_FEW -> {
                double factor = random.nextDouble(1.3, 2) / busy;
                Arrays.setAll(rates, partition -> factor * rates[partition]);
            }
        }
    }

    private void run(double seconds, double tick) {
        for (double end = now + seconds; now < end - 1e-9; now += tick) {
            // A burst brings half as much again as the steady traffic does.
            double covered = tick + (now >= nextBurst ? burstEvery / 2 : 0);
            nextBurst += now >= nextBurst ? burstEvery : 0;
            for (int partition = 0; partition < ends.length; partition++) {
                double mean = rates[partition] * covered;
                ends[partition] += Math.max(0, Math.round(mean + Math.sqrt(mean) * random.nextGaussian()));
            }
            for (int member = 0; member < members; member++) {
                work(member, speeds[member] * tick);
            }
        }
    }

    private void work(int member, double records) {
        for (int idle = 0; records > 1e-9 && idle <= each; ) {
            int partition = member * each + reading[member];
            double read = stuck.get(partition)
                    ? 0
                    : Math.min(Math.min(records, leftOfFetch[member]), ends[partition] - positions[partition]);
            positions[partition] += read;
            leftOfFetch[member] -= read;
            records -= read;
            idle = read > 0 ? 0 : idle + 1;
            if (records > 1e-9) {
                reading[member] = (reading[member] + 1) % each;
                leftOfFetch[member] = FETCH;
            }
        }
        if (now >= nextCommit[member]) {
            nextCommit[member] += commitInterval;
            IntStream.range(member * each, (member + 1) * each)
                    .forEach(partition -> committed[partition] = (long) positions[partition]);
        }
    }

    String id(int member) {
        return Imports.id("consumer-g-1", member + (member == 0 ? 1000 * restarts : 0));
    }

    /** Two tables, a little over a minute apart, with no word of the time. */
    GroupDescription pasted(Limits limits) {
        String first = table();
        run(random.nextDouble(60, 65), TICK);
        restarts += kinds.contains(Kind.RESTART) ? 1 : 0;
        String state =
                "GROUP COORDINATOR (ID) ASSIGNMENT-STRATEGY STATE #MEMBERS\ng b:9092 (1) cooperative-sticky Stable "
                        + members;
        return ToolOutput.read(
                        (first + table() + state).getBytes(StandardCharsets.UTF_8), null, limits, Budget.UNLIMITED)
                .get(0)
                .request()
                .group();
    }

    private String table() {
        StringBuilder table = new StringBuilder(Imports.HEADER);
        for (int partition = 0; partition < ends.length; partition++) {
            table.append("g t %d %d %d %d %s /10.0.0.%d consumer-g-1\n"
                    .formatted(
                            partition,
                            committed[partition],
                            ends[partition],
                            ends[partition] - committed[partition],
                            id(partition / each),
                            partition / each));
        }
        return table.toString();
    }

    /** As a live import sees it. */
    GroupDescription sampled(Duration sample) {
        double began = now;
        return Samples.take(sample, millis -> {
            run(millis / 1e3, TICK);
            restarts = kinds.contains(Kind.RESTART) && now - began > 5 ? 1 : 0;
            return Samples.snapshot(
                    Math.round(1000 * now),
                    IntStream.range(0, members).mapToObj(this::id).toList(),
                    committed,
                    ends);
        });
    }
}
