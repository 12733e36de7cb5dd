package dev.allot.plugin;

import dev.allot.core.group.Group;
import dev.allot.traffic.load.SteeringNote;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;

/**
 * The note that each steered group last got. Kafka's {@code GroupSpec} has no group id, so a note is remembered by the
 * ids of the group's members, and handed on to those that join.
 */
final class SteeredGroups {
    /** The members that have gone longest without a rebalance are forgotten first. */
    private static final int MOST_MEMBERS = 100_000;

    private static final int MOST_SEEN = 16;

    /**
     * A group after its last rebalance.
     *
     * @param seen when the last few notes were made. Senders' clocks differ, so a note is new if it is none of these.
     * @param layout a hash of the members, subscriptions and topics when the assignor last ran
     */
    private record RememberedGroup(SteeringNote note, List<Long> seen, long layout, long order) {}

    /**
     * A steered group at one rebalance.
     *
     * @param isNew whether the note has only now arrived
     * @param isUnchanged whether nothing but a steering member has come or gone since the last rebalance, or since the
     *     note was made
     */
    record Steered(SteeringNote note, long[] keys, boolean isNew, boolean isUnchanged) {}

    private final Map<String, RememberedGroup> byMember = new LinkedHashMap<>(16, 0.75f, true);

    private long rebalances;

    synchronized Optional<Steered> recall(Group group, List<Uuid> topicIds, List<SteeringNote> brought) {
        Optional<RememberedGroup> last = group.members().stream()
                .map(member -> byMember.get(member.id()))
                .filter(Objects::nonNull)
                .max(Comparator.comparingLong(RememberedGroup::order));
        List<Long> seen = last.map(RememberedGroup::seen).orElse(List.of());
        // A steering member that stays brings its note to every rebalance.
        Optional<SteeringNote> fresh = brought.stream()
                .filter(note -> !seen.contains(note.madeAt()))
                .max(Comparator.comparingLong(SteeringNote::madeAt));
        return fresh.or(() -> last.map(RememberedGroup::note)).map(note -> {
            long[] keys = group.members().stream()
                    .mapToLong(member -> SteeringNote.key(member.id(), member.instanceId()))
                    .toArray();
            long layout = layout(group, topicIds, keys);
            List<Long> nowSeen = Stream.concat(brought.stream().map(SteeringNote::madeAt), seen.stream())
                    .distinct()
                    .limit(MOST_SEEN)
                    .toList();
            RememberedGroup next = new RememberedGroup(note, nowSeen, layout, ++rebalances);
            group.members().forEach(member -> byMember.put(member.id(), next));
            for (var oldest = byMember.keySet().iterator(); byMember.size() > MOST_MEMBERS; oldest.remove()) {
                oldest.next();
            }
            boolean isUnchanged = fresh.isPresent()
                    ? note.members() == Arrays.stream(keys).sum()
                    : last.orElseThrow().layout == layout;
            return new Steered(note, keys, fresh.isPresent(), isUnchanged);
        });
    }

    /**
     * A hash of who subscribes to what. The broker lists members and topics in any order, so it is built from sums.
     * Each member's key is multiplied by an odd number, which loses none of its bits.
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
