package dev.allot.api.limits;

import dev.allot.api.refusal.Refusal;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.springframework.stereotype.Component;

/**
 * Shares a memory budget among the requests in flight. One that does not fit waits briefly, and is then refused. There
 * is no queue: whatever fits goes ahead. The last tenth of the budget is kept for <i>modest</i> requests, which are
 * those that take at most a twentieth of it.
 *
 * <p>Requests reserve more as they go. When memory runs out, those that have held theirs the longest go first and the
 * later ones give way. Otherwise newcomers would take each byte that is freed, and under overload none would finish.
 */
@Component
public class Admission implements AutoCloseable {
    /**
     * Each release of memory wakes the waiting requests, so only this many newcomers wait for memory at once. The
     * others wait for a place among them.
     */
    private static final int MOST_WAITERS = 32;

    final Processors processors;

    private final long budget;
    private final long budgetForLarge;
    private final Duration maxWait;
    private final Semaphore waiterSlots = new Semaphore(MOST_WAITERS);

    /** The bytes of each request that holds some, the earliest first. */
    private final Map<RequestBudget, Long> holders = new LinkedHashMap<>();

    private final Set<RequestBudget> holdersWaiting = new HashSet<>();
    private long used;
    private long usedByModest;

    Admission(Limits limits, MeterRegistry meters) {
        processors = new Processors(limits);
        budget = limits.memoryBytes();
        budgetForLarge = budget - budget / 10;
        maxWait = limits.admissionWait();
        Gauge.builder("allot.admission.reserved", this::used).baseUnit("bytes").register(meters);
    }

    public RequestBudget open() {
        return new RequestBudget(this);
    }

    synchronized long used() {
        return used;
    }

    void checkFits(long bytes) {
        if (bytes > Math.max(budgetForLarge, RequestBudget.FREE_BYTES)) {
            throw Refusal.pastLimit(
                    "allot.limits.memory",
                    "This request would take %d MiB or more, and one may take %d MiB. Give the service a larger heap"
                            .formatted((long) Math.ceil(bytes / (double) (1 << 20)), budgetForLarge >> 20));
        }
    }

    /** Returns false, and changes nothing, if there is no room now. */
    synchronized boolean tryResize(RequestBudget request, long to) {
        checkFits(to);
        long from = holders.getOrDefault(request, 0L);
        if (to < from) {
            notifyAll();
        } else if (to > from && !hasRoom(request, from, to)) {
            return false;
        }
        used += to - from;
        usedByModest += (isModest(to) ? to : 0) - (isModest(from) ? from : 0);
        if (to == 0) {
            holders.remove(request);
        } else {
            holders.put(request, to);
        }
        return true;
    }

    private boolean hasRoom(RequestBudget request, long from, long to) {
        if (used + to - from > (isModest(to) ? budget : budgetForLarge)) {
            return false;
        }
        return from > 0
                || !anEarlierOneWaits(request)
                || (isModest(to) && usedByModest + to <= budget - budgetForLarge);
    }

    private boolean isModest(long bytes) {
        return bytes <= budget / 20;
    }

    private boolean anEarlierOneWaits(RequestBudget request) {
        return !holdersWaiting.isEmpty()
                && holders.keySet().stream()
                        .takeWhile(holder -> !holder.equals(request))
                        .anyMatch(holdersWaiting::contains);
    }

    /** Returns false, and changes nothing, if no room comes in time. */
    boolean awaitResize(RequestBudget request, long to) {
        long giveUpAt = System.nanoTime() + maxWait.toNanos();
        try {
            if (holdsSome(request)) {
                return awaitMore(request, to, giveUpAt);
            }
            if (!waiterSlots.tryAcquire(Processors.jittered(maxWait), TimeUnit.NANOSECONDS)) {
                return false;
            }
            try {
                return awaitRoom(request, to, giveUpAt);
            } finally {
                waiterSlots.release();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    private synchronized boolean holdsSome(RequestBudget request) {
        return holders.containsKey(request);
    }

    /**
     * Waits on behalf of a request that already holds memory. Later requests give way while it waits, so they are woken
     * when the wait begins and when it ends.
     */
    private synchronized boolean awaitMore(RequestBudget request, long to, long giveUpAt) throws InterruptedException {
        holdersWaiting.add(request);
        notifyAll();
        try {
            return awaitRoom(request, to, giveUpAt);
        } finally {
            holdersWaiting.remove(request);
            notifyAll();
        }
    }

    private synchronized boolean awaitRoom(RequestBudget request, long to, long giveUpAt) throws InterruptedException {
        while (!tryResize(request, to)) {
            long left = giveUpAt - System.nanoTime();
            if (left <= 0 || (holdsSome(request) && anEarlierOneWaits(request))) {
                return false;
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return true;
    }

    @Override
    public void close() {
        processors.close();
    }
}
