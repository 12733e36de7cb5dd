package dev.allot.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.traffic.load.SteeringNote;
import dev.allot.traffic.load.SteeringNote.NotedMove;
import dev.allot.traffic.load.SteeringNote.PartitionId;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.SubscribedTopicDescriber;
import org.apache.kafka.coordinator.group.api.assignor.SubscriptionType;
import org.apache.kafka.coordinator.group.modern.GroupSpecImpl;
import org.apache.kafka.coordinator.group.modern.MemberSubscriptionAndAssignmentImpl;
import org.junit.jupiter.api.Test;

/** The broker's assignor with a visitor's note. Members a and b hold three partitions each of topic t, and c reads only u. */
class SteeredAssignorTest {
    private static final Uuid T = Uuid.randomUuid();
    private static final Uuid U = Uuid.randomUuid();

    private String prefix = "";

    private long millis;
    private final WeightedBrokerAssignor assignor = new WeightedBrokerAssignor(new SteeredGroups(() -> millis));
    private final Map<String, Set<Integer>> held = new TreeMap<>(Map.of("a", Set.of(0, 1, 2), "b", Set.of(3, 4, 5)));

    private Set<Uuid> topicsOfC = Set.of(U);

    SteeredAssignorTest() {
        assignor.learnFrom(topic -> topic.equals(T) ? new double[] {1, 1, 1, 1, 1, 1} : new double[] {1});
    }

    private long key(String member) {
        return SteeringNote.key(prefix + member, null);
    }

    private NotedMove move(int partition, String from, String to) {
        return new NotedMove(new PartitionId(T, partition), key(from), key(to));
    }

    /** It says that a is slow. */
    private String note(long madeAt, NotedMove... moves) {
        return new SteeringNote(
                        madeAt, key("a") + key("b") + key("c"), List.of(moves), Map.of(), Map.of(key("a"), 0.2f))
                .asRack();
    }

    private MemberSubscriptionAndAssignmentImpl member(
            String rack, Set<Uuid> topics, Map<Uuid, Set<Integer>> partitions) {
        return new MemberSubscriptionAndAssignmentImpl(
                Optional.ofNullable(rack),
                Optional.empty(),
                topics,
                new org.apache.kafka.coordinator.group.modern.Assignment(partitions));
    }

    /** Each visitor even subscribes to the topic. */
    private Map<String, Set<Integer>> rebalance(String... visitors) {
        Map<String, MemberSubscriptionAndAssignmentImpl> members = new HashMap<>();
        held.forEach((id, own) -> members.put(prefix + id, member(null, Set.of(T), Map.of(T, own))));
        members.put(prefix + "c", member(null, topicsOfC, Map.of(U, Set.of(0))));
        Stream.of(visitors).forEach(rack -> members.put(rack, member(rack, Set.of(T), Map.of())));
        SubscribedTopicDescriber topics = new SubscribedTopicDescriber() {
            @Override
            public int numPartitions(Uuid topic) {
                return topic.equals(T) ? 6 : 1;
            }

            @Override
            public Set<String> racksForPartition(Uuid topic, int partition) {
                return Set.of();
            }
        };
        var target = assignor.assign(new GroupSpecImpl(members, SubscriptionType.HETEROGENEOUS, Map.of()), topics)
                .members();
        Stream.of(visitors)
                .forEach(id -> assertThat(target.get(id).partitions()).isEmpty());
        held.replaceAll(
                (id, before) -> Set.copyOf(target.get(prefix + id).partitions().getOrDefault(T, Set.of())));
        return Map.copyOf(held);
    }

    @Test
    void itMakesTheMovesOnceAndKeepsThemWhenTheVisitorLeaves() {
        Map<String, Set<Integer>> moved = Map.of("a", Set.of(1, 2), "b", Set.of(0, 3, 4, 5));
        String note = note(1, move(0, "a", "b"));

        assertThat(rebalance(note)).isEqualTo(moved);
        assertThat(rebalance(note)).isEqualTo(moved);
        assertThat(rebalance()).isEqualTo(moved);
    }

    @Test
    void anEarlierNoteThatIsStillThereIsNotFollowedAgain() {
        String first = note(1, move(0, "a", "b"));
        rebalance(first);
        Map<String, Set<Integer>> back = rebalance(first, note(2, move(0, "b", "a")));

        assertThat(back.get("a")).contains(0);
        assertThat(rebalance(first)).isEqualTo(back);
    }

    @Test
    void aMemberThatJoinsLaterDoesNotGiveTheSlowOneItsShareBack() {
        rebalance(note(1, move(0, "a", "b"), move(1, "a", "b")));
        rebalance();
        held.put("d", Set.of());
        rebalance();
        held.remove("b");
        held.put("e", Set.of());

        assertThat(rebalance().get("a")).hasSizeLessThanOrEqualTo(1);
    }

    @Test
    void aNoteFromAClockThatIsBehindIsStillFollowed() {
        rebalance(note(9000, move(0, "a", "b")));

        assertThat(rebalance(note(1, move(1, "a", "b"))).get("a")).containsExactly(2);
    }

    @Test
    void aChangeOfSubscriptionsIsStillAssignedFor() {
        rebalance(note(1, move(0, "a", "b"), move(1, "a", "b")));
        topicsOfC = Set.of(T, U);

        assertThat(rebalance().get("b")).hasSizeLessThan(5);
    }

    @Test
    void movesThatDoNotFitAreIgnoredTogether() {
        Map<String, Set<Integer>> before = Map.copyOf(held);
        List<NotedMove> unfit = List.of(
                move(3, "a", "b"),
                move(1, "a", "c"),
                move(1, "a", "gone"),
                move(6, "a", "b"),
                move(-1, "a", "b"),
                new NotedMove(new PartitionId(Uuid.randomUuid(), 1), key("a"), key("b")));
        for (int at = 0; at < unfit.size(); at++) {
            assertThat(rebalance(note(at, move(0, "a", "b"), unfit.get(at))))
                    .as("%s", unfit.get(at))
                    .isEqualTo(before);
        }
    }

    @Test
    void movesForOtherMembersAreNotMade() {
        SteeringNote stale = new SteeringNote(1, key("a") + key("b"), List.of(move(0, "a", "b")), Map.of(), Map.of());

        assertThat(rebalance(stale.asRack()).get("a")).containsExactlyInAnyOrder(0, 1, 2);
    }

    @Test
    void aNoteThatIsCutOrUnsoundIsIgnored() {
        String whole = note(1, move(0, "a", "b"));
        for (int length = "allot-steering:".length(); length < whole.length() - 3; length++) {
            assertThat(rebalance(whole.substring(0, length)).get("a")).hasSize(3);
        }
        SteeringNote unsound = new SteeringNote(1, 0, List.of(), Map.of(), Map.of(key("a"), Float.NaN));
        assertThat(SteeringNote.read(unsound.asRack())).isEmpty();
        assertThat(SteeringNote.read("allot-steering:*")).isEmpty();
    }

    @Test
    void theLargestNoteFitsKafkasProtocolAndKeepsWhatMattersMost() {
        SteeringNote large = new SteeringNote(
                1,
                0,
                Collections.nCopies(SteeringNote.MOST_MOVES, move(0, "a", "b")),
                IntStream.range(0, 5000)
                        .boxed()
                        .collect(Collectors.toMap(number -> new PartitionId(T, number), number -> 1 + number / 100f)),
                LongStream.range(0, 5000).boxed().collect(Collectors.toMap(key -> key, key -> 0.5f)));

        assertThat(large.asRack().length()).isLessThanOrEqualTo(Short.MAX_VALUE);
        assertThat(SteeringNote.read(large.asRack()).orElseThrow().costs())
                .containsKey(new PartitionId(T, 4999))
                .doesNotContainKey(new PartitionId(T, 1));
    }

    /** The coordinator fails to write what the rebalance gives, and so asks again. */
    private Map<String, Set<Integer>> retried(String... visitors) {
        Map<String, Set<Integer>> before = Map.copyOf(held);
        for (int failure = 0; failure < 5; failure++) {
            rebalance(visitors);
            held.putAll(before);
        }
        return rebalance(visitors);
    }

    @Test
    void aStepOrAJoinThatIsRetriedAfterAFailedWriteGivesTheSame() {
        rebalance(note(1));
        assertThat(retried(note(2, move(0, "a", "b"))).get("a")).containsExactlyInAnyOrder(1, 2);
        rebalance();
        held.put("d", Set.of());

        assertThat(retried().get("d")).isNotEmpty();
        assertThat(held.get("a")).hasSizeLessThanOrEqualTo(1);
    }

    @Test
    void anotherGroupWithTheSameMemberIdsDoesNotGetTheNote() {
        Map<String, Set<Integer>> steered = rebalance(note(1, move(0, "a", "b"), move(1, "a", "b")));
        held.putAll(Map.of("a", Set.of(), "b", Set.of(0, 1, 2, 3, 4, 5)));
        assertThat(rebalance().get("a")).hasSize(3);

        held.putAll(steered);
        assertThat(rebalance()).isEqualTo(steered);
    }

    @Test
    void aSpeedIsForgottenAfterADay() {
        rebalance(note(1, move(0, "a", "b"), move(1, "a", "b")));
        millis += Duration.ofHours(25).toMillis();
        held.put("d", Set.of());

        assertThat(rebalance().get("a")).hasSize(2);
    }

    @Test
    void theOldestNotesAreForgottenOnceAllTakeTooMuchMemory() {
        Map<String, Set<Integer>> steered = rebalance(note(1, move(0, "a", "b"), move(1, "a", "b")));
        Map<PartitionId, Float> costs = IntStream.range(0, 500)
                .boxed()
                .collect(Collectors.toMap(number -> new PartitionId(T, number), number -> 2f));
        String large = new SteeringNote(1, 0, List.of(), costs, Map.of()).asRack();
        for (int other = 0; other < 400; other++) {
            prefix = other + "-";
            rebalance(large);
        }
        prefix = "";
        held.putAll(steered);

        assertThat(rebalance().get("a")).hasSize(3);
    }
}
