package dev.allot.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Ownership;
import dev.allot.core.strategy.RangeStrategy;
import dev.allot.testing.KafkaBrokerInput;
import dev.allot.testing.RandomGroups;
import dev.allot.testing.Score;
import java.util.AbstractSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.GroupSpec;
import org.apache.kafka.coordinator.group.api.assignor.SubscribedTopicDescriber;
import org.apache.kafka.coordinator.group.api.assignor.SubscriptionType;
import org.apache.kafka.coordinator.group.modern.GroupSpecImpl;
import org.apache.kafka.coordinator.group.modern.MemberSubscriptionAndAssignmentImpl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlaceholderPartitionsTest {
    private static final Uuid TOPIC = new Uuid(7, 7);
    private static final Uuid DELETED = new Uuid(8, 8);

    private static final SubscribedTopicDescriber SIX_PARTITIONS = new SubscribedTopicDescriber() {
        @Override
        public int numPartitions(Uuid topic) {
            return topic.equals(TOPIC) ? 6 : -1;
        }

        @Override
        public Set<String> racksForPartition(Uuid topic, int number) {
            return Set.of();
        }
    };

    @ParameterizedTest(name = "spread: {0}")
    @ValueSource(booleans = {false, true})
    void countsGiveAsGoodAResultAsReadingEveryPartition(boolean spread) {
        BrokerAssignor assignor = spread ? new SpreadBrokerAssignor() : new StickyBrokerAssignor();
        for (int seed = 0; seed < 400; seed++) {
            RandomGroups groups = seed % 10 < 2 ? new RandomGroups(seed).upTo(150, 40, 200) : new RandomGroups(seed);
            Group group = withoutFormerOwners(
                    seed % 2 == 0 ? groups.withPrevious() : groups.afterChurn(new RangeStrategy()::assign));
            Assignment counted = new KafkaBrokerInput(group).assign(assignor);
            Assignment read = KafkaBrokerInput.withoutIndex(group).assign(assignor);
            assertThat(Score.of(group, counted)).as("seed %d", seed).isEqualTo(Score.of(group, read));
            if (spread) {
                assertThat(Score.topicSkew(group, counted)).as("seed %d", seed).isLessThanOrEqualTo(1);
            }
        }
    }

    /** A broker knows of none. */
    private static Group withoutFormerOwners(Group group) {
        return group.with(Ownership.of(IntStream.range(0, group.topics().partitionCount())
                .map(group.ownership()::owner)
                .toArray()));
    }

    @Test
    void aSetThatDoesNotChangeIsOnlyCounted() {
        Set<Integer> unreadable = new AbstractSet<>() {
            @Override
            public int size() {
                return 2;
            }

            @Override
            public Iterator<Integer> iterator() {
                throw new AssertionError("It was read.");
            }
        };
        var target = targetAfter(
                List.of(Map.of(TOPIC, unreadable), Map.of(TOPIC, Set.of(2, 3, 4)), Map.of()), 0, 1, 2, 3, 4);
        assertThat(target.get(0).get(TOPIC) == unreadable).isTrue();
        assertThat(target.get(2).get(TOPIC)).hasSize(2).contains(5);
    }

    @Test
    void theLogNamesThePartitionsThatReallyMove() {
        GroupSpec spec =
                spec(List.of(Map.of(TOPIC, Set.of(1, 3, 4, 5)), Map.of(TOPIC, Set.of(0, 2))), 0, 1, 2, 3, 4, 5);
        BrokerAssignor.BrokerAnswer answer = new StickyBrokerAssignor().answer(spec, SIX_PARTITIONS);
        RebalanceOutcome.LoggedMove move = answer.outcome().get().firstMoves().get(0);
        assertThat(answer.target().members().get("m1").partitions())
                .isEqualTo(Map.of(TOPIC, Set.of(0, 2, move.number())));
    }

    @Test
    void aPartitionHeldTwiceEndsUpWithOneMember() {
        assertSound(targetAfter(
                List.of(Map.of(TOPIC, Set.of(0, 1, 2)), Map.of(TOPIC, Set.of(2, 3, 4))), 0, 1, 2, 3, 4));
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 6})
    void aPartitionThatDoesNotExistIsDropped(int number) {
        assertSound(targetAfter(
                List.of(Map.of(TOPIC, Set.of(0, 1, 2)), Map.of(TOPIC, Set.of(3, 4, number))), 0, 1, 2, 3, 4, number));
    }

    @Test
    void aDeletedTopicIsDropped() {
        assertSound(targetAfter(
                List.of(Map.of(TOPIC, Set.of(0, 1, 2), DELETED, Set.of(0)), Map.of(TOPIC, Set.of(3, 4))),
                0,
                1,
                2,
                3,
                4));
    }

    @Test
    void aPartitionStillListedForAMemberThatLeftIsGivenOut() {
        assertSound(targetAfter(List.of(Map.of(TOPIC, Set.of(0, 1, 2)), Map.of(TOPIC, Set.of(3))), 0, 1, 2, 3, 4));
    }

    private static void assertSound(List<Map<Uuid, Set<Integer>>> target) {
        assertThat(target).allSatisfy(held -> {
            assertThat(held).containsOnlyKeys(TOPIC);
            assertThat(held.get(TOPIC)).hasSize(3);
        });
        assertThat(target.stream().flatMap(held -> held.get(TOPIC).stream()))
                .containsExactlyInAnyOrder(0, 1, 2, 3, 4, 5);
    }

    private static List<Map<Uuid, Set<Integer>>> targetAfter(List<Map<Uuid, Set<Integer>>> held, int... assigned) {
        var members = new StickyBrokerAssignor()
                .assign(spec(held, assigned), SIX_PARTITIONS)
                .members();
        return IntStream.range(0, held.size())
                .mapToObj(member -> members.get("m" + member).partitions())
                .toList();
    }

    /** @param assigned the numbers that the broker's index lists */
    private static GroupSpec spec(List<Map<Uuid, Set<Integer>>> held, int... assigned) {
        Map<String, MemberSubscriptionAndAssignmentImpl> members = new HashMap<>();
        for (Map<Uuid, Set<Integer>> partitions : held) {
            members.put(
                    "m" + members.size(),
                    new MemberSubscriptionAndAssignmentImpl(
                            Optional.empty(),
                            Optional.empty(),
                            Set.of(TOPIC),
                            new org.apache.kafka.coordinator.group.modern.Assignment(partitions)));
        }
        return new GroupSpecImpl(
                members,
                SubscriptionType.HOMOGENEOUS,
                Map.of(
                        TOPIC,
                        IntStream.of(assigned).boxed().collect(Collectors.toMap(number -> number, number -> "m"))));
    }
}
