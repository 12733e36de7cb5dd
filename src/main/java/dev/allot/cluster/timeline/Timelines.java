package dev.allot.cluster.timeline;

import static java.util.Objects.requireNonNull;

import dev.allot.cluster.kafka.ClusterReader;
import dev.allot.cluster.kafka.ClusterReading;
import dev.allot.cluster.kafka.DescribedGroup;
import dev.allot.cluster.kafka.Snapshot;
import dev.allot.core.Cancellation;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.common.GroupState;
import org.jspecify.annotations.Nullable;

/** The timelines of one cluster's groups. Only one thread may use it. */
public final class Timelines {
    private final Scope scope;
    private final Periods periods;
    private final Selection selection;
    private final Lookups lookups;
    private final LogHistory logs = new LogHistory();
    private final Map<String, Timeline> byId = new HashMap<>();

    /**
     * What one reading of the cluster gave.
     *
     * @param failed why each of the other groups that have room could not be read. A failure of Kafka's is the cause of
     *     an {@link ExecutionException}, and any other is our own.
     * @param leftOut how many groups have no room
     */
    public record Round(long at, Map<String, Timeline> read, Map<String, Exception> failed, int leftOut) {}

    public Timelines(Scope scope, Periods periods) {
        this.scope = scope;
        this.periods = periods;
        selection = new Selection(scope, periods);
        lookups = new Lookups(periods);
    }

    /**
     * Reads the cluster once. It spends up to the given time on finding the ages of old records.
     *
     * @param inherited by group: what an earlier Allot learnt, for the timelines that begin now
     */
    public Round read(ClusterReader cluster, Duration forLookups, Map<String, Habits> inherited)
            throws ExecutionException, InterruptedException {
        Collection<GroupListing> listing = cluster.consumerGroups();
        Set<String> empty = listing.stream()
                .filter(group -> group.groupState().equals(Optional.of(GroupState.EMPTY)))
                .map(GroupListing::groupId)
                .collect(Collectors.toSet());
        // A group can be missing from the list while its coordinator hangs or moves. Asking for it shows whether it is
        // gone.
        Set<String> ids = Stream.of(
                        listing.stream().map(GroupListing::groupId),
                        byId.keySet().stream(),
                        inherited.keySet().stream())
                .flatMap(some -> some)
                .filter(id -> byId.containsKey(id) || scope.hasGroup().test(id))
                .collect(Collectors.toSet());
        ClusterReading reading = new ClusterReading(
                cluster, empty, scope.hasTopic(), id -> topicsOf(id, inherited.get(id)), scope.fleets());
        Selection.Chosen chosen = selection.choose(ids, empty, reading, cluster);
        Map<String, Snapshot> snapshots = reading.snapshots(chosen.described());
        long now = snapshots.values().stream().findAny().map(Snapshot::millis).orElseGet(cluster.brokers::now);

        byId.keySet().retainAll(chosen.ids());
        Map<String, Timeline> read = new HashMap<>();
        Map<String, Exception> failed = new HashMap<>();
        chosen.ids().stream()
                .filter(reading.failed::containsKey)
                .forEach(id -> failed.put(id, new ExecutionException(reading.failed.get(id))));
        logs.begin();
        for (DescribedGroup group : chosen.described()) {
            try {
                Timeline timeline = add(group.id, requireNonNull(snapshots.get(group.id)), inherited.get(group.id));
                if (group.exists || isMissed(group.id, timeline)) {
                    byId.put(group.id, timeline);
                    read.put(group.id, timeline);
                }
            } catch (RuntimeException fault) {
                Cancellation.check();
                failed.put(group.id, fault);
            }
        }
        // A group that could not be read will need the ages of its records again.
        failed.keySet().stream().map(byId::get).filter(Objects::nonNull).forEach(Timeline::keepAges);
        logs.prune(now);
        lookups.refine(logs.clocks, cluster, now, cluster.brokers.now() + forLookups.toMillis());
        logs.readRetentions(cluster, now, periods.shortest());
        return new Round(now, read, failed, chosen.leftOut());
    }

    /** A timeline that fails half-way is not put back, so its group starts anew. */
    private Timeline add(String id, Snapshot snapshot, @Nullable Habits habits) {
        Timeline timeline = byId.remove(id);
        if (timeline == null) {
            return new Timeline(snapshot, periods, logs, habits);
        }
        timeline.leftTopics.isScaled = scope.isActedOn().test(id);
        timeline.add(snapshot);
        return timeline;
    }

    /** A group that has vanished is followed for a while if records wait for it, and for as long as it is scaled. */
    private boolean isMissed(String id, Timeline timeline) {
        return timeline.presence() == Presence.GONE && (scope.isActedOn().test(id) || timeline.hasVanishedWithALag());
    }

    private List<String> topicsOf(String id, @Nullable Habits habits) {
        Timeline timeline = byId.get(id);
        return timeline == null
                ? List.copyOf(habits == null ? Set.of() : habits.places().keySet())
                : timeline.shape().topics().stream()
                        .map(Snapshot.LiveTopic::name)
                        .toList();
    }
}
