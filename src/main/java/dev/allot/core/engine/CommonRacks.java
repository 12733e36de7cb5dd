package dev.allot.core.engine;

import static java.util.Objects.requireNonNullElse;

import dev.allot.core.group.Group;
import dev.allot.core.group.Racks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out the racks of bundles. A bundle is local in a rack only if each of its partitions has a replica there. If
 * any partition has a replica whose rack is unknown, so does the bundle.
 */
final class CommonRacks {
    /** No member's rack can have a control character in its name. */
    private static final List<@Nullable String> NONE = List.of("\0");

    /** The racks that some placements share. Those that one more placement leaves are worked out once. */
    private record Shared(
            @Nullable Set<String> names, boolean complete, List<@Nullable String> list, Map<Integer, Shared> next) {
        Shared with(Racks.Placement placement) {
            Set<String> common = new HashSet<>(placement.names());
            common.retainAll(requireNonNullElse(names, common));
            List<@Nullable String> racks = new ArrayList<>(common);
            if (!complete || !placement.complete()) {
                racks.add(null);
            }
            return new Shared(
                    common, complete && placement.complete(), racks.isEmpty() ? NONE : racks, new HashMap<>());
        }
    }

    private final Group group;
    private final Shared anywhere = new Shared(null, true, NONE, new HashMap<>());

    CommonRacks(Group group) {
        this.group = group;
    }

    /** By partition number, for topics of one size that have racks. */
    List<List<@Nullable String>> of(int[] topics) {
        Racks racks = group.racks();
        List<List<@Nullable String>> lists = new ArrayList<>();
        for (int number = 0; number < group.topics().size(topics[0]); number++) {
            Shared shared = anywhere;
            for (int topic : topics) {
                Shared soFar = shared;
                shared = soFar.next.computeIfAbsent(
                        racks.placementOf(group.topics().first(topic) + number),
                        placement -> soFar.with(racks.placement(placement)));
            }
            lists.add(shared.list);
        }
        return lists;
    }
}
