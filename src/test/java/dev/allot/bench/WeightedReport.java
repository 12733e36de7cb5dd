package dev.allot.bench;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Options;
import dev.allot.core.strategy.RangeStrategy;
import dev.allot.core.strategy.StickyStrategy;
import dev.allot.core.weighted.LowerBound;
import dev.allot.core.weighted.WeightedSolver;
import dev.allot.testing.RandomGroups;
import dev.allot.testing.Score;
import dev.allot.testing.WeightedGroups;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;

/** The weighted strategy: what it does as weights drift, or are noisy. */
final class WeightedReport {
    private static final int REBALANCES = 100;

    private WeightedReport() {}

    static void run() {
        Table.head("partitions a member", "tolerance", "±2%", "±5%", "±10%", "±20%", "±40%");
        for (int each : List.of(3, 12, 50)) {
            for (double tolerance : List.of(0.05, 0.2)) {
                Table.row(Stream.concat(
                                Stream.of(each, "" + tolerance),
                                Stream.of(0.02, 0.05, 0.1, 0.2, 0.4).map(noise -> restless(each, tolerance, noise)))
                        .toArray());
            }
        }

        Table.head("100 rebalances", "peak ÷ lower bound, mean", "worst", "moves in all");
        drift("range", new RangeStrategy()::assign);
        drift("sticky", StickyStrategy.eager()::assign);
        drift("heaviest-first greedy", WeightedGroups::heaviestFirst);
        drift("weighted", WeightedSolver::solve);
        drift("weighted, tolerance 0.2", group -> WeightedSolver.solve(group.with(new Options(0.2, null))));
        drift("weighted, maxMoves 2", group -> WeightedSolver.solve(group.with(new Options(null, 2))));
    }

    /** The share of calls that move something, when steady weights are read with uniform noise. 10 groups of 20 members. */
    private static String restless(int partitionsEach, double tolerance, double noise) {
        int restless = 0;
        for (int seed = 0; seed < 10; seed++) {
            Random random = new Random(-1 - seed);
            Group steady = WeightedGroups.logNormal(seed, 20, 20 * partitionsEach, 1);
            Assignment held = new Assignment(steady);
            for (int call = 0; call <= 40; call++) {
                Group read =
                        WeightedGroups.reweighted(steady, weight -> weight * (1 + random.nextDouble(-noise, noise)));
                Group group = RandomGroups.holding(read, held).with(new Options(tolerance, null));
                held = WeightedSolver.solve(group);
                restless += Score.of(group, held).moved() > 0 ? 1 : 0;
            }
        }
        return Math.round(restless / 4.0) + "%";
    }

    /** 20 members and 240 partitions with log-normal weights. Each weight changes by about 10% between rebalances. */
    private static void drift(String label, Function<Group, Assignment> strategy) {
        Random random = new Random(7);
        Group group = WeightedGroups.reweighted(Shape.EVERYDAY.fresh(), weight -> Math.exp(random.nextGaussian()));
        Assignment held = strategy.apply(group);
        DoubleSummaryStatistics peaks = new DoubleSummaryStatistics();
        int moves = 0;
        for (int rebalance = 0; rebalance < REBALANCES; rebalance++) {
            // The pull towards 1 keeps the weights' spread steady.
            group = RandomGroups.holding(
                    WeightedGroups.reweighted(
                            group, weight -> Math.pow(weight, 0.995) * Math.exp(0.1 * random.nextGaussian())),
                    held);
            held = strategy.apply(group);
            peaks.accept(WeightedGroups.peak(group, held) / LowerBound.of(group).value());
            moves += Score.of(group, held).moved();
        }
        Table.row(label, peaks.getAverage(), peaks.getMax(), moves);
    }
}
