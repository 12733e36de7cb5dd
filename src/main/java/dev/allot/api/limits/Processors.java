package dev.allot.api.limits;

import static java.util.Objects.requireNonNull;

import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Shares the processors among computations. Only a few threads may be busy at once, because the server accepts and
 * dispatches requests on one thread each, and health probes time out when those threads get too little time.
 *
 * <p>A computation needs a turn in its {@link Lane}. If it finds that it is larger than it seemed, or begins a search,
 * it gives up its turn and waits for one in the slower lane. If it only keeps running in a quick lane for 100 ms, it is
 * moved to the open-ended lane as soon as a turn is free there. A clock thread does that, and interrupts each
 * computation that passes the deadline.
 */
final class Processors implements AutoCloseable {
    /**
     * Large requests hold memory while they wait, so their wait is brief. It is still long enough that a caller which
     * retries at once costs little.
     */
    private static final Duration BRIEF_WAIT = Duration.ofSeconds(1);

    /** Time in a lane is counted in ticks, which stand still while the whole process does. */
    private static final long TICK_MILLIS = 50;

    private static final int TICKS_UNTIL_MOVED = 2;
    /**
     * The turns of one lane. A request that gets one of the long waits may wait for a turn as long as a computation may
     * take. Any other is refused after at most {@code shortWait}, which keeps the queue short under overload.
     */
    private record LaneQueue(Semaphore turns, Semaphore longWaits, Duration shortWait) {}

    private final Map<Lane, LaneQueue> queues = new EnumMap<>(Lane.class);
    private final Duration deadline;
    private final Set<Turn> running = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "allot-deadline");
        // With Tomcat's loader, which it would inherit, each shutdown warns of a leak.
        thread.setContextClassLoader(Processors.class.getClassLoader());
        return thread;
    });

    @SuppressWarnings("FutureReturnValueIgnored") // It ticks until the close.
    Processors(Limits limits) {
        int width = limits.computationsAtOnce();
        for (Lane lane : Lane.values()) {
            boolean large = lane == Lane.LARGE;
            // For brief work a fair queue would leave turns idle, while the next in line waits to be scheduled.
            queues.put(
                    lane,
                    new LaneQueue(
                            new Semaphore(width, large),
                            new Semaphore(Math.max(16, 4 * width)),
                            large ? BRIEF_WAIT : limits.admissionWait()));
        }
        deadline = limits.deadline();
        clock.scheduleWithFixedDelay(
                () -> running.forEach(Turn::tick), TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        clock.shutdownNow();
    }

    Refusal outOfTime() {
        return Reason.OUT_OF_TIME.refusal("The work took more than %d ms, and was stopped (allot.limits.deadline)."
                .formatted(deadline.toMillis()));
    }

    private LaneQueue queueOf(Lane lane) {
        return requireNonNull(queues.get(lane));
    }

    /**
     * Waits for a turn. A request takes several, such as one to read its body and one to solve. For a later turn in the
     * same lane it resumes, and is not treated as a newcomer.
     */
    private void enter(LaneQueue queue, boolean resumes) {
        // This overtakes the queue, to take back the turn that the request has just given up.
        if (resumes && queue.turns.tryAcquire()) {
            return;
        }
        boolean mayWaitLong = queue.longWaits.tryAcquire();
        try {
            long nanos = mayWaitLong || resumes ? deadline.toNanos() : jittered(queue.shortWait);
            if (!queue.turns.tryAcquire(nanos, TimeUnit.NANOSECONDS)) {
                throw Reason.BUSY.refusal(
                        "Other requests keep the processors busy (allot.limits.computations). Try again shortly.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        } finally {
            if (mayWaitLong) {
                queue.longWaits.release();
            }
        }
    }

    /**
     * From half of a wait to all of it. Otherwise requests that came together would be refused, and retry, together.
     */
    static long jittered(Duration wait) {
        return (long) (wait.toNanos() * ThreadLocalRandom.current().nextDouble(0.5, 1));
    }

    /** One computation's use of a processor. */
    final class Turn implements AutoCloseable {
        private final Future<?> work;
        private final @Nullable Lane earlier;
        private Lane lane = Lane.TINY;
        private boolean holdsTurn;
        private long dueNanos = System.nanoTime() + deadline.toNanos();
        private int ticks;

        Turn(Future<?> work, @Nullable Turn last) {
            this.work = work;
            earlier = last == null ? null : last.lane;
        }

        void begin(Lane first) {
            take(first, first == earlier);
        }

        /** Gives up its turn first, so that quick work never waits while this does. */
        void slowTo(Lane next) {
            if (mustLeaveFor(next)) {
                giveBack();
                take(next, false);
            }
        }

        private synchronized boolean mustLeaveFor(Lane next) {
            return holdsTurn && lane.isQuickerThan(next) && !tryMoveTo(next);
        }

        private boolean tryMoveTo(Lane next) {
            if (!queueOf(next).turns.tryAcquire()) {
                return false;
            }
            queueOf(lane).turns.release();
            lane = next;
            return true;
        }

        /** Lets others have the processor meanwhile. The deadline still holds. */
        <T> T aside(Supplier<T> waiting) {
            Lane left = giveBack();
            T result = waiting.get();
            take(left, true);
            return result;
        }

        /** Waiting for a turn does not count against the deadline. */
        private void take(Lane next, boolean resumes) {
            running.remove(this);
            long start = System.nanoTime();
            enter(queueOf(next), resumes);
            synchronized (this) {
                lane = next;
                holdsTurn = true;
                ticks = 0;
                dueNanos += System.nanoTime() - start;
            }
            running.add(this);
        }

        private synchronized Lane giveBack() {
            if (holdsTurn) {
                queueOf(lane).turns.release();
                holdsTurn = false;
            }
            return lane;
        }

        private synchronized void tick() {
            if (work.isDone()) {
                return;
            }
            if (System.nanoTime() - dueNanos > 0) {
                work.cancel(true);
            } else if (holdsTurn && lane.isQuickerThan(Lane.OPEN_ENDED) && ++ticks >= TICKS_UNTIL_MOVED) {
                tryMoveTo(Lane.OPEN_ENDED);
            }
        }

        @Override
        public void close() {
            running.remove(this);
            giveBack();
        }
    }
}
