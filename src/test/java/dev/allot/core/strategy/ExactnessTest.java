package dev.allot.core.strategy;

import static dev.allot.core.group.Group.NOBODY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Ownership;
import dev.allot.core.group.Subscription;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import dev.allot.testing.Oracle;
import dev.allot.testing.RandomGroups;
import dev.allot.testing.Score;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExactnessTest {
    private static final int GROUPS = 2000;

    static Stream<Arguments> solvers() {
        return Stream.of(false, true)
                .flatMap(spread -> Stream.of(Arguments.of(spread, false), Arguments.of(spread, true)));
    }

    private static Strategy strategy(boolean spread) {
        return spread ? new SpreadStrategy() : StickyStrategy.eager();
    }

    @ParameterizedTest(name = "spread: {0}, racks: {1}")
    @MethodSource("solvers")
    void equalsOrTools(boolean spread, boolean racks) {
        for (int seed = 0; seed < GROUPS; seed++) {
            Group group = new RandomGroups(seed).withRacks(racks).withPrevious();
            assertOptimal(group, spread, Oracle.byOrTools(group, spread).orElseThrow(), seed);
        }
    }

    @ParameterizedTest(name = "spread: {0}, racks: {1}")
    @MethodSource("solvers")
    void equalsOrToolsOnLargerGroupsAfterChurn(boolean spread, boolean racks) {
        for (int seed = 0; seed < 200; seed++) {
            Group group = new RandomGroups(seed)
                    .upTo(40, 12, 30)
                    .withRacks(racks)
                    .afterChurn(strategy(seed % 2 == 0)::assign);
            assertOptimal(group, spread, Oracle.byOrTools(group, spread).orElseThrow(), seed);
        }
    }

    @ParameterizedTest(name = "spread: {0}, racks: {1}")
    @MethodSource("solvers")
    void equalsExhaustiveSearch(boolean spread, boolean racks) {
        for (int seed = 0; seed < 300; seed++) {
            Group group = new RandomGroups(seed).upTo(3, 3, 3).withRacks(racks).withPrevious();
            assertOptimal(group, spread, Oracle.byTryingAll(group, spread).orElseThrow(), seed);
        }
    }

    /**
     * With thousands of owned parts, sticky presumes that they are kept, and that a level group stays level. A member
     * that joins to read nothing proves the second wrong.
     */
    @Test
    void stickyEqualsOrToolsWithManyStakes() {
        for (int seed = 0; seed < 4; seed++) {
            Random random = new Random(seed);
            boolean racks = (seed & 1) != 0;
            Topics topics = new Topics(IntStream.range(0, 300)
                    .mapToObj(topic -> new Topic(
                            "t" + topic,
                            8,
                            racks
                                    ? random.ints(8, 0, 3)
                                            .mapToObj(rack -> List.of("r" + rack))
                                            .toList()
                                    : null,
                            null))
                    .toList());
            List<Member> members = new ArrayList<>();
            for (int i = 0; i < 120; i++) {
                boolean idle = (seed & 2) != 0 && i == 119;
                Subscription read =
                        Subscription.of(IntStream.range(0, 300).filter(topic -> !idle && random.nextInt(8) == 0));
                members.add(new Member("m" + i, null, read, -1, "r" + random.nextInt(3)));
            }
            Group group = RandomGroups.holding(
                    Group.of(topics, members.subList(4, 120)),
                    strategy(false).assign(Group.of(topics, members.subList(0, 114))));

            assertOptimal(group, false, Oracle.byOrTools(group, false).orElseThrow(), seed);
        }
    }

    private static void assertOptimal(Group group, boolean spread, Score best, int seed) {
        Assignment assignment = strategy(spread).assign(group);
        assertThat(Score.of(group, assignment)).as("seed %d", seed).isEqualTo(best);
        if (spread) {
            assertThat(Score.topicSkew(group, assignment)).as("seed %d", seed).isLessThanOrEqualTo(1);
        }

        Group settled = RandomGroups.holding(group, assignment);
        assertThat(Score.of(settled, strategy(spread).assign(settled)).moved())
                .as("fed back, seed %d", seed)
                .isZero();
    }

    @ParameterizedTest(name = "spread: {0}")
    @ValueSource(booleans = {false, true})
    void shiftsALongChainByOne(boolean spread) {
        int length = 10_000;
        Topics topics = new Topics(IntStream.range(0, length)
                .mapToObj(i -> new Topic("t%05d".formatted(i), 1))
                .toList());
        List<Member> members = IntStream.range(0, length)
                .mapToObj(i -> new Member("m%05d".formatted(i), Subscription.of(IntStream.of(Math.max(0, i - 1), i))))
                .toList();
        // Member i holds topic i − 1. The last topic has only the last member, so everybody must pass one down.
        int[] owners = IntStream.range(0, length)
                .map(i -> i + 1 < length ? i + 1 : NOBODY)
                .toArray();
        Group group = Group.of(topics, members).with(Ownership.of(owners));

        assertThat(Score.of(group, strategy(spread).assign(group))).isEqualTo(new Score(length, 0, length - 1, 0));
    }

    /** Sharing topics is sticky's one heuristic. Where spread scores the same, a skew of one was within reach. */
    @Test
    void stickyMostlySharesTopicsAsWellAsItsPrioritiesAllow() {
        int reachable = 0;
        int reached = 0;
        for (int seed = 0; seed < GROUPS; seed++) {
            Group group = new RandomGroups(seed).upTo(20, 8, 24).afterChurn(strategy(false)::assign);
            Assignment sticky = strategy(false).assign(group);
            if (Score.of(group, sticky).equals(Score.of(group, strategy(true).assign(group)))) {
                reachable++;
                reached += Score.topicSkew(group, sticky) <= 1 ? 1 : 0;
            }
        }
        assertThat(reached).isGreaterThan(reachable * 92 / 100);
    }

    @Test
    void worksWithARackForEveryMember() {
        int count = 2000;
        List<List<String>> racks = IntStream.range(0, 5 * count)
                .mapToObj(i -> List.of("r" + i % count, "r" + (7 * i + i / count) % count))
                .toList();
        Topics topics = new Topics(List.of(new Topic("t", racks.size(), racks, null)));
        Subscription all = topics.named(List.of("t"));
        Group group = Group.of(
                topics,
                IntStream.range(0, count)
                        .mapToObj(i -> new Member("m" + i, null, all, -1, "r" + i))
                        .toList());

        assertThat(Score.of(group, StickyStrategy.eager().assign(group))).isEqualTo(new Score(25L * count, 0, 0, 0));
    }

    @Test
    void stopsWhenInterrupted() {
        Group group = new RandomGroups(1).withPrevious();
        Thread.currentThread().interrupt();
        try {
            assertThatThrownBy(() -> StickyStrategy.eager().assign(group)).isInstanceOf(CancellationException.class);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    /** Many racks make small member classes, and so several attempts. The sizes give floors of 0, 1 and 2. */
    @ParameterizedTest
    @ValueSource(ints = {24, 60, 130})
    void spreadEqualsOrToolsWithManyRacks(int partitions) {
        for (int seed = 0; seed < 60; seed++) {
            Random random = new Random(seed);
            int racks = 2 + seed % 16;
            Topics topics = new Topics(IntStream.range(0, 8)
                    .mapToObj(topic -> new Topic(
                            "t" + topic,
                            partitions,
                            topic == 0
                                    ? null
                                    : Stream.generate(() -> List.of("r" + random.nextInt(racks)))
                                            .limit(partitions)
                                            .toList(),
                            null))
                    .toList());
            Subscription all = topics.named(topics.names());
            List<Member> members = IntStream.range(0, 50)
                    .mapToObj(i -> new Member("m" + i, null, all, -1, "r" + random.nextInt(racks)))
                    .toList();
            Group group = RandomGroups.holding(
                    Group.of(topics, members.subList(3, 50)),
                    strategy(seed % 2 == 0).assign(Group.of(topics, members.subList(0, 46))));

            assertOptimal(group, true, Oracle.byOrTools(group, true).orElseThrow(), seed);
        }
    }
}
