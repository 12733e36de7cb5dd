package dev.allot.bench;

import dev.allot.plugin.Broker;
import dev.allot.plugin.BusyGroup;
import dev.allot.plugin.Scenario;
import dev.allot.testing.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** How well and how soon five kinds of traffic are evened out, on a real broker. */
final class BalancingReport {
    private static final int SEEDS = 3;
    private static final double SHARE = 0.8;

    /** What one group did since its traffic last changed. */
    private static final class Spell {
        final Race race;
        final Race.Way way;
        final BusyGroup group;
        final int movesBefore;
        final double peakBefore;
        int moves;
        int seconds;
        double peak;
        int firstMoveAfter;
        int lastMoveAfter;
        int keepsUpAfter;

        Spell(Race race, Race.Way way) {
            this.race = race;
            this.way = way;
            group = race.byWay().get(way);
            movesBefore = group.moves();
            peakBefore = group.peak();
            peak = peakBefore;
        }

        /** During a handover some partition has no reader, and the last figure stands. */
        void observe() {
            seconds++;
            double now = group.peak();
            peak = Double.isFinite(now) ? now : peak;
            keepsUpAfter = peak >= 1 ? seconds + 1 : keepsUpAfter;
            if (group.moves() - movesBefore > moves) {
                firstMoveAfter = moves == 0 ? seconds : firstMoveAfter;
                lastMoveAfter = seconds;
                moves = group.moves() - movesBefore;
            }
        }

        void print(String label) {
            Table.row(
                    label,
                    race.seed(),
                    way.label,
                    percent(race.perfect()),
                    percent(peakBefore),
                    percent(peak),
                    peak >= 1 ? "never" : keepsUpAfter,
                    moves,
                    firstMoveAfter,
                    lastMoveAfter,
                    (double) group.lag());
        }
    }

    private BalancingReport() {}

    /** The hot spot that moves does so after the first half. */
    static void run(List<Race.Way> ways, List<Scenario> traffic, int windowSeconds, int halfSeconds) throws Exception {
        try (Broker broker = Race.broker();
                Server service = Race.service(broker, ways, windowSeconds)) {
            List<Race> races = Race.start(broker, ways, traffic, SEEDS, windowSeconds);
            if (service != null) {
                // It holds still for a window after members have joined.
                TimeUnit.SECONDS.sleep(windowSeconds);
            }
            races.forEach(race -> race.send(SHARE, false));
            List<Spell> spells = new ArrayList<>();
            races.forEach(race -> ways.forEach(way -> spells.add(new Spell(race, way))));
            Race.watch(halfSeconds, second -> spells.forEach(Spell::observe));
            Table.head(
                    "traffic",
                    "seed",
                    "way",
                    "perfect",
                    "peak before",
                    "peak after",
                    "below 100% after, s",
                    "moves",
                    "first move, s",
                    "last move, s",
                    "lag");
            Predicate<Spell> changes = spell -> spell.race.scenario() == Scenario.MOVING_HOT_KEYS;
            spells.stream().filter(changes).forEach(spell -> spell.print("Zipf, before it is reshuffled"));
            races.forEach(race -> race.send(SHARE, true));
            spells.replaceAll(spell -> changes.test(spell) ? new Spell(spell.race, spell.way) : spell);
            Race.watch(halfSeconds, second -> spells.forEach(Spell::observe));
            spells.forEach(spell -> spell.print(spell.race.scenario().label));
            Race.finish(races);
        }
    }

    static String percent(double share) {
        return Math.round(100 * share) + "%";
    }
}
