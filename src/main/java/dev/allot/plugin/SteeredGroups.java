package dev.allot.plugin;

import dev.allot.core.group.Group;
import dev.allot.load.SteeringNote;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The note that each steered group last got. An assignor is not told which group it serves, so a note is remembered by the
 * ids of the group's members, and handed on to those that join.
 */
final class SteeredGroups {
    /** The members that have gone longest without a rebalance are forgotten first. */
    private static final int MOST_MEMBERS = 100_000;

    /** With the group's members when the assignor last ran, summed as in a note. */
    private record Memory(SteeringNote note, long members) {}

    /**
     * A steered group at one rebalance.
     *
     * @param isNew whether the note has only now arrived
     * @param hasSameMembers whether nobody but a visitor has come or gone since the last rebalance, or since the note was made
     */
    record Steered(SteeringNote note, long[] keys, boolean isNew, boolean hasSameMembers) {}

    private final Map<String, Memory> byMember = new LinkedHashMap<>(16, 0.75f, true);

    synchronized Optional<Steered> recall(Group group, Optional<SteeringNote> brought) {
        Optional<Memory> last = group.members().stream()
                .map(member -> byMember.get(member.id()))
                .filter(Objects::nonNull)
                .max(Comparator.comparingLong(memory -> memory.note.madeAt()));
        // A visitor that stays brings its note to every rebalance.
        Optional<SteeringNote> fresh = brought.filter(
                note -> last.isEmpty() || note.madeAt() != last.get().note.madeAt());
        return fresh.map(note -> new Memory(note, note.members()))
                .or(() -> last)
                .map(known -> {
                    long[] keys = group.members().stream()
                            .mapToLong(member -> SteeringNote.key(member.id(), member.instanceId()))
                            .toArray();
                    Memory next = new Memory(known.note, Arrays.stream(keys).sum());
                    group.members().forEach(member -> byMember.put(member.id(), next));
                    for (var oldest = byMember.keySet().iterator(); byMember.size() > MOST_MEMBERS; oldest.remove()) {
                        oldest.next();
                    }
                    return new Steered(known.note, keys, fresh.isPresent(), known.members == next.members);
                });
    }
}
