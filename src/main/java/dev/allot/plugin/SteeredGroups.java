package dev.allot.plugin;

import static java.util.Objects.requireNonNull;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Topics;
import dev.allot.traffic.load.SteeringNote;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.GroupSpec;

/**
 * The note that each steered group last got.
 *
 * <p>Kafka's {@code GroupSpec} has no group id, and clients choose their own member ids (KIP-1082). So a group is known
 * by its members together with what this assignor last gave them. The coordinator may also fail to write a target and
 * ask again, so the rebalance before the last is remembered too.
 */
final class SteeredGroups {
    /** The groups that have gone longest without a rebalance are forgotten first. */
    private static final long MOST_BYTES = 32 << 20;

    /** About what a member, a move, a cost or a speed takes of the heap. */
    private static final int ENTRY_BYTES = 200;

    private static final int MOST_SEEN = 16;

    /**
     * A group after one rebalance.
     *
     * @param arrivedAt when the note came, by this broker's clock
     * @param seen when the last few notes were made. Senders' clocks differ, so a note is new if it is none of these.
     * @param layout a hash of the members, subscriptions and topics
     * @param given by member id: a hash of its partitions
     */
    private record Rebalance(SteeringNote note, long arrivedAt, List<Long> seen, long layout, Map<String, Long> given) {
        boolean ledTo(Map<String, Long> held) {
            return held.keySet().stream()
                            .allMatch(id ->
                                    !given.containsKey(id) || given.get(id).equals(held.get(id)))
                    && held.keySet().stream().anyMatch(id -> given.getOrDefault(id, 0L) != 0);
        }

        long bytes() {
            return (long) ENTRY_BYTES
                    * (given.size()
                            + note.moves().size()
                            + note.costs().size()
                            + note.speeds().size());
        }
    }

    /** One group's last rebalances, newest first. */
    private record History(long number, List<Rebalance> rebalances) {
        Stream<String> members() {
            return rebalances.stream()
                    .flatMap(each -> each.given.keySet().stream())
                    .distinct();
        }

        long bytes() {
            return rebalances.stream().mapToLong(Rebalance::bytes).sum();
        }
    }

    private record Match(long history, Rebalance last) {}

    /**
     * A steered group at one rebalance.
     *
     * @param isNew whether the note has only now arrived
     * @param isUnchanged whether nothing but a steering member has come or gone since the last rebalance, or since the
     *     note was made
     */
    record Steered(SteeringNote note, long[] keys, boolean isNew, boolean isUnchanged) {}

    private final LongSupplier clock;
    private final SortedMap<Long, History> histories = new TreeMap<>();
    private final Map<String, Set<Long>> byMember = new HashMap<>();
    private long numbers;
    private long bytes;

    /** The clock counts milliseconds. */
    SteeredGroups(LongSupplier clock) {
        this.clock = clock;
    }

    /** The plan for a group that is steered, which it then remembers. Nothing for any other group. */
    Optional<Plan> plan(
            GroupSpec spec,
            Group group,
            List<Uuid> topicIds,
            List<SteeringNote> brought,
            Function<Steered, Plan> planner) {
        Optional<Match> match = find(spec);
        Optional<Rebalance> last = match.map(Match::last);
        List<Long> seen = last.map(Rebalance::seen).orElse(List.of());
        // A steering member that stays brings its note to every rebalance.
        Optional<SteeringNote> fresh = brought.stream()
                .filter(note -> !seen.contains(note.madeAt()))
                .max(Comparator.comparingLong(SteeringNote::madeAt));
        return fresh.or(() -> last.map(Rebalance::note)).map(note -> {
            long[] keys = group.members().stream()
                    .mapToLong(member -> SteeringNote.key(member.id(), member.instanceId()))
                    .toArray();
            long layout = layout(group, topicIds, keys);
            long now = clock.getAsLong();
            long arrivedAt = fresh.isPresent() ? now : last.orElseThrow().arrivedAt;
            boolean isUnchanged = fresh.isPresent()
                    ? note.members() == Arrays.stream(keys).sum()
                    : last.orElseThrow().layout == layout;
            Plan plan = planner.apply(new Steered(note.after(now - arrivedAt), keys, fresh.isPresent(), isUnchanged));
            List<Long> nowSeen = Stream.concat(brought.stream().map(SteeringNote::madeAt), seen.stream())
                    .distinct()
                    .limit(MOST_SEEN)
                    .toList();
            remember(new Rebalance(note, arrivedAt, nowSeen, layout, given(group, topicIds, plan.assignment())), match);
            return plan;
        });
    }

    private synchronized Optional<Match> find(GroupSpec spec) {
        NavigableSet<Long> candidates = new TreeSet<>();
        spec.memberIds().forEach(id -> candidates.addAll(byMember.getOrDefault(id, Set.of())));
        Map<String, Long> held = candidates.isEmpty() ? Map.of() : held(spec);
        return candidates.descendingSet().stream()
                .flatMap(number -> requireNonNull(histories.get(number)).rebalances.stream()
                        .map(each -> new Match(number, each)))
                .filter(match -> match.last.ledTo(held))
                .findFirst();
    }

    private synchronized void remember(Rebalance next, Optional<Match> match) {
        match.ifPresent(old -> forget(old.history));
        History history = new History(
                ++numbers,
                Stream.concat(Stream.of(next), match.map(Match::last).stream()).toList());
        histories.put(history.number, history);
        history.members()
                .forEach(id ->
                        byMember.computeIfAbsent(id, first -> new HashSet<>(2)).add(history.number));
        bytes += history.bytes();
        while (bytes > MOST_BYTES) {
            forget(histories.firstKey());
        }
    }

    private void forget(long number) {
        History history = histories.remove(number);
        if (history != null) {
            bytes -= history.bytes();
            history.members()
                    .forEach(id -> byMember.computeIfPresent(
                            id, (same, own) -> own.remove(number) && own.isEmpty() ? null : own));
        }
    }

    private static Map<String, Long> held(GroupSpec spec) {
        return spec.memberIds().stream()
                .collect(Collectors.toMap(
                        id -> id,
                        id -> spec.memberAssignment(id).partitions().entrySet().stream()
                                .flatMapToLong(topic ->
                                        topic.getValue().stream().mapToLong(number -> hash(topic.getKey(), number)))
                                .sum()));
    }

    private static Map<String, Long> given(Group group, List<Uuid> topicIds, Assignment assignment) {
        Map<String, Long> given = new HashMap<>();
        group.members().forEach(member -> given.put(member.id(), 0L));
        Topics topics = group.topics();
        for (int partition = 0; partition < topics.partitionCount(); partition++) {
            int topic = topics.topicOf(partition);
            if (assignment.memberOf(partition) != Group.NOBODY) {
                given.merge(
                        group.members().get(assignment.memberOf(partition)).id(),
                        hash(topicIds.get(topic), partition - topics.first(topic)),
                        Long::sum);
            }
        }
        return given;
    }

    /** Well mixed, so that sums of these differ for different sets. */
    private static long hash(Uuid topic, int number) {
        return new SplittableRandom(
                        31 * topic.getMostSignificantBits() + 1_000_003 * topic.getLeastSignificantBits() + number)
                .nextLong();
    }

    /**
     * A hash of who subscribes to what. The broker lists members and topics in any order, so it is built from sums. Each
     * member's key is multiplied by an odd number, which loses none of its bits.
     */
    private static long layout(Group group, List<Uuid> topicIds, long[] keys) {
        return IntStream.range(0, keys.length)
                .mapToLong(member -> keys[member]
                        * (1
                                + 2
                                        * Arrays.stream(group.members()
                                                        .get(member)
                                                        .subscription()
                                                        .topics())
                                                .mapToLong(topic ->
                                                        topicIds.get(topic).getMostSignificantBits()
                                                                + group.topics().size(topic))
                                                .sum()))
                .sum();
    }
}
