package dev.allot.cluster.timeline;

import static java.util.Objects.requireNonNull;

import dev.allot.cluster.kafka.ClusterReader;
import dev.allot.cluster.kafka.ClusterReading;
import dev.allot.cluster.kafka.DescribedGroup;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Picks the groups that fit into a {@link Scope}, and never has much more than that in memory.
 *
 * <p>A group's size shows only when it is read. So groups that are not followed yet are surveyed in small batches, until
 * the room and half as much again are used up. Those that do not fit are surveyed again in turn, which also shows
 * whether they commit.
 */
final class Selection {
    private static final int LARGEST_BATCH = 50;

    /** Who gets room first. */
    enum Claim {
        ACTED_ON,
        COMMITTING,
        HAS_MEMBERS,
        NONE
    }

    private record Surveyed(long at, Claim claim) {}

    private final Scope scope;
    private final Periods periods;
    private final Map<String, Surveyed> leftOut = new HashMap<>();

    /** The size of each group that has room, as of the last time that it could be read. */
    private final Map<String, Integer> sizes = new HashMap<>();

    private int largest = 1;

    private final Map<String, Long> offsetSums = new HashMap<>();

    /** For the groups that have lately been seen to commit. */
    private final Map<String, Long> committedAt = new HashMap<>();

    /** The groups that the present reading lists as having no members. */
    private Set<String> empty = Set.of();

    /** The groups that have room. Those that could not be read are among the ids alone. */
    record Chosen(Set<String> ids, List<DescribedGroup> described, int leftOut) {}

    Selection(Scope scope, Periods periods) {
        this.scope = scope;
        this.periods = periods;
    }

    Chosen choose(Set<String> ids, Set<String> empty, ClusterReading reading, ClusterReader cluster)
            throws InterruptedException {
        this.empty = empty;
        long now = cluster.brokers.now();
        Stream.of(leftOut, sizes, offsetSums, committedAt)
                .forEach(byId -> byId.keySet().retainAll(ids));
        committedAt.values().removeIf(time -> now - time > periods.longTime());

        Map<String, DescribedGroup> described = new HashMap<>();
        survey(ids, reading, cluster).forEach(group -> described.put(group.id, group));
        // These come last, so that their commits are fresh when the logs are read.
        reading.describe(List.copyOf(sizes.keySet())).forEach(group -> described.put(group.id, group));
        described.values().forEach(group -> see(group, now));

        Map<String, Claim> claims = new HashMap<>();
        Stream.concat(described.keySet().stream(), reading.failed.keySet().stream())
                .forEach(id -> claims.put(id, claim(id)));
        List<String> byClaim = claims.keySet().stream()
                .sorted(Comparator.<String, Claim>comparing(id -> requireNonNull(claims.get(id)))
                        .thenComparing(id -> !sizes.containsKey(id))
                        .thenComparing(Comparator.naturalOrder()))
                .toList();
        Set<String> kept = new HashSet<>();
        int room = scope.maxPartitions();
        for (String id : byClaim) {
            DescribedGroup group = described.get(id);
            int size = group != null ? group.size() : sizes.getOrDefault(id, 0);
            if (size <= room && kept.size() < scope.maxGroups()) {
                room -= size;
                kept.add(id);
                leftOut.remove(id);
                if (group != null) {
                    sizes.put(id, size);
                }
            } else {
                sizes.remove(id);
                leftOut.put(id, new Surveyed(now, requireNonNull(claims.get(id))));
            }
        }
        described.keySet().retainAll(kept);
        return new Chosen(kept, List.copyOf(described.values()), ids.size() - kept.size());
    }

    private List<DescribedGroup> survey(Set<String> ids, ClusterReading reading, ClusterReader cluster)
            throws InterruptedException {
        long began = cluster.brokers.now();
        List<String> waiting = ids.stream()
                .filter(id -> !sizes.containsKey(id))
                .map(id -> new Turn(id, claim(id), leftOut.get(id)))
                .sorted(Turn.ORDER)
                .map(Turn::id)
                .toList();
        long partitions = scope.maxPartitions() * 3L / 2
                - sizes.values().stream().mapToLong(size -> size).sum();
        int most = (int) Math.min(waiting.size(), (long) scope.maxGroups() - sizes.size() + 4 * LARGEST_BATCH);
        List<DescribedGroup> surveyed = new ArrayList<>();
        for (int from = 0; from < most && partitions > 0; ) {
            // The first batch is small, as nothing is known yet of the groups' sizes.
            long batch = largest == 1 && from == 0 ? 5 : Math.max(1, Math.min(LARGEST_BATCH, partitions / largest));
            int to = (int) Math.min(most, from + batch);
            for (DescribedGroup group : reading.describe(waiting.subList(from, to))) {
                surveyed.add(group);
                partitions -= group.size();
                largest = Math.max(largest, group.size());
            }
            from = cluster.brokers.now() - began < cluster.timeout.toMillis() ? to : most;
        }
        return surveyed;
    }

    /** A group is surveyed at once if it is new, or has a stronger claim than when it was left out. */
    private record Turn(String id, Claim claim, @Nullable Surveyed last) {
        static final Comparator<Turn> ORDER = Comparator.<Turn>comparingLong(
                        turn -> turn.last == null || turn.claim.compareTo(turn.last.claim) < 0 ? 0 : turn.last.at)
                .thenComparing(Turn::claim)
                .thenComparing(Turn::id);
    }

    /** Notes whether a group has committed since it was last read. */
    private void see(DescribedGroup group, long now) {
        Long before = offsetSums.put(group.id, group.offsetSum());
        if (before != null && group.offsetSum() > before) {
            committedAt.put(group.id, now);
        }
    }

    private Claim claim(String id) {
        if (scope.isActedOn().test(id)) {
            return Claim.ACTED_ON;
        }
        return committedAt.containsKey(id) ? Claim.COMMITTING : empty.contains(id) ? Claim.NONE : Claim.HAS_MEMBERS;
    }
}
