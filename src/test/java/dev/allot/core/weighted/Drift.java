package dev.allot.core.weighted;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.testing.RandomGroups;
import dev.allot.testing.Score;
import dev.allot.testing.WeightedGroups;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;

/** One seeded group whose weights drift, under {@code weighted} or under a plain greedy with the same bar. */
record Drift(int moves, double meanPeak) {
    private static final int CALLS = 100;
    private static final double BAR = 1.05;

    /** The seed also picks the group's size, how unlike its weights are, and how fast they change. */
    public static Drift of(int seed, Function<Group, Assignment> strategy) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        int members = 4 + random.nextInt(21);
        int each = itemsEach(seed);
        double step = random.nextDouble(0.03, 0.15);
        Group group = WeightedGroups.logNormal(seed, members, members * each, random.nextDouble(0.5, 1.2));
        Assignment held = WeightedSolver.solve(group);
        double peaks = 0;
        int moves = 0;
        for (int call = 0; call < CALLS; call++) {
            // The pull towards 1 keeps the weights' spread steady.
            group = RandomGroups.holding(
                    WeightedGroups.reweighted(
                            group, weight -> Math.pow(weight, 0.995) * Math.exp(step * random.nextGaussian())),
                    held);
            held = strategy.apply(group);
            peaks += WeightedGroups.peak(group, held) / LowerBound.of(group).value();
            moves += Score.of(group, held).moved();
        }
        return new Drift(moves, peaks / CALLS);
    }

    static int itemsEach(int seed) {
        return List.of(6, 12, 25, 40).get(seed % 4);
    }

    /** While the busiest member is over the bar, it gives the lightest the item that is nearest to half the gap between them. */
    public static Assignment greedy(Group group) {
        Assignment assignment = Assignment.asHeld(group);
        double bar = BAR * LowerBound.of(group).value();
        while (true) {
            double[] loads = WeightedGroups.loads(group, assignment);
            Comparator<Integer> byLoad = Comparator.comparingDouble(member -> loads[member]);
            int busiest = IntStream.range(0, loads.length).boxed().max(byLoad).orElseThrow();
            int lightest = IntStream.range(0, loads.length).boxed().min(byLoad).orElseThrow();
            double gap = loads[busiest] - loads[lightest];
            Optional<Integer> item = IntStream.range(0, group.topics().partitionCount())
                    .filter(at -> assignment.memberOf(at) == busiest && WeightedGroups.weight(group, at) < gap)
                    .boxed()
                    .min(Comparator.comparingDouble(at -> Math.abs(WeightedGroups.weight(group, at) - gap / 2)));
            if (loads[busiest] <= bar || item.isEmpty()) {
                return assignment;
            }
            assignment.assign(item.get(), lightest);
        }
    }
}
