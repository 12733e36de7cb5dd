package dev.allot.cluster.watch;

import static java.util.Objects.requireNonNull;

import dev.allot.api.refusal.Refusal;
import dev.allot.cluster.kafka.ClusterReader;
import dev.allot.cluster.kafka.KafkaCluster;
import dev.allot.cluster.kafka.Snapshot;
import dev.allot.cluster.steer.ClusterSteering;
import dev.allot.cluster.steer.GroupSteering;
import dev.allot.core.Cancellation;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.common.GroupState;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches one cluster through one client. One thread makes the readings, and any may ask for the last. */
final class ClusterWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterWatch.class);

    final ClusterSteering steering;

    private final KafkaCluster cluster;
    private final WatchSettings settings;
    private final Predicate<String> watches;
    private final Periods periods;
    private final Diagnoser diagnoser;
    private final Map<String, WatchedGroup> groups = new HashMap<>();
    private final Ages ages = new Ages();

    private @Nullable ClusterReader reader;
    private volatile Overview overview = Overview.UNREAD;

    ClusterWatch(
            KafkaCluster cluster,
            WatchSettings settings,
            Periods periods,
            Diagnoser diagnoser,
            ClusterSteering steering) {
        this.steering = steering;
        this.cluster = cluster;
        this.settings = settings;
        this.periods = periods;
        this.diagnoser = diagnoser;
        watches = settings.watches();
    }

    /** It is stale once a reading has failed, or is overdue by more than a hung broker can explain. */
    Overview overview() {
        Overview last = overview;
        Duration due = settings.interval()
                .multipliedBy(2)
                .plus(diagnoser.limits().clusterTimeout().multipliedBy(2));
        return last.readAt() != null && (last.problem() != null || ClusterReader.now() - last.readAt() > due.toMillis())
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
        } catch (ExecutionException | RuntimeException | LinkageError | StackOverflowError | OutOfMemoryError failure) {
            Cancellation.check();
            String why = cluster.explain(failure);
            if (!why.equals(overview.problem())) {
                cluster.log(failure);
            }
            overview = overview.failed(why);
            // A new client resolves the addresses again, and logs in anew.
            disconnect();
        }
    }

    private Overview readAll(ClusterReader kafka) throws ExecutionException, InterruptedException {
        long began = System.nanoTime();
        Collection<GroupListing> listing = kafka.consumerGroups();
        Set<String> empty = listing.stream()
                .filter(group -> group.groupState().equals(Optional.of(GroupState.EMPTY)))
                .map(GroupListing::groupId)
                .collect(Collectors.toSet());
        // A group can be missing from the list while its coordinator hangs or moves. Describing it shows whether it is
        // gone.
        List<String> wanted = Stream.concat(listing.stream().map(GroupListing::groupId), groups.keySet().stream())
                .distinct()
                .filter(watches)
                .sorted(Comparator.<String, Boolean>comparing(id -> empty.contains(id) && isIdleOrNew(id))
                        .thenComparing(Comparator.naturalOrder()))
                .toList();
        List<String> asked = wanted.subList(0, Math.min(wanted.size(), settings.maxGroups()));
        ClusterReader.Groups answers = kafka.read(asked, empty);
        int leftOut = wanted.size() - asked.size() + keep(asked, answers);

        long now =
                answers.read().values().stream().findAny().map(Snapshot::millis).orElseGet(ClusterReader::now);
        ages.prune(now);
        ages.lookUp(kafka, now, settings.interval().dividedBy(4));
        ages.readRetentions(kafka, now, periods.shortest());
        groups.forEach((id, group) -> judge(group, answers.failed().get(id)));
        return new Overview(
                now,
                Duration.ofNanos(System.nanoTime() - began),
                false,
                null,
                leftOut,
                Overview.ranked(groups.values().stream().map(WatchedGroup::verdict)));
    }

    private boolean isIdleOrNew(String id) {
        WatchedGroup group = groups.get(id);
        return group == null || group.verdict().row().status().equals(Status.IDLE.code);
    }

    /**
     * Takes in the snapshots, and drops every other group. Returns how many had to be left out for their partitions.
     */
    private int keep(List<String> asked, ClusterReader.Groups answers) {
        Set<String> kept = new HashSet<>();
        int room = settings.maxPartitions();
        int leftOut = 0;
        ages.clear();
        for (String id : asked) {
            Snapshot snapshot = answers.read().get(id);
            if (snapshot == null
                    && KafkaCluster.meansNoSuchGroup(
                            requireNonNull(answers.failed().get(id)))) {
                continue;
            }
            WatchedGroup group = groups.computeIfAbsent(
                    id, first -> new WatchedGroup(id, periods, diagnoser, new GroupSteering(steering, id)));
            int size = snapshot == null ? group.partitions() : snapshot.size();
            if (size > room) {
                leftOut++;
                continue;
            }
            room -= size;
            kept.add(id);
            if (snapshot != null) {
                group.add(snapshot, ages);
            }
        }
        groups.keySet().stream()
                .filter(id -> !kept.contains(id))
                .toList()
                .forEach(id -> requireNonNull(groups.remove(id)).close());
        return leftOut;
    }

    private void judge(WatchedGroup group, @Nullable Throwable failure) {
        if (failure != null) {
            group.fail(cluster.explain(new ExecutionException(failure)));
            return;
        }
        try {
            group.judge(ages);
        } catch (Refusal tooLarge) {
            group.fail(tooLarge.detail());
        } catch (RuntimeException fault) {
            Cancellation.check();
            String why = "Allot failed to diagnose this group. Its log has the cause.";
            if (!why.equals(group.verdict().row().problem())) {
                LOG.error("A group of the cluster {} could not be diagnosed.", cluster.name(), fault);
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
