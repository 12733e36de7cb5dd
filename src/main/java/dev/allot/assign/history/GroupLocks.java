package dev.allot.assign.history;

import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import java.time.Duration;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Lets one request at a time work on a group in this process. The store's compare-and-set guards against others. */
final class GroupLocks {
    /** Each waiting request holds a server thread, so one slow group must not gather them all. */
    private static final int MOST_USERS = 100;

    private record CountedLock(ReentrantLock lock, int users) {}

    private final ConcurrentHashMap<String, CountedLock> byGroup = new ConcurrentHashMap<>();

    <T> T withLock(String groupId, Duration maxWait, Supplier<T> work) {
        CountedLock counted = byGroup.merge(
                groupId,
                new CountedLock(new ReentrantLock(true), 1),
                (held, fresh) -> new CountedLock(held.lock, held.users + 1));
        try {
            if (counted.users > MOST_USERS || !counted.lock.tryLock(maxWait.toNanos(), TimeUnit.NANOSECONDS)) {
                throw busy();
            }
            try {
                return work.get();
            } finally {
                counted.lock.unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw busy();
        } finally {
            byGroup.computeIfPresent(
                    groupId, (id, held) -> held.users == 1 ? null : new CountedLock(held.lock, held.users - 1));
        }
    }

    static Refusal busy() {
        return Reason.BUSY.refusal("Too many requests are racing for this group. Try again shortly.");
    }
}
