package dev.allot.bench;

import dev.allot.plugin.Broker;
import dev.allot.plugin.Scenario;
import java.util.ArrayList;
import java.util.List;

/** How well and how soon self-balancing consumers even out five kinds of traffic, on a real broker. */
final class BalancingReport {
    private static final int SEEDS = 3;
    private static final double SHARE = 0.8;
    private static final int HALF = 80;

    /** What our group did between one change in traffic and the next. */
    private static final class Spell {
        final Race race;
        final int movesBefore;
        final int generationBefore;
        double peak;
        int settledAfter;

        Spell(Race race) {
            this.race = race;
            movesBefore = race.ours().moves();
            generationBefore = race.ours().generation();
            peak = race.ours().peak();
        }

        /** During a handover some partition has no reader, and the last figure stands. */
        void observe(int second) {
            double now = race.ours().peak();
            peak = Double.isFinite(now) ? now : peak;
            settledAfter = peak > 1.15 * race.perfect() ? second + 1 : settledAfter;
        }

        Object[] row(String label) {
            return new Object[] {
                label,
                race.seed(),
                percent(race.perfect()),
                percent(race.kafkas().peak()),
                percent(peak),
                peak > 1.15 * race.perfect() ? "never" : settledAfter,
                race.ours().moves() - movesBefore,
                race.ours().generation() - generationBefore,
                (double) race.kafkas().lag(),
                (double) race.ours().lag()
            };
        }
    }

    private BalancingReport() {}

    static void run() throws Exception {
        try (Broker broker = new Broker()) {
            List<Race> races = Race.start(broker, List.of(Scenario.values()), SEEDS, 5);
            races.forEach(race -> race.send(SHARE, false));
            List<Spell> spells = new ArrayList<>(races.stream().map(Spell::new).toList());
            Race.watch(HALF, second -> spells.forEach(spell -> spell.observe(second)));

            Table.head(
                    "traffic",
                    "seed",
                    "perfect",
                    "Kafka's peak",
                    "our peak",
                    "seconds to within 15%",
                    "moves",
                    "generations",
                    "Kafka's lag",
                    "our lag");
            for (int at = 0; at < spells.size(); at++) {
                Race race = races.get(at);
                if (race.scenario() == Scenario.MOVING_HOT_KEYS) {
                    Table.row(spells.get(at).row("Zipf, before it is reshuffled"));
                    race.send(SHARE, true);
                    spells.set(at, new Spell(race));
                }
            }
            Race.watch(
                    HALF,
                    second -> spells.forEach(spell ->
                            spell.observe(spell.race.scenario() == Scenario.MOVING_HOT_KEYS ? second : HALF + second)));
            spells.forEach(spell -> Table.row(spell.row(spell.race.scenario().label)));
            Race.finish(races);
        }
    }

    static String percent(double share) {
        return Math.round(100 * share) + "%";
    }
}
