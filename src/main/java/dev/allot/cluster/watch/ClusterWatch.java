package dev.allot.cluster.watch;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.limits.Limits;
import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import dev.allot.assign.assignments.Assigner;
import dev.allot.assign.history.Shelves;
import dev.allot.cluster.imports.LiveRequests;
import dev.allot.cluster.kafka.ClusterReader;
import dev.allot.cluster.kafka.KafkaCluster;
import dev.allot.cluster.scale.ReplicaCount;
import dev.allot.cluster.scale.Replicas;
import dev.allot.cluster.scale.ScalePolicy;
import dev.allot.cluster.steer.ClusterSteering;
import dev.allot.cluster.steer.Sight;
import dev.allot.cluster.timeline.Periods;
import dev.allot.cluster.timeline.Timelines;
import dev.allot.core.Budget;
import dev.allot.core.Cancellation;
import dev.allot.diagnose.imports.MemberIndex;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches one cluster through one client. One thread makes the readings, and any may ask for the last. */
final class ClusterWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterWatch.class);
    private static final String OUR_FAULT = "Allot failed to work out this %s's health. Its log has the cause.";

    final ClusterSteering steering;

    private final KafkaCluster cluster;
    private final WatchSettings settings;
    private final Periods periods;
    private final Assigner assigner;
    private final Limits limits;
    private final SharedMemory memory;
    private final Timelines timelines;
    private final Map<String, WatchedGroup> groups = new HashMap<>();

    private @Nullable ClusterReader reader;
    private String loggedCause = "";
    private volatile Overview overview = Overview.UNREAD;

    ClusterWatch(
            KafkaCluster cluster,
            WatchSettings settings,
            Assigner assigner,
            Limits limits,
            ClusterSteering steering,
            Shelves shelves,
            Function<String, SortedMap<String, List<String>>> fleets) {
        this.assigner = assigner;
        this.steering = steering;
        this.cluster = cluster;
        this.settings = settings;
        this.limits = limits;
        periods = Periods.of(settings.window());
        memory = new SharedMemory(shelves, cluster.name(), periods, settings.interval());
        timelines = new Timelines(settings.scope(this::isActedOn, fleets), periods);
    }

    private boolean isActedOn(String groupId) {
        return steering.lists(groupId) || memory.isScaled(groupId);
    }

    /** It throws a {@link Refusal} for a group that is not watched. */
    Verdict verdict(String groupId) {
        Overview now = overview();
        Verdict verdict = now.groups().get(groupId);
        String whyStale = requireNonNullElse(now.problem(), "The cluster has not been read lately. Try again shortly.");
        if (verdict != null) {
            return now.stale() && verdict.row().problem() == null ? verdict.asStale(whyStale) : verdict;
        }
        throw now.stale()
                ? Reason.CLUSTER_UNAVAILABLE.refusal(whyStale)
                : Reason.NOT_FOUND.refusal(
                        "No group with this id is watched. The cluster has none, allot.watch.groups or ignore-groups leaves it out, or it was left out for a limit.");
    }

    /** It throws a {@link Refusal} where no number is known to be safe. */
    Replicas replicas(String groupId, ScalePolicy policy) {
        memory.noteQuestion(groupId, cluster.now());
        Verdict verdict = verdict(groupId);
        if (verdict.row().stale() || verdict.outlook() == null) {
            throw Reason.CLUSTER_UNAVAILABLE.refusal(
                    "The group's readings are stale, so there is no safe number. Its cluster's health says why.");
        }
        ReplicaCount count = new ReplicaCount(verdict.outlook(), policy, periods);
        return memory.isCutOff() ? count.answerAlone() : count.answer();
    }

    /** Only a group that is watched can be paused, so that a misspelt id does not seem to work. Any can be resumed. */
    void setPaused(String groupId, boolean isPaused) {
        if (steering.lists(groupId)
                && (isPaused || !steering.shown().apply(groupId, false).isPaused())) {
            verdict(groupId);
        }
        steering.setPaused(groupId, isPaused);
    }

    /** It is stale once a reading has failed, or is overdue by more than a hung broker can explain. */
    Overview overview() {
        Overview last = overview;
        Duration due =
                settings.interval().multipliedBy(2).plus(limits.clusterTimeout().multipliedBy(2));
        return last.readAt() != null && (last.problem() != null || cluster.now() - last.readAt() > due.toMillis())
                ? last.asStale()
                : last;
    }

    void read() throws InterruptedException {
        try {
            memory.load(cluster.now());
            reader = reader == null ? cluster.connect() : reader;
            Overview fresh = readAll(reader);
            if (overview.problem() != null && overview.readAt() != null) {
                LOG.info("The cluster {} can be read again.", cluster.name());
            }
            if (overview.readAt() == null) {
                LOG.info(
                        "The cluster {} has been read for the first time. Groups that are watched: {}.",
                        cluster.name(),
                        fresh.groups().size());
            }
            logFindings(overview, fresh, "raised");
            logFindings(fresh, overview, "cleared");
            overview = fresh;
        } catch (ExecutionException | KafkaException | LinkageError failure) {
            String complaint = cluster.complaint(failure);
            fail(cluster.explain(failure), complaint, () -> LOG.warn(complaint));
            // A new client resolves the addresses again, and logs in anew.
            disconnect();
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError fault) {
            fail(
                    OUR_FAULT.formatted("cluster"),
                    fault.getClass().getName(),
                    () -> LOG.error("The watch of the cluster {} failed.", cluster.name(), fault));
        }
    }

    /** Those that the second overview has, and the first lacks. */
    private void logFindings(Overview without, Overview with, String change) {
        with.groups().forEach((id, verdict) -> {
            Verdict other = without.groups().get(id);
            verdict.row().findings().stream()
                    .filter(code -> other == null || !other.row().findings().contains(code))
                    .forEach(code -> LOG.info(
                            "The finding {} is {} for the group {} in {}.",
                            code,
                            change,
                            MemberIndex.fit(id),
                            cluster.name()));
        });
    }

    /** An outage is logged once for each cause. */
    private void fail(String why, String cause, Runnable log) {
        Cancellation.check();
        if (overview.problem() == null || !cause.equals(loggedCause)) {
            log.run();
        }
        loggedCause = cause;
        groups.values().forEach(WatchedGroup::missReading);
        if (overview.readAt() == null) {
            // Findings that were raised before this replica began must not resolve while it cannot read.
            memory.inheritedHabits().keySet().forEach(this::group);
            overview = new Overview(null, Duration.ZERO, true, why, 0, verdicts()).asStale();
        }
        overview = overview.failed(why);
        steering.see(groups.keySet(), Map.of());
    }

    private Overview readAll(ClusterReader kafka) throws ExecutionException, InterruptedException {
        long began = System.nanoTime();
        Timelines.Round round = timelines.read(kafka, settings.interval().dividedBy(4), memory.inheritedHabits());
        List.copyOf(groups.keySet()).stream()
                .filter(id -> !round.read().containsKey(id) && !round.failed().containsKey(id))
                .forEach(id -> {
                    groups.remove(id);
                    memory.forget(id);
                });
        Map<String, WatchedGroup> judged = new HashMap<>();
        Map<String, Sight> sights = new HashMap<>();
        round.failed().forEach(this::fail);
        round.read().forEach((id, timeline) -> {
            try {
                steering.sight(id, timeline, group(id).judge(timeline)).ifPresent(sight -> sights.put(id, sight));
                judged.put(id, group(id));
            } catch (RuntimeException | StackOverflowError fault) {
                fail(id, fault);
            }
        });
        memory.exchange(judged, round.at());
        steering.see(groups.keySet(), sights);
        return new Overview(
                round.at(), Duration.ofNanos(System.nanoTime() - began), false, null, round.leftOut(), verdicts());
    }

    private Map<String, Verdict> verdicts() {
        return Overview.ranked(groups.values().stream().map(WatchedGroup::verdict));
    }

    private WatchedGroup group(String id) {
        WatchedGroup group = groups.computeIfAbsent(
                id,
                first -> new WatchedGroup(
                        id,
                        periods,
                        new Diagnoser(new LiveRequests(id, cluster.isManaged, limits, Budget.UNLIMITED), assigner)));
        memory.bequeath(id, group);
        return group;
    }

    /** One group's fault stays with that group. */
    private void fail(String id, Throwable failure) {
        Cancellation.check();
        WatchedGroup group = group(id);
        if (failure instanceof ExecutionException) {
            group.fail(cluster.explain(failure));
        } else if (failure instanceof Refusal tooLarge) {
            group.fail(tooLarge.detail());
        } else {
            String why = OUR_FAULT.formatted("group");
            if (!why.equals(group.verdict().row().problem())) {
                LOG.error("The watch of the group {} in {} failed.", MemberIndex.fit(id), cluster.name(), failure);
            }
            group.fail(why);
        }
    }

    @Override
    public void close() {
        memory.handOver(groups);
        steering.close();
        disconnect();
    }

    private void disconnect() {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }
}
