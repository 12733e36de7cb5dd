package dev.allot.core.weighted;

import static dev.allot.core.weighted.WeightedSolver.solve;
import static dev.allot.testing.RandomGroups.holding;
import static dev.allot.testing.WeightedGroups.afterJoin;
import static dev.allot.testing.WeightedGroups.hotAndCold;
import static dev.allot.testing.WeightedGroups.lightest;
import static dev.allot.testing.WeightedGroups.loads;
import static dev.allot.testing.WeightedGroups.logNormal;
import static dev.allot.testing.WeightedGroups.meanLoad;
import static dev.allot.testing.WeightedGroups.oneTopic;
import static dev.allot.testing.WeightedGroups.peak;
import static dev.allot.testing.WeightedGroups.reweighted;
import static dev.allot.testing.WeightedGroups.weight;
import static dev.allot.testing.WeightedGroups.without;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Options;
import dev.allot.core.group.Ownership;
import dev.allot.core.strategy.RangeStrategy;
import dev.allot.core.strategy.StickyStrategy;
import dev.allot.testing.RandomGroups;
import dev.allot.testing.Score;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Every move has a reason: a member above its ceiling, or one under half of its share. */
class WeightedMovesTest {
    private static int moved(Group group, Assignment assignment) {
        return Score.of(group, assignment).moved();
    }

    /** Whether some partition is above the mean load even on the fastest member. */
    private static boolean hasHeavyPartition(Group group) {
        return LowerBound.of(group).byOnePartition() > meanLoad(group);
    }

    @Test
    void halfOfTheMovesNeverDoAsWell() {
        int trials = 0;
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            int members = 4 + random.nextInt(9);
            Group fresh = hotAndCold(seed, members, members * (3 + random.nextInt(4)));
            for (Group group : List.of(
                    afterJoin(fresh),
                    holding(without(fresh, 0), solve(fresh)),
                    holding(fresh, StickyStrategy.eager().assign(fresh)))) {
                Assignment all = solve(group);
                if (moved(group, all) >= 2 && !hasHeavyPartition(group)) {
                    trials++;
                    Assignment half = solve(group.with(new Options(null, moved(group, all) / 2)));
                    assertThat(peak(group, half) > peak(group, all) || lightest(group, half) < meanLoad(group) / 2)
                            .as("seed %d", seed)
                            .isTrue();
                }
            }
        }
        assertThat(trials).isGreaterThan(300);
    }

    /** Without a heavy partition, one ceiling and one floor hold for all who read the same. */
    @Test
    void twelvePartitionsTakeTheFewestMoves() {
        int compared = 0;
        for (int seed = 0; seed < 120; seed++) {
            Group group = unevenlyOwned(seed, 12);
            if (hasHeavyPartition(group)) {
                continue;
            }
            double best = new CpSat(group).lowestPeak(12);
            double ceiling = Math.min(1.05 * best, new CpSat(group).lowestPeak(0));
            OptionalInt fewest = new CpSat(group).fewestMoves(meanLoad(group) / 2, ceiling);
            Assignment assignment = solve(group);

            assertThat(peak(group, solve(group.with(new Options(0.0, null)))))
                    .as("seed %d", seed)
                    .isEqualTo(best);
            assertThat(peak(group, assignment)).as("seed %d", seed).isLessThanOrEqualTo(ceiling);
            if (fewest.isPresent()) {
                compared++;
                assertThat(moved(group, assignment)).as("seed %d", seed).isEqualTo(fewest.getAsInt());
            }
        }
        assertThat(compared).isGreaterThan(80);
    }

    /** Heavy partitions and mixed subscriptions give members limits of their own, so here all layouts are tried. */
    @Test
    void noLayoutWithinTheLimitsHasFewerMoves() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            Group shape = reweighted(
                    new RandomGroups(seed)
                            .upTo(4, 2, 4)
                            .withRacks(seed % 3 == 0)
                            .fresh(),
                    weight -> Math.pow(1 + random.nextInt(4), 3));
            Group fresh = Group.of(
                    shape.topics(),
                    shape.members().stream()
                            .map(member -> member.withCapacity(1 + random.nextInt(2)))
                            .toList());
            Group group = holding(fresh, new RangeStrategy().assign(fresh));
            Items items = new Items(group);
            if (items.count > 0) {
                Layout layout = new Layout(items, items.owner);
                Tolerances limits = new Tolerances(new TargetLoads(items), 0.05, layout.peak());
                assertThat(moved(group, solve(group)))
                        .as("seed %d", seed)
                        .isLessThanOrEqualTo(fewestMoves(layout, limits, 0));
            }
        }
    }

    private static int fewestMoves(Layout layout, Tolerances limits, int item) {
        int members = layout.items.memberCount();
        if (item == layout.items.count) {
            return IntStream.range(0, members)
                            .anyMatch(member ->
                                    limits.isOver(layout, member) || layout.weight(member) < limits.floor(member))
                    ? Integer.MAX_VALUE
                    : layout.moved();
        }
        int fewest = Integer.MAX_VALUE;
        for (int member = 0; member < members; member++) {
            if (layout.items.mayTake(member, item)) {
                layout.move(item, member);
                fewest = Math.min(fewest, fewestMoves(layout, limits, item + 1));
            }
        }
        return fewest;
    }

    /** 2 to 6 members of two sizes, some of which may own nothing. */
    private static Group unevenlyOwned(int seed, int partitions) {
        SplittableRandom random = new SplittableRandom(seed);
        int members = 2 + random.nextInt(5);
        int owners = 1 + random.nextInt(members);
        double[] weights = IntStream.range(0, partitions)
                .mapToDouble(i ->
                        seed % 2 == 0 ? 1 + random.nextInt(100) : (random.nextInt(5) == 0 ? 30 : 8) + random.nextInt(5))
                .toArray();
        return oneTopic(weights, random.ints(members, 1, 3).asDoubleStream().toArray())
                .with(Ownership.of(random.ints(partitions, 0, owners).toArray()));
    }

    @Test
    void aNewMemberOfALargeGroupGetsHalfItsShareInTheFewestMoves() {
        for (int seed = 0; seed < 40; seed++) {
            int members = 30 + 3 * seed;
            Group group = afterJoin(logNormal(seed, members, 21 * members, 0.1 * (seed % 5)));
            Assignment assignment = solve(group);

            assertThat(lightest(group, assignment))
                    .as("seed %d", seed)
                    .isGreaterThanOrEqualTo(meanLoad(group) / 2 * (1 - 1e-9));
            assertThat(peak(group, assignment))
                    .isLessThanOrEqualTo(peak(group, solve(group.with(new Options(null, 0)))));
            double withOneMoveLess = IntStream.range(0, group.topics().partitionCount())
                    .mapToObj(partition -> weight(group, partition))
                    .sorted(Comparator.reverseOrder())
                    .limit(moved(group, assignment) - 1)
                    .reduce(0.0, Double::sum);
            assertThat(withOneMoveLess).as("seed %d", seed).isLessThan(meanLoad(group) / 2);
        }
    }

    @Test
    void cappedCallsFillANewMemberAndThenRest() {
        for (int seed = 0; seed < 30; seed++) {
            Options capped = new Options(null, 1 + seed % 3);
            Group group = afterJoin(logNormal(seed, 30, 600, 0.2)).with(capped);
            Assignment last = solve(group.with(new Options(null, 0)));
            int uncapped = moved(group, solve(group.with(Options.NONE)));
            int total = 0;
            for (int moves = 1; moves > 0; total += moves) {
                Group held = holding(group, last);
                last = solve(held);
                moves = moved(held, last);
                assertThat(moves).isLessThanOrEqualTo(capped.maxMoves());
                assertThat(total + moves).as("seed %d", seed).isLessThanOrEqualTo(uncapped);
            }
            assertThat(lightest(group, last)).as("seed %d", seed).isGreaterThanOrEqualTo(meanLoad(group) / 2);
        }
    }

    @Test
    void aHeavyPartitionInflatesNobodysShare() {
        double[] weights =
                IntStream.range(0, 601).mapToDouble(i -> i == 600 ? 1e6 : 1).toArray();
        Group group = afterJoin(
                oneTopic(weights, DoubleStream.generate(() -> 1).limit(31).toArray()));

        assertThat(loads(group, solve(group))[30]).isEqualTo(10);
    }

    @Test
    void mixedSubscriptionsAndSizesRestAfterAJoin() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            Group shape = reweighted(
                    new RandomGroups(seed).withRacks(seed % 2 == 0).fresh(),
                    weight -> random.nextInt(5) == 0 ? 0 : Math.exp(1.5 * random.nextGaussian()));
            Group fresh = Group.of(
                    shape.topics(),
                    shape.members().stream()
                            .map(member -> member.withCapacity(Math.pow(3, random.nextInt(-2, 2))))
                            .toList());
            Group group = (fresh.memberCount() > 1 ? afterJoin(fresh) : fresh).with(new Options(seed % 3 * 0.1, null));
            Group settled = holding(group, solve(group));

            assertThat(moved(settled, solve(settled))).as("seed %d", seed).isZero();
        }
    }
}
