package dev.allot.bench;

import dev.allot.cluster.watch.ScaledDay;
import dev.allot.cluster.watch.ScaledDay.Outcome;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A simulated day under /scale, and under KEDA's rule of lag ÷ threshold. */
final class ScalingReport {
    private static final int FIRST_SEED = Integer.getInteger("firstSeed", 200);

    private ScalingReport() {}

    static void run() {
        Table.head("seed", "day", "rule", "scaling events", "pod-hours", "99th-percentile lag, records");
        IntStream.range(FIRST_SEED, FIRST_SEED + 5).forEach(ScalingReport::compare);
    }

    private static void compare(int seed) {
        List<Outcome> ours = ScaledDay.underAllot(seed);
        Map<Boolean, Map<Integer, List<Outcome>>> theirs = Map.of(false, sweep(seed, false), true, sweep(seed, true));
        for (int day : List.of(0, 1)) {
            row(seed, day, "/scale", ours.get(day));
            for (boolean exclude : List.of(false, true)) {
                // The best is the cheapest whose lag is no worse than ours, or else the one with the least lag.
                Map.Entry<Integer, List<Outcome>> best = Collections.min(
                        theirs.get(exclude).entrySet(),
                        Map.Entry.comparingByValue(Comparator.<List<Outcome>>comparingDouble(days -> Math.max(
                                        ours.get(day).lagP99(), days.get(day).lagP99()))
                                .thenComparingDouble(days -> days.get(day).podHours())));
                row(
                        seed,
                        day,
                        "lag ÷ %,d%s".formatted(best.getKey(), exclude ? ", excludePersistentLag" : ""),
                        best.getValue().get(day));
            }
        }
    }

    private static Map<Integer, List<Outcome>> sweep(int seed, boolean exclude) {
        return IntStream.iterate(200, threshold -> threshold < 20_000, threshold -> threshold * 23 / 20)
                .boxed()
                .parallel()
                .collect(Collectors.toMap(
                        threshold -> threshold, threshold -> ScaledDay.underLagRule(seed, threshold, exclude)));
    }

    private static void row(int seed, int day, String rule, Outcome outcome) {
        Table.row(seed, day + 1, rule, outcome.events(), outcome.podHours(), outcome.lagP99());
    }
}
