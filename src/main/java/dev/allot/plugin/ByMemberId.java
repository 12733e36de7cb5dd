package dev.allot.plugin;

import dev.allot.core.group.Group;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.coordinator.group.api.assignor.MemberAssignment;
import org.jspecify.annotations.Nullable;

/**
 * A target assignment as the map that the broker takes. It borrows the index of member ids that the group has already
 * built, so that no id is hashed into a second map.
 */
final class ByMemberId extends AbstractMap<String, MemberAssignment> {
    private final Map<String, Integer> indexById;
    private final List<MemberAssignment> byIndex;

    ByMemberId(Group group, List<MemberAssignment> byIndex) {
        indexById = group.indexById();
        this.byIndex = byIndex;
    }

    @Override
    public @Nullable MemberAssignment get(@Nullable Object id) {
        Integer member = indexById.get(id);
        return member == null ? null : byIndex.get(member);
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
                return byIndex.size();
            }

            @Override
            public Iterator<Map.Entry<String, MemberAssignment>> iterator() {
                return indexById.entrySet().stream()
                        .map(entry -> Map.entry(entry.getKey(), byIndex.get(entry.getValue())))
                        .iterator();
            }
        };
    }
}
