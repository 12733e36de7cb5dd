package dev.allot.core.weighted;

import static dev.allot.core.group.Member.NO_CAP;
import static dev.allot.testing.WeightedGroups.changing;
import static dev.allot.testing.WeightedGroups.loads;
import static dev.allot.testing.WeightedGroups.logNormal;
import static dev.allot.testing.WeightedGroups.oneTopic;
import static dev.allot.testing.WeightedGroups.peak;
import static dev.allot.testing.WeightedGroups.ruled;
import static dev.allot.testing.WeightedGroups.weight;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.allot.core.engine.Engine;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Options;
import dev.allot.core.group.Ownership;
import dev.allot.core.group.RuleConflict;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import dev.allot.core.strategy.StickyStrategy;
import dev.allot.core.strategy.Strategy;
import dev.allot.core.strategy.WeightedStrategy;
import dev.allot.testing.Score;
import dev.allot.testing.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WeightedRulesTest {
    private static final int GROUPS = 2048;
    private static final Strategy WEIGHTED = new WeightedStrategy();

    private static Assignment solve(Group group) {
        return new Engine(group).assign(WEIGHTED);
    }

    private static Score score(Group group, Assignment assignment) {
        Units units = new Units(group);
        return Score.inBundles(units, assignment);
    }

    /** By sticky, which is exact. Nothing if it refuses the rules. */
    private static Optional<Integer> fewestOnDraining(Group group) {
        try {
            return Optional.of(score(group, new Engine(group).assign(StickyStrategy.cooperative()))
                    .onDraining());
        } catch (RuleConflict refused) {
            return Optional.empty();
        }
    }

    private static Group ownedBy(Group group, IntUnaryOperator owner) {
        return group.with(Ownership.of(
                IntStream.range(0, group.topics().partitionCount()).map(owner).toArray()));
    }

    private static double[] times(int count, double value) {
        return DoubleStream.generate(() -> value).limit(count).toArray();
    }

    private static Group inPodsOf(int threads, Group group) {
        return changing(group, (index, member) -> member.withRules("pod" + index / threads, NO_CAP, false));
    }

    /** Until a call after the first moves nothing. Scoring checks subscriptions, joins and caps. */
    private static List<Score> feedBack(Group first, int seed) {
        List<Score> steps = new ArrayList<>();
        for (Group group = first;
                steps.size() < 2 || steps.get(steps.size() - 1).moved() > 0; ) {
            Assignment step = solve(group);
            steps.add(score(group, step));
            assertThat(steps).as("seed %d", seed).hasSizeLessThan(100);
            group = group.with(step.asOwnership());
        }
        return steps;
    }

    @Test
    void keepsEveryMixOfRulesOrRefusesAsStickyDoes() {
        int impossible = 0;
        for (int seed = 0; seed < GROUPS; seed++) {
            Group group = ruled(seed, 8, 4, 8);
            Optional<Integer> fewest = fewestOnDraining(group);
            if (fewest.isEmpty()) {
                impossible++;
                assertThatThrownBy(() -> solve(group)).as("seed %d", seed).isInstanceOf(RuleConflict.class);
                continue;
            }
            List<Score> steps = feedBack(group, seed);
            assertThat(steps).as("seed %d", seed).allMatch(step -> step.onDraining() == fewest.get());
            // Sharing out weightless partitions can leave room under a cap, which the next call may use.
            assertThat(steps).as("seed %d", seed).hasSizeLessThanOrEqualTo(hasWeightlessAndLimits(group) ? 4 : 2);
        }
        assertThat(impossible).isBetween(GROUPS / 20, GROUPS / 3);
    }

    private static boolean hasWeightlessAndLimits(Group group) {
        return group.cohorts().haveLimits()
                && IntStream.range(0, group.topics().partitionCount())
                        .anyMatch(partition -> weight(group, partition) == 0);
    }

    @Test
    void cappedCallsFinishTheDrainAndComeToRest() {
        int gradual = 0;
        int refused = 0;
        for (int seed = 0; seed < GROUPS; seed++) {
            Group uncapped = ruled(seed, 6, 3, 6);
            Optional<Integer> fewest = fewestOnDraining(uncapped);
            if (fewest.isEmpty()) {
                continue;
            }
            int most = 1 + seed % 3;
            for (; !isEnough(uncapped, most); most++) {
                refused++;
                assertThat(fewestOnDraining(uncapped.with(new Options(null, most))))
                        .as("seed %d", seed)
                        .isEmpty();
            }
            List<Score> steps = feedBack(uncapped.with(new Options(null, most)), seed);
            gradual += steps.get(0).onDraining() > fewest.get() ? 1 : 0;

            assertThat(steps.stream().mapToInt(Score::moved).max().orElseThrow())
                    .isLessThanOrEqualTo(most);
            assertThat(steps.get(steps.size() - 1).onDraining())
                    .as("seed %d", seed)
                    .isEqualTo(fewest.get());
        }
        assertThat(gradual).isGreaterThan(GROUPS / 50);
        assertThat(refused).isGreaterThan(GROUPS / 50);
    }

    private static boolean isEnough(Group group, int mostMoves) {
        try {
            solve(group.with(new Options(null, mostMoves)));
            return true;
        } catch (RuleConflict refusal) {
            int needed = Integer.parseInt(refusal.getMessage().split(" ", -1)[2]);
            assertThat(isEnough(group, needed)).isTrue();
            assertThat(needed == mostMoves + 1 || !isEnough(group, needed - 1)).isTrue();
            return false;
        }
    }

    @Test
    void smallGroupsReachTheLowestPeakThatTheRulesAllow() {
        int compared = 0;
        for (int seed = 0; seed < GROUPS / 2; seed += 2) {
            Group group = ruled(seed, 5, 3, 4).with(new Options(0.0, null));
            Optional<Integer> fewest = fewestOnDraining(group.with(Options.NONE));
            if (fewest.isEmpty() || !group.cohorts().haveLimits()) {
                continue;
            }
            double best = new CpSat(group).withOnDraining(fewest.get()).lowestPeak(12);
            assertThat(LowerBound.of(group).value()).isLessThanOrEqualTo(best + 1e-9);
            if (!overflowsToSeveral(group, fewest.get())) {
                compared++;
                assertThat(peak(group, solve(group))).as("seed %d", seed).isCloseTo(best, within(1e-9));
            }
        }
        assertThat(compared).isGreaterThan(GROUPS / 10);
    }

    /** Whether several draining members must take what others read but have no room for. */
    private static boolean overflowsToSeveral(Group group, int onDraining) {
        Group uncapped = changing(group, (index, member) -> member.withRules(null, NO_CAP, member.draining()));
        return group.members().stream().filter(Member::draining).count() > 1
                && fewestOnDraining(uncapped).orElseThrow() < onDraining;
    }

    @Test
    void aCappedMemberTakesTheHeavyPartitions() {
        double[] weights =
                IntStream.range(0, 104).mapToDouble(i -> i < 4 ? 25 : 2).toArray();
        Group fresh = changing(
                oneTopic(weights, 1, 1, 1), (index, member) -> member.withRules(null, index == 2 ? 4 : NO_CAP, false));

        for (Group group : List.of(fresh, ownedBy(fresh, partition -> (partition + 1) % 3))) {
            assertThat(loads(group, solve(group))[2]).isEqualTo(100);
            assertThat(peak(group, solve(group))).isLessThanOrEqualTo(105);
        }
    }

    @Test
    void aDrainSpendsEveryMoveOnTheDrainingMember() {
        Group all = logNormal(1, 6, 120, 1);
        Group group = changing(
                        all.with(solve(all).asOwnership()),
                        (index, member) -> member.withRules(null, NO_CAP, index == 0))
                .with(new Options(null, 3));
        for (int left = Assignment.asHeld(group).counts()[0]; left > 0; left -= 3) {
            Assignment step = solve(group);
            assertThat(step.counts()[0]).isEqualTo(Math.max(0, left - 3));
            group = group.with(step.asOwnership());
        }
        assertThat(peak(group, Assignment.asHeld(group)))
                .isLessThan(1.06 * LowerBound.of(all).value() * 6 / 5);
    }

    @Test
    void ownersOfWeightlessPartitionsAreKnownBetweenTopicsThatHaveNone() {
        Topics topics = new Topics(IntStream.range(0, 4)
                .mapToObj(i -> new Topic("t" + i, 2, null, times(2, i % 3)))
                .toList());
        List<Member> members = List.of(
                new Member("a", topics.named(List.of("t0", "t3"))),
                new Member("b", topics.named(List.of("t0", "t3"))),
                new Member("c", topics.named(List.of("t1", "t2"))));
        Group group = ownedBy(Group.of(topics, members), partition -> partition / 2 % 3 == 0 ? 0 : 2);

        assertThat(solve(group.with(new Options(null, 0))).counts()).containsExactly(4, 0, 4);
    }

    @Test
    void busyThreadsAreSharedBetweenPods() {
        Topics unweighted = new Topics(List.of(new Topic("t", 4)));
        for (Group threads : List.of(
                oneTopic(times(4, 10), times(8, 1)),
                oneTopic(new double[] {100, 97, 99, 98}, times(8, 1)),
                oneTopic(times(4, 0), times(8, 1)),
                Group.of(unweighted, oneTopic(times(4, 1), times(8, 1)).members()))) {
            Group fresh = inPodsOf(4, threads);
            Group crowded = ownedBy(fresh, partition -> partition);
            for (Group group : List.of(fresh, crowded)) {
                int[] counts = solve(group).counts();
                assertThat(counts).containsOnly(0, 1);
                assertThat(group.hosts().totals(member -> counts[member])).containsExactly(2, 2);
            }
            assertThat(feedBack(crowded, 0)).map(Score::moved).containsExactly(2, 0);
            assertThat(feedBack(crowded.with(new Options(null, 1)), 0))
                    .map(Score::moved)
                    .containsExactly(1, 1, 0);
        }
    }

    @Test
    void hostsAreLightenedWithoutRaisingThePeak() {
        DoubleSummaryStatistics overMean = new DoubleSummaryStatistics();
        for (int seed = 0; seed < 20; seed++) {
            Random random = new Random(seed);
            Group threads = oneTopic(random.doubles(24, 50, 100).toArray(), times(48, 1));
            Group group = ownedBy(inPodsOf(8, threads), partition -> partition);
            Assignment assignment = solve(group);
            double[] loads = loads(group, assignment);
            double[] ofHosts = group.hosts().totals(member -> loads[member]);

            assertThat(peak(group, assignment)).isEqualTo(peak(group, Assignment.asHeld(group)));
            overMean.accept(Arrays.stream(ofHosts).max().orElseThrow()
                    / Arrays.stream(ofHosts).average().orElseThrow());
            assertThat(score(group, assignment).moved()).as("seed %d", seed).isLessThanOrEqualTo(15);
        }
        // These began above 2. The tolerance is 5% over the best found, which is itself above the mean.
        assertThat(overMean.getAverage()).isLessThan(1.06);
        assertThat(overMean.getMax()).isLessThan(1.12);
    }

    @Test
    void rollingTheBrokersMovesNothing() {
        for (int seed = 0; seed < 12; seed++) {
            Random random = new Random(seed);
            int zerosInThree = seed % 3;
            double[] weights = DoubleStream.generate(
                            () -> random.nextInt(3) < zerosInThree ? 0 : 1 + random.nextInt(100))
                    .limit(60)
                    .toArray();
            Options options = new Options(seed < 3 ? 0.005 : null, null);
            Ownership settled = solve(withBrokerDown(-1, weights).with(options)).asOwnership();
            for (int broker = 0; broker < 6; broker++) {
                Group group = withBrokerDown(broker, weights).with(settled).with(options);
                assertThat(score(group, solve(group)).moved())
                        .as("seed %d", seed)
                        .isZero();
            }
        }
    }

    /** Six brokers in three racks, and eight members in four. */
    private static Group withBrokerDown(int down, double[] weights) {
        List<List<String>> racks = IntStream.range(0, weights.length)
                .mapToObj(partition -> IntStream.of(partition % 6, (partition + 1) % 6)
                        .mapToObj(broker -> broker == down ? null : "rack" + broker % 3)
                        .toList())
                .toList();
        Topics topics = new Topics(List.of(new Topic("t", weights.length, racks, weights)));
        return Group.of(
                topics,
                IntStream.range(0, 8)
                        .mapToObj(i -> new Member("m" + i, null, topics.named(List.of("t")), -1, "rack" + i % 4))
                        .toList());
    }
}
