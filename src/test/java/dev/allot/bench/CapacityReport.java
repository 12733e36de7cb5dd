package dev.allot.bench;

import dev.allot.plugin.Broker;
import dev.allot.plugin.BusyGroup;
import dev.allot.plugin.Scenario;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The highest input rate that each group sustains, on a real broker. The rate rises in steps. A step is sustained if no
 * member's lag grows: its lowest in the step's last third is no higher than its lowest in the middle third. Records count
 * once they are a second old. A slight overload could hide in so short a time, so no member may truly need all its time
 * either.
 */
final class CapacityReport {
    private static final int SEEDS = 3;
    private static final Path PLOT = Path.of("target/lag.svg");

    private CapacityReport() {}

    static void run(int windowSeconds) throws Exception {
        try (Broker broker = new Broker()) {
            List<Race> races = Race.start(
                    broker,
                    List.of(Scenario.HOT_KEYS, Scenario.SLOW_MEMBER, Scenario.COSTLY_RECORDS, Scenario.EVEN),
                    SEEDS,
                    windowSeconds);
            Map<BusyGroup, Integer> sustained = new HashMap<>();
            LagPlot plot = new LagPlot();
            for (int percent = 30; percent <= 100; percent += 5) {
                for (BusyGroup group : step(races, percent, windowSeconds, plot)) {
                    sustained.put(group, percent);
                }
            }
            Table.head(
                    "highest rate sustained, of the group's capacity",
                    "seed",
                    "Kafka's",
                    "ours",
                    "times Kafka's",
                    "our moves");
            for (Race race : races) {
                int kafkas = sustained.getOrDefault(race.kafkas(), 0);
                int ours = sustained.getOrDefault(race.ours(), 0);
                Table.row(
                        race.scenario().label,
                        race.seed(),
                        kafkas + "%",
                        ours + "%",
                        (double) ours / kafkas,
                        race.ours().moves());
            }
            Files.writeString(PLOT, plot.svg());
            System.out.println("\nThe plot is " + PLOT);
            Race.finish(races);
        }
    }

    /** Tells which groups sustain it. The nearer the limit, the longer it takes to catch up after a rebalance. */
    private static List<BusyGroup> step(List<Race> races, int percent, int windowSeconds, LagPlot plot)
            throws InterruptedException {
        int seconds = percent < 85 ? 18 : Math.max(45, 6 * windowSeconds);
        races.forEach(race -> race.send(percent / 100.0, false));
        Map<Race, long[]> written = new HashMap<>();
        Map<BusyGroup, List<long[]>> behind = new HashMap<>();
        Map<BusyGroup, Double> peaks = new HashMap<>();
        Race.watch(seconds, second -> {
            for (Race race : races) {
                long[] before = written.put(race, race.feed().mark());
                for (BusyGroup group : 3 * second > seconds ? race.groups() : List.<BusyGroup>of()) {
                    behind.computeIfAbsent(group, key -> new ArrayList<>()).add(group.workBehind(before));
                    peaks.merge(group, group.peak(), (last, now) -> Double.isFinite(now) ? now : last);
                }
            }
            plot.add(
                    percent,
                    races.stream()
                            .filter(race -> race.scenario() != Scenario.EVEN)
                            .toList());
        });
        return behind.keySet().stream()
                .filter(group -> peaks.get(group) < 0.999)
                .filter(group -> group.holdings().stream().noneMatch(held -> grows(behind.get(group), held)))
                .toList();
    }

    private static boolean grows(List<long[]> seconds, int[] held) {
        long[] lags = seconds.stream()
                .mapToLong(behind -> Arrays.stream(held)
                        .mapToLong(partition -> behind[partition])
                        .sum())
                .toArray();
        return Arrays.stream(lags, lags.length / 2, lags.length).min().orElseThrow()
                > Arrays.stream(lags, 0, lags.length / 2).min().orElseThrow();
    }
}
