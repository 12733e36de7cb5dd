package dev.allot.assign.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.client.FleetWorker;
import java.io.PrintStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** A worker that logs each start and stop, and works on each item five times a second. Its items have odd names. */
final class LoggingWorker {
    private static final Map<String, Long> RUNNING = new ConcurrentHashMap<>();
    private static final PrintStream OUT = new PrintStream(System.out, true, UTF_8);
    private static FleetWorker worker;

    private LoggingWorker() {}

    @SuppressWarnings("FutureReturnValueIgnored") // It runs until the process ends.
    public static void main(String[] args) throws InterruptedException {
        worker = new FleetWorker(args[0], args[1], LoggingWorker::start, LoggingWorker::stop)
                .work(IntStream.range(0, Integer.parseInt(args[2]))
                        .mapToObj(number -> "é\"" + number + "/run")
                        .toList());
        Executors.newSingleThreadScheduledExecutor()
                .scheduleWithFixedDelay(LoggingWorker::work, 0, 200, TimeUnit.MILLISECONDS);
        worker.run();
    }

    private static synchronized void start(String item) {
        RUNNING.put(item, worker.token(item).orElse(0));
        note(System.nanoTime(), "start", item);
    }

    private static synchronized void stop(String item) {
        note(System.nanoTime(), "stop", item);
        RUNNING.remove(item);
    }

    private static synchronized void work() {
        long at = System.nanoTime();
        RUNNING.keySet().stream()
                .filter(item -> worker.token(item).isPresent())
                .forEach(item -> note(at, "work", item));
    }

    private static void note(long at, String event, String item) {
        OUT.println("event %d %s %s %d".formatted(at, event, item, RUNNING.get(item)));
    }
}
