package dev.allot.cluster.watch;

import dev.allot.api.limits.Limits;
import dev.allot.api.refusal.Reason;
import dev.allot.assign.assignments.Assigner;
import dev.allot.assign.fleet.Fleets;
import dev.allot.assign.history.Leases;
import dev.allot.assign.history.Shelves;
import dev.allot.cluster.kafka.Clusters;
import dev.allot.cluster.kafka.KafkaCluster;
import dev.allot.cluster.steer.ClusterSteering;
import dev.allot.cluster.steer.SteeringContext;
import dev.allot.cluster.steer.SteeringRules;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Runs a watch of each configured cluster on a thread of its own, so that no cluster waits for another. */
@Component
class Watch implements SmartLifecycle {
    private static final long STOP_MILLIS = 8000;

    private final Clusters clusters;
    private final Duration interval;
    private final Map<String, ClusterWatch> byName = new TreeMap<>();
    private final List<Thread> threads = new ArrayList<>();

    Watch(
            Clusters clusters,
            WatchSettings settings,
            SteeringRules.All steer,
            Leases leases,
            Shelves shelves,
            Fleets fleets,
            Assigner assigner,
            Limits limits,
            Environment environment) {
        this.clusters = clusters;
        interval = settings.interval();

        for (KafkaCluster cluster : settings.enabled() ? clusters.all() : List.<KafkaCluster>of()) {
            SteeringRules rules = steer.of(cluster.name(), environment);
            ClusterSteering steering = new ClusterSteering(
                    SteeringContext.of(cluster, rules, leases, assigner, settings.window(), interval),
                    shelves,
                    Executors.newSingleThreadExecutor(task -> daemon(task, "allot-steer-" + cluster.name())));
            byName.put(
                    cluster.name(),
                    new ClusterWatch(cluster, settings, assigner, limits, steering, shelves, fleets::holdings));
        }
        if (!byName.keySet().containsAll(steer.steer().keySet())) {
            throw new IllegalArgumentException("allot.steer names the clusters %s, but those that are watched are %s."
                    .formatted(steer.steer().keySet(), byName.keySet()));
        }
    }

    Set<String> names() {
        return byName.keySet();
    }

    ClusterWatch of(String cluster) {
        ClusterWatch watch = byName.get(clusters.named(cluster).name());
        if (watch == null) {
            throw Reason.NOT_FOUND.refusal("No cluster is watched, because allot.watch.enabled is false.");
        }
        return watch;
    }

    private static Thread daemon(Runnable task, String name) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }

    @Override
    public void start() {
        byName.forEach((name, watch) -> {
            Thread thread = daemon(() -> run(watch), "allot-watch-" + name);
            threads.add(thread);
            thread.start();
        });
    }

    /** A reading that overruns is followed by a pause, so that a large cluster is not read without a break. */
    private void run(ClusterWatch watch) {
        try {
            while (true) {
                long began = System.nanoTime();
                watch.read();
                TimeUnit.NANOSECONDS.sleep(
                        Math.max(interval.toNanos() / 4, interval.toNanos() - (System.nanoTime() - began)));
            }
        } catch (InterruptedException | CancellationException stopped) {
            // The interrupt is cleared, so that closing can wait for the steering members to leave.
            Thread.interrupted();
        } finally {
            watch.close();
        }
    }

    @Override
    public void stop() {
        threads.forEach(Thread::interrupt);
        try {
            for (Thread thread : threads) {
                thread.join(STOP_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        threads.clear();
    }

    @Override
    public boolean isRunning() {
        return !threads.isEmpty();
    }
}
