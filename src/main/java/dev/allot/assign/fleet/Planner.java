package dev.allot.assign.fleet;

import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import dev.allot.assign.assignments.Assigner;
import dev.allot.core.Budget;
import dev.allot.core.Cancellation;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the assignments that are due, on threads of its own, so that neither heartbeats nor a flood of calls meet it. */
final class Planner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Planner.class);
    private static final long TICK_MILLIS = 200;

    private final FleetStore store;
    private final Assigner assigner;
    private final FleetSettings settings;
    private final ScheduledExecutorService ticks =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "allot-fleets"));

    /** There are two, so that one large fleet does not hold up the others. */
    private final ExecutorService solvers =
            Executors.newFixedThreadPool(2, task -> new Thread(task, "allot-fleet-plans"));

    private final Set<String> solving = ConcurrentHashMap.newKeySet();

    /** Those whose last assignment history refused. */
    private final Set<String> unrecorded = ConcurrentHashMap.newKeySet();

    private record Chores(Optional<Draft> draft, long position, boolean isForgotten) {}

    Planner(FleetStore store, Assigner assigner, FleetSettings settings) {
        this.store = store;
        this.assigner = assigner;
        this.settings = settings;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It runs until the close.
    Planner start() {
        ticks.scheduleWithFixedDelay(() -> guarded(() -> tick(solvers)), 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
        return this;
    }

    void tick(Executor executor) {
        Set<String> busy = Set.copyOf(solving);
        store.readAll((fleet, now) -> new Chores(Draft.ifDue(fleet, now), fleet.position, isForgotten(fleet, now)))
                .forEach((name, chores) -> {
                    if (chores.isForgotten) {
                        store.delete(name, chores.position);
                    } else if (chores.draft.isPresent() && !busy.contains(name)) {
                        solving.add(name);
                        executor.execute(() -> {
                            guarded(() -> plan(name, chores.draft.get()));
                            solving.remove(name);
                        });
                    }
                });
        unrecorded.retainAll(store.names());
        store.compact();
    }

    private boolean isForgotten(Fleet fleet, Stamp now) {
        return fleet.position > 0
                && now.at() - fleet.usedAt > settings.idleExpiry().toMillis()
                && fleet.workers.values().stream().noneMatch(worker -> worker.hasLease(now));
    }

    private void plan(String name, Draft draft) {
        Draft.Outcome outcome = solve(name, draft);
        boolean counts =
                store.record(name, outcome.plan(), (fleet, stamp) -> fleet.schedule.plan() == stamp.position());
        if (counts && outcome.request() != null) {
            try {
                assigner.assign(outcome.request(), Budget.UNLIMITED);
                unrecorded.remove(name);
            } catch (Refusal refusal) {
                if (unrecorded.add(name)) {
                    LOG.warn("The fleet {} goes on, but its assignments are not recorded. {}", name, refusal.detail());
                }
            }
        }
    }

    private Draft.Outcome solve(String name, Draft draft) {
        try {
            return draft.solve(name, assigner);
        } catch (Refusal refusal) {
            if (refusal.reason == Reason.HISTORY_UNAVAILABLE) {
                throw refusal;
            }
            return draft.failure(refusal.detail());
        } catch (RuntimeException fault) {
            Cancellation.check();
            LOG.error("No assignment could be made for the fleet {}.", name, fault);
            return draft.failure("Allot failed to make an assignment. Its log has the cause.");
        }
    }

    private static void guarded(Runnable work) {
        try {
            work.run();
        } catch (Refusal | CancellationException expected) {
            // Redis is away, which its link logs, or the service is stopping.
        } catch (RuntimeException | OutOfMemoryError fault) {
            LOG.error("Planning for fleets failed, and will be tried again.", fault);
        }
    }

    @Override
    public void close() {
        ticks.shutdownNow();
        solvers.shutdownNow();
    }
}
