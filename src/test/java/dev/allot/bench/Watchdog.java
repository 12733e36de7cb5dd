package dev.allot.bench;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Ends this process when one call takes too long. Kafka's StickyAssignor may never return, and ignores interrupts. */
final class Watchdog {
    static final int EXIT_CODE = 3;

    private volatile long calls;

    Watchdog(Duration limit) {
        Thread watcher = new Thread(() -> {
            long seen = -1;
            long since = 0;
            while (true) {
                LockSupport.parkNanos(limit.toNanos() / 20);
                if (calls != seen || calls % 2 == 0) {
                    seen = calls;
                    since = System.nanoTime();
                } else if (System.nanoTime() - since > limit.toNanos()) {
                    Runtime.getRuntime().halt(EXIT_CODE);
                }
            }
        });
        watcher.setDaemon(true);
        watcher.start();
    }

    /** The count is odd during a call. */
    synchronized <T> T watch(Supplier<T> call) {
        calls++;
        try {
            return call.get();
        } finally {
            calls++;
        }
    }
}
