package dev.allot.limits;

import dev.allot.web.ProblemType;
import java.time.Duration;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Stops a computation that takes too long, by interrupting its thread. The core's loops check for that. */
@Component
public class Deadline implements AutoCloseable {
    private final ScheduledThreadPoolExecutor alarms =
            new ScheduledThreadPoolExecutor(1, task -> new Thread(task, "allot-deadline"));
    private final Duration allowed;

    public Deadline(Limits limits) {
        allowed = limits.deadline();
        alarms.setRemoveOnCancelPolicy(true);
    }

    /** The work must do no I/O: an interrupt would close its channel. */
    public <T> T run(Supplier<T> work) {
        Alarm alarm = new Alarm();
        ScheduledFuture<?> scheduled = alarms.schedule(alarm::ring, allowed.toNanos(), TimeUnit.NANOSECONDS);
        try {
            T result = work.get();
            if (!alarm.disarm()) {
                return result;
            }
        } catch (RuntimeException failure) {
            if (!alarm.disarm()) {
                throw failure;
            }
        } finally {
            alarm.disarm();
            scheduled.cancel(false);
        }
        throw ProblemType.OUT_OF_TIME.refusal(
                "The work was stopped after %d ms (allot.limits.deadline).".formatted(allowed.toMillis()));
    }

    @Override
    public void close() {
        alarms.shutdownNow();
    }

    private static final class Alarm {
        private final Thread worker = Thread.currentThread();
        private boolean armed = true;
        private boolean rang;

        synchronized void ring() {
            if (armed) {
                rang = true;
                worker.interrupt();
            }
        }

        /** Returns whether it rang, and leaves the worker uninterrupted for its next request. */
        synchronized boolean disarm() {
            armed = false;
            if (rang) {
                Thread.interrupted();
            }
            return rang;
        }
    }
}
