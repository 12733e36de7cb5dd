package dev.allot.core;

import java.util.concurrent.CancellationException;

/** Long loops call {@link #check()} so that interrupting their thread really stops the work. */
public final class Cancellation {
    private Cancellation() {}

    public static void check() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException();
        }
    }
}
