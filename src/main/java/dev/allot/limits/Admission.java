package dev.allot.limits;

import dev.allot.refusal.Reason;
import dev.allot.refusal.Refusal;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import org.springframework.stereotype.Component;

/**
 * Shares a memory budget among the requests in flight. One that does not fit waits briefly, and is then refused.
 * There is no queue: whatever fits goes ahead, and the last tenth of the budget is kept for modest requests.
 *
 * <p>Requests reserve more as they go. When memory runs out, those that have held theirs the longest go first and the
 * later ones give way. Otherwise newcomers would take each byte that is freed, and under overload none would finish.
 */
@Component
public class Admission implements AutoCloseable {
    /** More than these would only time out. */
    private static final int MOST_WAITING = 32;

    final Processors processors;

    private final long budget;
    private final long budgetForLarge;
    private final int computations;
    private final Duration patience;

    private long used;
    private long usedByModest;
    /** The earliest first. */
    private final Set<RequestBudget> holders = new LinkedHashSet<>();

    private final Set<RequestBudget> waiting = new HashSet<>();

    Admission(Limits limits, MeterRegistry meters) {
        processors = new Processors(limits);
        budget = limits.memoryBytes();
        budgetForLarge = budget - budget / 10;
        computations = limits.computationsAtOnce();
        patience = limits.admissionWait();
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
                    "This request would take about %d MiB, and one may take %d MiB. Give the service a larger heap"
                            .formatted(bytes >> 20, budgetForLarge >> 20));
        }
    }

    synchronized void resize(RequestBudget request, long from, long to) {
        checkFits(to);
        if (to < from) {
            notifyAll();
        } else if (!hasRoom(request, from, to)) {
            awaitRoom(request, from, to);
        }
        used += to - from;
        usedByModest += (isModest(to) ? to : 0) - (isModest(from) ? from : 0);
        if (to == 0) {
            holders.remove(request);
        } else {
            holders.add(request);
        }
    }

    private boolean hasRoom(RequestBudget request, long from, long to) {
        if (used + to - from > (isModest(to) ? budget : budgetForLarge)) {
            return false;
        }
        // A newcomer that would only queue for a processor must leave those that have one room to grow.
        boolean crowded = (holders.size() >= computations && used > budget / 2) || anEarlierOneWaits(request);
        return from > 0 || !crowded || (isModest(to) && usedByModest + to <= budget - budgetForLarge);
    }

    private boolean isModest(long bytes) {
        return bytes <= budget / 20;
    }

    private boolean anEarlierOneWaits(RequestBudget request) {
        return !waiting.isEmpty()
                && holders.stream().takeWhile(holder -> !holder.equals(request)).anyMatch(waiting::contains);
    }

    private void awaitRoom(RequestBudget request, long from, long to) {
        long giveUpAt = System.nanoTime() + (from > 0 || waiting.size() < MOST_WAITING ? patience.toNanos() : 0);
        waiting.add(request);
        notifyAll();
        try {
            while (!hasRoom(request, from, to)) {
                long left = giveUpAt - System.nanoTime();
                if (left <= 0 || (from > 0 && anEarlierOneWaits(request))) {
                    throw Reason.BUSY.refusal(
                            "Other large requests hold the memory that this one needs. Try again shortly.");
                }
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        } finally {
            waiting.remove(request);
            notifyAll();
        }
    }

    @Override
    public void close() {
        processors.close();
    }
}
