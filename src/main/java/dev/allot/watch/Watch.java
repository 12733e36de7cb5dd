package dev.allot.watch;

import static java.util.Objects.requireNonNullElse;

import dev.allot.imports.Clusters;
import dev.allot.limits.Limits;
import dev.allot.rebalance.Assigner;
import dev.allot.refusal.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** Runs a watch of each configured cluster on a thread of its own, so that no cluster waits for another. */
@Component
class Watch implements SmartLifecycle {
    private final Clusters clusters;
    private final Duration interval;
    private final Map<String, ClusterWatch> byName = new TreeMap<>();
    private final List<Thread> threads = new ArrayList<>();

    Watch(Clusters clusters, WatchSettings settings, Assigner assigner, Limits limits) {
        this.clusters = clusters;
        interval = settings.interval();
        Diagnosis.Maker diagnoses = new Diagnosis.Maker(assigner, limits);
        if (settings.enabled()) {
            clusters.all()
                    .forEach(cluster -> byName.put(
                            cluster.name(),
                            new ClusterWatch(cluster, settings, Periods.of(settings.window()), diagnoses)));
        }
    }

    Set<String> names() {
        return byName.keySet();
    }

    Overview overview(String cluster) {
        ClusterWatch watch = byName.get(clusters.named(cluster).name());
        if (watch == null) {
            throw Reason.NOT_FOUND.refusal("No cluster is watched, because allot.watch.enabled is false.");
        }
        return watch.overview();
    }

    Verdict verdict(String cluster, String groupId) {
        Overview overview = overview(cluster);
        Verdict verdict = overview.groups().get(groupId);
        if (verdict != null) {
            return verdict;
        }
        throw overview.stale()
                ? Reason.CLUSTER_UNAVAILABLE.refusal(requireNonNullElse(
                        overview.problem(), "The cluster has not been read lately. Try again shortly."))
                : Reason.NOT_FOUND.refusal(
                        "No group with this id is watched. The cluster has none, allot.watch.groups does not match it, or it was left out for a limit.");
    }

    @Override
    public void start() {
        byName.forEach((name, watch) -> {
            Thread thread = new Thread(() -> run(watch), "allot-watch-" + name);
            thread.setDaemon(true);
            threads.add(thread);
            thread.start();
        });
    }

    /** A reading that overruns is followed by a pause, so that a large cluster is not read without a break. */
    private void run(ClusterWatch watch) {
        try (watch) {
            while (true) {
                long began = System.nanoTime();
                watch.read();
                TimeUnit.NANOSECONDS.sleep(
                        Math.max(interval.toNanos() / 4, interval.toNanos() - (System.nanoTime() - began)));
            }
        } catch (InterruptedException | CancellationException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void stop() {
        threads.forEach(Thread::interrupt);
        threads.clear();
    }

    @Override
    public boolean isRunning() {
        return !threads.isEmpty();
    }
}
