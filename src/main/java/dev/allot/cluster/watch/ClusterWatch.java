package dev.allot.cluster.watch;

import static java.util.Objects.requireNonNull;

import dev.allot.api.limits.Limits;
import dev.allot.api.refusal.Refusal;
import dev.allot.cluster.kafka.ClusterReader;
import dev.allot.cluster.kafka.KafkaCluster;
import dev.allot.cluster.steer.ClusterSteering;
import dev.allot.cluster.steer.GroupSteering;
import dev.allot.cluster.timeline.Periods;
import dev.allot.cluster.timeline.Timelines;
import dev.allot.core.Cancellation;
import dev.allot.diagnose.imports.MemberIndex;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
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
    private final Limits limits;
    private final Timelines timelines;
    private final Map<String, WatchedGroup> groups = new HashMap<>();

    private @Nullable ClusterReader reader;
    private volatile Overview overview = Overview.UNREAD;

    ClusterWatch(KafkaCluster cluster, WatchSettings settings, Limits limits, ClusterSteering steering) {
        this.steering = steering;
        this.cluster = cluster;
        this.settings = settings;
        this.limits = limits;
        periods = Periods.of(settings.window());
        timelines = new Timelines(settings.scope(this::isActedOn), periods);
    }

    private boolean isActedOn(String groupId) {
        WatchedGroup group = groups.get(groupId);
        return steering.rules().lists(groupId)
                || (group != null && group.verdict().scaler().isFollowed());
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
            reader = reader == null ? cluster.connect() : reader;
            Overview fresh = readAll(reader);
            if (overview.problem() != null) {
                LOG.info("The cluster {} can be read again.", cluster.name());
            }
            overview = fresh;
        } catch (ExecutionException | KafkaException | LinkageError failure) {
            fail(cluster.explain(failure), () -> cluster.log(failure));
            // A new client resolves the addresses again, and logs in anew.
            disconnect();
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError fault) {
            fail(
                    OUR_FAULT.formatted("cluster"),
                    () -> LOG.error("The watch of the cluster {} failed.", cluster.name(), fault));
        }
    }

    private void fail(String why, Runnable log) {
        Cancellation.check();
        if (!why.equals(overview.problem())) {
            log.run();
        }
        groups.values().forEach(WatchedGroup::missReading);
        overview = overview.failed(why);
    }

    private Overview readAll(ClusterReader kafka) throws ExecutionException, InterruptedException {
        long began = System.nanoTime();
        Timelines.Round round = timelines.read(kafka, settings.interval().dividedBy(4));
        List.copyOf(groups.keySet()).stream()
                .filter(id -> !round.read().containsKey(id) && !round.failed().containsKey(id))
                .forEach(id -> requireNonNull(groups.remove(id)).close());
        round.failed().forEach(this::fail);
        round.read().forEach((id, timeline) -> {
            try {
                group(id).judge(timeline);
            } catch (RuntimeException | StackOverflowError fault) {
                fail(id, fault);
            }
        });
        return new Overview(
                round.at(),
                Duration.ofNanos(System.nanoTime() - began),
                false,
                null,
                round.leftOut(),
                Overview.ranked(groups.values().stream().map(WatchedGroup::verdict)));
    }

    private WatchedGroup group(String id) {
        return groups.computeIfAbsent(
                id,
                first -> new WatchedGroup(id, periods, steering.assigner(), limits, new GroupSteering(steering, id)));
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
        steering.coordinator().close();
        groups.values().forEach(WatchedGroup::close);
        disconnect();
    }

    private void disconnect() {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }
}
