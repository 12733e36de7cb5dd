package dev.allot.cluster.steer;

import static java.util.Objects.requireNonNull;

import dev.allot.api.contract.GroupDescription;
import dev.allot.api.refusal.Refusal;
import dev.allot.assign.history.Shelf;
import dev.allot.assign.history.Shelves;
import dev.allot.cluster.timeline.Timeline;
import dev.allot.diagnose.imports.MemberIndex;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Steers one cluster's groups. The watch hands it each reading and goes on at once, since searching and acting take
 * place on another thread. If that falls behind, it skips to the latest reading.
 */
public final class ClusterSteering implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterSteering.class);

    /** Each note on its way takes a consumer, with two threads. */
    private static final int MOST_AT_ONCE = 10;

    /** The watched groups that have no sight could not be read, or are not listed and keep up. */
    private record Reading(Set<String> watched, Map<String, Sight> sights) {}

    private final SteeringContext context;
    private final Shelf<SteeringMemory> shelf;
    private final Executor thread;
    private final AtomicReference<@Nullable Reading> latest = new AtomicReference<>();
    private final Map<String, Steering> shown = new ConcurrentHashMap<>();

    /** In the order in which they were last served. */
    private final Map<String, GroupSteering> groups = new LinkedHashMap<>();

    private final Set<String> dropped = new HashSet<>();

    /** History ids, as of the last time that the store answered. */
    private volatile Set<String> paused = Set.of();

    /** The executor must run one task at a time. */
    public ClusterSteering(SteeringContext context, Shelves shelves, Executor thread) {
        this.context = context;
        this.thread = thread;
        shelf = new Shelf<>(shelves, "steering:" + context.cluster(), SteeringMemory.class);
    }

    public boolean lists(String groupId) {
        return context.rules().lists(groupId);
    }

    /** Nothing where there is no step to make or to show. */
    public Optional<Sight> sight(String groupId, Timeline timeline, GroupDescription group) {
        return lists(groupId) || timeline.paces().overall().losesGround()
                ? Optional.of(Sight.of(timeline, group, context.window()))
                : Optional.empty();
    }

    public void see(Set<String> watched, Map<String, Sight> sights) {
        if (latest.getAndSet(new Reading(Set.copyOf(watched), sights)) == null) {
            thread.execute(() -> serve(requireNonNull(latest.getAndSet(null))));
        }
    }

    /** Groups that Allot is in come first. The others take turns. */
    private synchronized void serve(Reading reading) {
        long end = System.nanoTime() + context.effort().toNanos();
        List.copyOf(groups.keySet()).stream()
                .filter(id -> !reading.watched.contains(id) || (!lists(id) && !reading.sights.containsKey(id)))
                .forEach(this::drop);
        reading.sights
                .keySet()
                .forEach(id -> groups.computeIfAbsent(id, first -> new GroupSteering(context, id, this::hasTurn)));
        Map<String, SteeringMemory> stored = context.rules().groups() == null ? Map.of() : load();
        Map<String, SteeringMemory> changed = new HashMap<>();
        List<GroupSteering> inTurn = groups.values().stream()
                .sorted(Comparator.comparing(
                                (GroupSteering group) -> !group.needsEachReading(reading.sights.get(group.groupId)))
                        .thenComparing(group -> !group.isListed))
                .toList();
        for (GroupSteering group : inTurn) {
            String id = group.groupId;
            Sight sight = reading.sights.get(id);
            if (sight != null && !group.needsEachReading(sight) && System.nanoTime() - end > 0) {
                continue;
            }
            try {
                Optional.ofNullable(stored.get(id)).ifPresent(group::adopt);
                group.setPaused(paused.contains(context.historyId(id)));
                if (sight != null) {
                    shown.put(id, group.see(sight));
                }
                group.news().ifPresent(memory -> changed.put(id, memory));
            } catch (CancellationException stopped) {
                return;
            } catch (RuntimeException | StackOverflowError fault) {
                LOG.error("The steering of the group {} in {} failed.", MemberIndex.fit(id), context.cluster(), fault);
            }
            groups.put(id, requireNonNull(groups.remove(id)));
        }
        stored.keySet().stream()
                .filter(id -> isOrphan(requireNonNull(stored.get(id)), reading))
                .forEach(dropped::add);
        store(changed);
    }

    /** Its group went while no replica ran, or is no longer listed. */
    private static boolean isOrphan(SteeringMemory memory, Reading reading) {
        return reading.sights.values().stream()
                .limit(1)
                .anyMatch(sight -> sight.now() - memory.at() > Shelves.LIFETIME.toMillis());
    }

    private boolean hasTurn() {
        return groups.values().stream().filter(GroupSteering::isDelivering).count() < MOST_AT_ONCE;
    }

    private void drop(String id) {
        GroupSteering group = requireNonNull(groups.remove(id));
        group.withdraw("the group is no longer watched");
        shown.remove(id);
        group.news().ifPresent(own -> dropped.add(id));
    }

    private Map<String, SteeringMemory> load() {
        try {
            paused = context.leases().paused();
            return shelf.all();
        } catch (Refusal unreachable) {
            return Map.of();
        }
    }

    private void store(Map<String, SteeringMemory> changed) {
        try {
            shelf.remove(dropped);
            dropped.clear();
            shelf.put(changed);
        } catch (Refusal unreachable) {
            // The next reading stores them again.
        }
    }

    /** Each group's steering, by its id and by whether its readings are stale. A pause shows at once, on every replica. */
    public BiFunction<String, Boolean, Steering> shown() {
        try {
            paused =
                    context.rules().groups() == null ? paused : context.leases().paused();
        } catch (Refusal unreachable) {
            // The last that is known of the pauses stands.
        }
        return (id, isStale) -> {
            boolean isListed = lists(id);
            Steering last = shown.getOrDefault(
                    id,
                    isListed
                            ? new Steering(
                                    Steering.ACT,
                                    "It is measuring the group.",
                                    List.of(),
                                    List.of(),
                                    Map.of(),
                                    context.historyId(id))
                            : Steering.NOT_LISTED);
            Steering steering = isStale ? last.asStale() : last;
            return isListed && paused.contains(context.historyId(id)) ? steering.asPaused() : steering;
        };
    }

    /** It throws a {@link Refusal} for a group that the settings do not list. */
    public void setPaused(String groupId, boolean isPaused) {
        if (!lists(groupId)) {
            throw Refusal.invalid(
                    "",
                    "Allot does not steer this group. Only the setting allot.steer.%s.groups can change that."
                            .formatted(context.cluster()));
        }
        context.leases().setPaused(context.historyId(groupId), isPaused);
    }

    /** Converted groups stay so for a while, and the leases are free for other replicas at once. */
    @Override
    public void close() {
        if (thread instanceof ExecutorService own) {
            own.shutdownNow();
        }
        synchronized (this) {
            context.coordinator().close();
            groups.values().forEach(GroupSteering::giveUpLease);
        }
    }
}
