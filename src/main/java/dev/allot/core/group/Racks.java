package dev.allot.core.group;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Where members and replicas are, as dense indexes. Only racks that some member is in get an index. */
public final class Racks {
    public static final int NO_RACK = -1;

    /** The placement of a partition whose racks are not given. */
    public static final int UNPLACED = 0;

    /**
     * The racks of a partition's replicas. Partitions with the same ones share a placement.
     *
     * @param names all the known racks
     * @param racks those with a member in them, ascending
     * @param complete whether every replica's rack is known
     */
    public record Placement(Set<String> names, int[] racks, boolean complete) {
        public boolean includes(int rack) {
            return Arrays.binarySearch(racks, rack) >= 0;
        }

        /** Whether a member in this rack is known to have no replica beside it. */
        public boolean isRemoteFrom(int rack) {
            return complete && rack != NO_RACK && !includes(rack);
        }
    }

    private final Map<String, Integer> indexByName = new HashMap<>();
    private final List<Placement> placements = new ArrayList<>(List.of(new Placement(Set.of(), new int[0], false)));
    private final int[] rackOfMember;

    /** By partition; empty unless both members and partitions have racks. */
    private final int[] placementOfPartition;

    private final boolean matter;

    Racks(Topics topics, List<Member> members) {
        rackOfMember = new int[members.size()];
        Arrays.setAll(rackOfMember, member -> register(members.get(member).rack()));
        boolean used = !indexByName.isEmpty() && topics.haveRacks();
        placementOfPartition = used ? place(topics) : new int[0];
        matter = placements.stream().anyMatch(placement -> !placement.names.isEmpty());
    }

    private int register(@Nullable String rack) {
        return isKnown(rack) ? indexByName.computeIfAbsent(rack, name -> indexByName.size()) : NO_RACK;
    }

    private int[] place(Topics topics) {
        int[] placed = new int[topics.partitionCount()];
        Map<List<@Nullable String>, Integer> byList = new HashMap<>();
        Map<List<Object>, Integer> byContent = new HashMap<>();
        for (int topic = 0; topic < topics.count(); topic++) {
            int partition = topics.first(topic);
            for (List<@Nullable String> replicas :
                    requireNonNullElse(topics.get(topic).replicaRacks(), List.<List<@Nullable String>>of())) {
                placed[partition++] = byList.computeIfAbsent(replicas, list -> placementOf(list, byContent));
            }
        }
        return placed;
    }

    private int placementOf(List<@Nullable String> replicas, Map<List<Object>, Integer> byContent) {
        Set<String> names = replicas.stream().filter(Racks::isKnown).collect(Collectors.toUnmodifiableSet());
        boolean complete = !names.isEmpty() && replicas.stream().allMatch(Racks::isKnown);
        return byContent.computeIfAbsent(List.of(names.stream().sorted().toList(), complete), key -> {
            int[] racks = names.stream()
                    .map(indexByName::get)
                    .filter(Objects::nonNull)
                    .mapToInt(rack -> rack)
                    .sorted()
                    .toArray();
            placements.add(new Placement(names, racks, complete));
            return placements.size() - 1;
        });
    }

    private static boolean isKnown(@Nullable String rack) {
        return rack != null && !rack.isEmpty();
    }

    /** Whether both members and partitions have racks. If not, every member is in {@link #NO_RACK}. */
    public boolean matter() {
        return matter;
    }

    public int count() {
        return indexByName.size();
    }

    public int rackOf(int member) {
        return matter() ? rackOfMember[member] : NO_RACK;
    }

    public int placementOf(int partition) {
        return matter() ? placementOfPartition[partition] : UNPLACED;
    }

    public Placement placement(int index) {
        return placements.get(index);
    }

    /** See {@link Group#looksRemote}. */
    public boolean looksRemote(int placement, int member, boolean owner) {
        return placement != UNPLACED
                && (placement(placement).complete || !owner)
                && rackOf(member) != NO_RACK
                && !placement(placement).includes(rackOf(member));
    }

    public boolean isCrossRack(int partition, int member) {
        return placement(placementOf(partition)).isRemoteFrom(rackOf(member));
    }
}
