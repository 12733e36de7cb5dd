package dev.allot.cluster.watch;

import static java.util.Objects.requireNonNull;

import dev.allot.api.limits.Limits;
import dev.allot.api.refusal.Reason;
import dev.allot.assign.assignments.Assigner;
import dev.allot.assign.history.MemoryLeases;
import dev.allot.cluster.kafka.KafkaCluster;
import dev.allot.cluster.steer.ClusterSteering;
import dev.allot.cluster.steer.SteeringRules;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import org.springframework.boot.context.properties.bind.Binder;

/** Watches a cluster for one sample, for the command line. */
public final class ClusterSample {
    private static final int READINGS = 30;

    private ClusterSample() {}

    /** It throws a {@link Refusal} if the cluster cannot be read. */
    public static ClusterHealth of(
            KafkaCluster cluster, Duration sample, Binder settings, Assigner assigner, Limits limits) {
        long pause = Math.max(500, sample.toMillis() / READINGS);
        try (ClusterWatch watch = new ClusterWatch(
                cluster,
                settings.bindOrCreate("allot.watch", WatchSettings.class),
                Periods.ofOneSample(sample),
                new Diagnoser(assigner, limits),
                ClusterSteering.of(
                        cluster, SteeringRules.NONE, new MemoryLeases(), assigner, sample.toMillis(), sample))) {
            long first = read(watch);
            for (long last = first; last - first < sample.toMillis(); last = read(watch)) {
                Thread.sleep(pause);
            }
            return ClusterHealth.of(watch.overview(), null, null, Integer.MAX_VALUE);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    private static long read(ClusterWatch watch) throws InterruptedException {
        watch.read();
        Overview overview = watch.overview();
        if (overview.problem() != null) {
            throw Reason.CLUSTER_UNAVAILABLE.refusal(overview.problem());
        }
        return requireNonNull(overview.readAt());
    }
}
