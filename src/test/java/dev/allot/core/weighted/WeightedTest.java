package dev.allot.core.weighted;

import static dev.allot.testing.RandomGroups.holding;
import static dev.allot.testing.WeightedGroups.PERFECT_LOAD;
import static dev.allot.testing.WeightedGroups.heaviestFirst;
import static dev.allot.testing.WeightedGroups.lightest;
import static dev.allot.testing.WeightedGroups.loads;
import static dev.allot.testing.WeightedGroups.oneTopic;
import static dev.allot.testing.WeightedGroups.peak;
import static dev.allot.testing.WeightedGroups.perfectlySplit;
import static dev.allot.testing.WeightedGroups.reweighted;
import static dev.allot.testing.WeightedGroups.small;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Claims;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Options;
import dev.allot.core.group.Ownership;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import dev.allot.core.strategy.RangeStrategy;
import dev.allot.core.strategy.StickyStrategy;
import dev.allot.testing.RandomGroups;
import dev.allot.testing.Score;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WeightedTest {
    private static final int GROUPS = 300;
    private static final Options BEST = new Options(0.0, null);

    private static Assignment solve(Group group) {
        return WeightedSolver.solve(group);
    }

    private static int moved(Group group, Assignment assignment) {
        return Score.of(group, assignment).moved();
    }

    private static Group scrambled(Group group, int seed) {
        return group.with(new Claims(group, new RandomGroups(seed).claims(group), group::indexOf).ownership());
    }

    private static Group ownedBy(Group group, IntUnaryOperator owner) {
        return group.with(Ownership.of(
                IntStream.range(0, group.topics().partitionCount()).map(owner).toArray()));
    }

    private static double[] weights(int count, IntToDoubleFunction weight) {
        return IntStream.range(0, count).mapToDouble(weight).toArray();
    }

    @Test
    void solvesSmallGroupsExactly() {
        for (int seed = 0; seed < GROUPS; seed++) {
            Group group = small(seed);
            assertNearOptimal(group, new CpSat(group).lowestPeak(0), 1e-9, seed);
        }
    }

    @Test
    void comesWithinOnePercentOfAPerfectSplit() {
        for (int seed = 0; seed < GROUPS; seed++) {
            assertNearOptimal(perfectlySplit(seed), PERFECT_LOAD, 0.01, seed);
        }
    }

    private static void assertNearOptimal(Group fresh, double optimum, double slack, int seed) {
        assertThat(LowerBound.of(fresh).value()).as("bound, seed %d", seed).isLessThanOrEqualTo(optimum * (1 + 1e-12));
        for (Group group : List.of(fresh, scrambled(fresh, seed))) {
            Assignment best = solve(group.with(BEST));
            assertThat(peak(group, best))
                    .as("seed %d", seed)
                    .isLessThanOrEqualTo(optimum * (1 + slack))
                    .isLessThanOrEqualTo(peak(group, heaviestFirst(group)));

            Group settled = holding(group, best);
            assertThat(moved(settled, solve(settled.with(BEST))))
                    .as("fed back, seed %d", seed)
                    .isZero();
            Random noise = new Random(seed);
            Group jittered = reweighted(settled, weight -> weight * (noise.nextBoolean() ? 1.02 : 0.98));
            Assignment next = solve(jittered);
            // The wider tolerance may make room to give an idle member something.
            assertThat(moved(jittered, next) == 0 || (lightest(jittered, best) == 0 && lightest(jittered, next) > 0))
                    .as("jittered, seed %d", seed)
                    .isTrue();
        }
    }

    @Test
    void feedingAnyResultBackMovesNothing() {
        for (int seed = 0; seed < GROUPS; seed++) {
            Random random = new Random(seed);
            Group group = reweighted(
                    new RandomGroups(seed).withRacks(seed % 2 == 0).withPrevious(),
                    weight -> random.nextInt(3) == 0 ? 0 : Math.pow(random.nextDouble(), -1));
            Group settled = holding(group, solve(group));
            assertThat(moved(settled, solve(settled))).as("seed %d", seed).isZero();
        }
    }

    @Test
    void spendsACapOnTheLowestPeakInSmallGroups() {
        for (int seed = 0; seed < 50; seed++) {
            Random random = new Random(seed);
            Group group = scrambled(oneTopic(weights(12, i -> 20 + random.nextInt(60)), 1, 1, 2), seed);
            for (int cap = 0; cap < Math.min(3, moved(group, solve(group))); cap++) {
                assertThat(peak(group, solve(group.with(new Options(null, cap)))))
                        .as("seed %d, cap %d", seed, cap)
                        .isCloseTo(new CpSat(group).lowestPeak(cap), within(1e-6));
            }
        }
    }

    @Test
    void cappedCallsConvergeWithoutGoingBack() {
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            Group fresh = reweighted(
                    seed % 2 == 0
                            ? small(seed)
                            : new RandomGroups(seed).upTo(6, 4, 12).fresh(),
                    weight -> random.nextInt(3) == 0 ? 0 : 1 + random.nextInt(100));
            Options capped = new Options(null, 1 + seed % 3);
            Set<Long> seen = new HashSet<>();
            Assignment last = new RangeStrategy().assign(fresh);
            for (int moves = 1; moves > 0; ) {
                Group group = holding(fresh, last).with(capped);
                Assignment next = solve(group);
                moves = moved(group, next);
                assertThat(moves).isLessThanOrEqualTo(capped.maxMoves());
                assertThat(peak(group, next)).isLessThanOrEqualTo(peak(group, last));
                long state = IntStream.range(0, group.topics().partitionCount())
                        .mapToLong(next::memberOf)
                        .reduce(0, (hash, member) -> 31 * hash + member);
                assertThat(seen.add(state) || moves == 0)
                        .as("seed %d oscillates", seed)
                        .isTrue();
                last = next;
            }
        }
    }

    @Test
    void oneHugePartitionExcusesNoOtherImbalance() {
        Group group = ownedBy(
                oneTopic(weights(61, i -> i == 0 ? 10_000 : 10), 1, 1, 1, 1), partition -> partition == 0 ? 2 : 1);
        Assignment assignment = solve(group);

        assertThat(assignment.memberOf(0)).isEqualTo(2);
        assertThat(Arrays.stream(loads(group, assignment)).sorted().toArray()[2])
                .isLessThanOrEqualTo(210);
    }

    @Test
    void aHugePartitionsHolderIsNoDumpForTheRest() {
        Group busyNeighbour =
                ownedBy(oneTopic(new double[] {1000, 10, 10, 10, 10}, 1, 1, 1), partition -> Math.min(partition, 1));
        Group heaped = ownedBy(oneTopic(weights(41, i -> i == 0 ? 100_000 : 10), 1, 1, 1, 1, 1), partition -> 0);
        Group nearlyAlone =
                ownedBy(oneTopic(new double[] {1000, 10, 100, 100}, 1, 1, 1), partition -> Math.max(0, partition - 1));

        assertThat(loads(busyNeighbour, solve(busyNeighbour))).containsExactly(1000, 20, 20);
        assertThat(solve(heaped).counts()).doesNotContain(0);
        assertThat(moved(nearlyAlone, solve(nearlyAlone))).isZero();
    }

    @Test
    void aHugePartitionOnASlowMemberExcusesNothingEither() {
        Group group = ownedBy(
                oneTopic(new double[] {1000, 900, 200, 200, 200, 200}, 2, 1, 1, 1, 1, 1),
                partition -> Math.min(partition, 2));

        assertThat(loads(group, solve(group))).containsExactly(500, 900, 200, 200, 200, 200);
    }

    @Test
    void spareWeightlessPartitionsGoToTheLightestMembers() {
        assertThat(solve(oneTopic(new double[] {9, 8, 7, 0, 0, 0}, 1, 1, 1, 1, 1, 1))
                        .counts())
                .containsOnly(1);
    }

    @Test
    void takesTheLocalOneOfEqualChoices() {
        for (double[] weights : List.of(new double[] {6, 4, 5, 5}, weights(40, i -> 10))) {
            Topics topics = new Topics(List.of(new Topic(
                    "t",
                    weights.length,
                    IntStream.range(0, weights.length)
                            .mapToObj(i -> List.of(i % 4 < 2 ? "b" : "a"))
                            .toList(),
                    weights)));
            Group group = Group.of(
                    topics,
                    Stream.of("a", "b")
                            .map(rack -> new Member(rack, null, topics.named(List.of("t")), -1, rack))
                            .toList());
            for (Group start : List.of(group, ownedBy(group, partition -> 0))) {
                assertThat(Score.of(start, solve(start.with(BEST))).crossRack()).isZero();
            }
        }
    }

    @Test
    void aCrowdedComponentExcusesNoImbalanceInAnother() {
        Topics topics = new Topics(List.of(
                new Topic("busy", 30, null, weights(30, i -> 100)), new Topic("quiet", 30, null, weights(30, i -> 1))));
        List<Member> members = IntStream.range(0, 5)
                .mapToObj(i -> new Member(
                        "m" + i, topics.named(i == 0 ? List.of("busy") : i == 1 ? topics.names() : List.of("quiet"))))
                .toList();
        Group group = ownedBy(Group.of(topics, members), partition -> partition < 30 ? partition % 2 : 2);

        assertThat(loads(group, solve(group))).containsExactly(1500, 1500, 10, 10, 10);
        assertThat(LowerBound.of(group).value()).isEqualTo(1500);
    }

    @Test
    void sharesWeightlessPartitionsByCapacity() {
        Group group = ownedBy(
                oneTopic(weights(43, i -> i < 3 ? 50 : 0), 1, 1, 2), partition -> partition < 3 ? partition : 0);
        Assignment assignment = solve(group);

        assertThat(assignment.counts()).containsExactly(11, 11, 21);
        assertThat(moved(group, assignment)).isEqualTo(30);
        assertThat(solve(ownedBy(oneTopic(new double[6], 1, 1, 1, 1), partition -> partition / 2))
                        .counts())
                .containsExactlyInAnyOrder(2, 2, 1, 1);
        assertThat(solve(ownedBy(
                                oneTopic(new double[6], 1, 1, 1),
                                partition -> partition == 0 ? 0 : partition < 3 ? 1 : 2))
                        .counts())
                .containsExactly(2, 2, 2);
    }

    @Test
    void aVerySlowMemberGetsNoWeightlessPartition() {
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            int members = 2 + random.nextInt(6);
            int slow = random.nextInt(members);
            int weighted = random.nextInt(2) * members;
            Group fresh = oneTopic(
                    weights(weighted + 1 + random.nextInt(40), i -> i < weighted ? 10 : 0),
                    weights(members, i -> i == slow ? 0.001 : 1 + random.nextInt(2)));
            Group even = ownedBy(fresh, partition -> partition % members);

            assertThat(solve(fresh).counts()[slow]).as("seed %d", seed).isZero();
            assertThat(solve(even).counts()[slow]).as("seed %d", seed).isZero();
            assertThat(moved(even, solve(even.with(new Options(null, 1)))))
                    .as("seed %d", seed)
                    .isLessThanOrEqualTo(1);
        }
    }

    @Test
    void withEqualWeightsItReachesStickysPeak() {
        for (int seed = 0; seed < GROUPS; seed++) {
            Group group = new RandomGroups(seed).withPrevious();
            assertThat(peak(group, solve(group.with(BEST))))
                    .as("seed %d", seed)
                    .isEqualTo(peak(group, StickyStrategy.eager().assign(group)));
        }
    }

    @Test
    void prefersALocalRackButMovesNothingForIt() {
        List<List<String>> racks = IntStream.range(0, 40)
                .mapToObj(i -> List.of(i % 20 < 10 ? "east" : "west"))
                .toList();
        Topics topics = new Topics(List.of(new Topic("t", 40, racks, weights(40, i -> i < 20 ? 1000 + i % 7 : 0))));
        Group group = Group.of(
                topics,
                Stream.of("east", "west")
                        .map(rack -> new Member(rack, null, topics.named(List.of("t")), -1, rack))
                        .toList());
        Group mixedUp = ownedBy(group, partition -> partition % 2);

        assertThat(Score.of(group, solve(group)).crossRack()).isZero();
        assertThat(moved(mixedUp, solve(mixedUp))).isZero();
    }
}
