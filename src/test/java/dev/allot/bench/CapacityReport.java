package dev.allot.bench;

import dev.allot.plugin.Broker;
import dev.allot.plugin.BusyGroup;
import dev.allot.plugin.Scenario;
import dev.allot.testing.Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The highest input rate that each group sustains, on a real broker. The rate rises in steps. A step is sustained if no
 * member's lag grows: its lowest in the step's last third is no higher than its lowest in the middle third. Records count
 * once they are a second old. A slight overload could hide in so short a time, so no member may truly need all its time
 * either.
 */
final class CapacityReport {
    private static final int SEEDS = 3;
    private static final List<Scenario> TRAFFIC = Stream.of(
                    Objects.requireNonNullElse(System.getenv("TRAFFIC"), "HOT_KEYS,SLOW_MEMBER,COSTLY_RECORDS,EVEN")
                            .split(","))
            .map(Scenario::valueOf)
            .toList();
    private static final Path PLOT = Path.of("target/lag.svg");

    private CapacityReport() {}

    /** The service finds costs out by moving partitions, so its groups get five minutes at the rates near the limit. */
    static void run(List<Race.Way> ways, int windowSeconds) throws Exception {
        boolean isSteered = ways.contains(Race.Way.STEERED);
        try (Broker broker = Race.broker();
                Server service = Race.service(broker, ways, windowSeconds)) {
            List<Race> races = Race.start(broker, ways, TRAFFIC, SEEDS, windowSeconds);
            Map<BusyGroup, Integer> sustained = new HashMap<>();
            Map<BusyGroup, Integer> movesBefore = new HashMap<>();
            races.forEach(race -> race.groups().forEach(group -> movesBefore.put(group, group.moves())));
            LagPlot plot = new LagPlot();
            for (int percent = 30; percent <= (isSteered ? 90 : 100); percent += 5) {
                int seconds = percent < 85 ? 18 : isSteered ? 300 : Math.max(45, 6 * windowSeconds);
                for (BusyGroup group : step(races, percent, seconds, plot)) {
                    sustained.put(group, percent);
                }
            }
            Table.head(Stream.concat(
                            Stream.of("highest rate sustained, of the group's capacity", "seed"),
                            ways.stream().map(way -> way.label))
                    .toArray(String[]::new));
            for (Race race : races) {
                Table.row(Stream.concat(
                                Stream.of(race.scenario().label, race.seed()),
                                race.groups().stream()
                                        .map(group -> "%d%% (%d moves)"
                                                .formatted(
                                                        sustained.getOrDefault(group, 0),
                                                        group.moves() - movesBefore.get(group))))
                        .toArray());
            }
            if (service == null) {
                Files.writeString(PLOT, plot.svg());
                System.out.println("\nThe plot is " + PLOT);
            }
            Race.finish(races);
        }
    }

    /** Tells which groups sustain it. The nearer the limit, the longer it takes to catch up after a rebalance. */
    private static List<BusyGroup> step(List<Race> races, int percent, int seconds, LagPlot plot)
            throws InterruptedException {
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
