package dev.allot.plugin;

import dev.allot.core.group.Group;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.MemberAssignment;
import org.jspecify.annotations.Nullable;

/** A target as the broker takes it. The group has already hashed every member's id, so this looks them up there. */
final class ByMemberId extends AbstractMap<String, MemberAssignment> {
    private record Given(Map<Uuid, Set<Integer>> partitions) implements MemberAssignment {}

    private final Map<String, Integer> indexById;
    private final MemberAssignment[] given;

    ByMemberId(Group group, List<Map<Uuid, Set<Integer>>> partitionsOfMember) {
        indexById = group.indexById();
        given = new MemberAssignment[partitionsOfMember.size()];
        for (int member = 0; member < given.length; member++) {
            given[member] = new Given(partitionsOfMember.get(member));
        }
    }

    @Override
    public @Nullable MemberAssignment get(@Nullable Object id) {
        Integer member = indexById.get(id);
        return member == null ? null : given[member];
    }

    @Override
    public boolean containsKey(@Nullable Object id) {
        return indexById.containsKey(id);
    }

    @Override
    public Set<Map.Entry<String, MemberAssignment>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return given.length;
            }

            @Override
            public Iterator<Map.Entry<String, MemberAssignment>> iterator() {
                return indexById.entrySet().stream()
                        .map(entry -> Map.entry(entry.getKey(), given[entry.getValue()]))
                        .iterator();
            }
        };
    }
}
