package dev.allot.plugin.control;

import dev.allot.plugin.assess.AdminGroupReader;
import dev.allot.plugin.assess.GroupReader;
import dev.allot.plugin.config.ConsumerSettings;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * What the wrapper takes from outside, so that tests can play hours of it in a second.
 *
 * @param clock nanoseconds
 * @param background runs what may block, which the thread that polls never waits for
 */
public record Environment(LongSupplier clock, Executor background, Function<ConsumerSettings, GroupReader> readers) {
    public static final Environment REAL =
            new Environment(System::nanoTime, Environment::startThread, AdminGroupReader::new);

    /** It runs a few times a window at most, and only while the consumer is saturated, so no thread is kept. */
    private static void startThread(Runnable task) {
        Thread thread = new Thread(task, "allot-assessor");
        thread.setDaemon(true);
        thread.start();
    }
}
