package dev.allot.client;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Runs this process's share of an Allot fleet's items. Copy this file into your project. It needs only Java 17.
 *
 * <p>{@link #run} calls the functions that start and stop an item on its own thread, one at a time, and both should be
 * quick. The second must not return before the item has stopped. If Allot cannot be reached, a fifth of the lease is
 * left to stop everything. If that fails, if stopping throws, or if a call hangs for five minutes, the process is ended,
 * since its items are about to go to others.
 */
public final class FleetWorker {
    private static final System.Logger LOG = System.getLogger("allot");
    private static final double NEVER = Double.POSITIVE_INFINITY;
    private static final String TEXT = "\"((?:[^\"\\\\]|\\\\.)*+)\"";
    private static final Pattern RUN = Pattern.compile("\"run\"\\s*:\\s*\\{");
    private static final Pattern TOKEN = Pattern.compile("\\G[\\s,]*" + TEXT + "\\s*:\\s*(\\d+)");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u(....)|(.))");

    /** Its id in the fleet, which is new for each process. */
    public final String id = System.getenv().getOrDefault("HOSTNAME", "worker") + "-"
            + UUID.randomUUID().toString().substring(0, 8);

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String url;
    private final Consumer<String> start;
    private final Consumer<String> stop;
    private final Map<String, Object> profile = new HashMap<>();
    private final Map<String, String> headers = new HashMap<>(Map.of("Content-Type", "application/json"));
    private ToDoubleFunction<String> loads = this::measured;
    private boolean worksThroughOutages;
    private volatile String work = "";
    private volatile boolean measures;
    private volatile double lease = 15;

    // This object's monitor guards the rest. Times are in seconds.
    private Map<String, Long> run = new HashMap<>();
    /** What is starting, running or stopping. */
    private final Map<String, Meter> held = new HashMap<>();

    private final Map<String, Double> had = new HashMap<>();
    private double stopBy = NEVER;
    private double drainBy = NEVER;
    private double lapseEnds = NEVER;
    private double stuckAt = NEVER;
    private double due = now();
    private boolean hasLapsed;
    private boolean hasEnded;

    private static final class Meter {
        double load = Double.NaN;
        double since = now();
        double last = since;
        double seconds;
        int open;

        void enter(int blocks) {
            double now = now();
            seconds += open * (now - last);
            last = now;
            open += blocks;
        }
    }

    public FleetWorker(String allotUrl, String fleet, Consumer<String> start, Consumer<String> stop) {
        url = allotUrl.replaceFirst("/+$", "") + "/fleets/" + segment(fleet);
        this.start = start;
        this.stop = stop;
    }

    /** Sets the names of all items, at any time. They are sent again if Allot has lost them. */
    public FleetWorker work(Collection<String> items) {
        work = items.stream().map(FleetWorker::json).collect(Collectors.joining(",", "[", "]"));
        return this;
    }

    /** Gives each item's load, or NaN. Without it, the time inside {@link #busy} is reported. */
    public FleetWorker loads(ToDoubleFunction<String> ofItem) {
        loads = ofItem;
        return this;
    }

    /** Sets one of address, instanceId, capacity, maxPartitions, host and pattern. */
    public FleetWorker with(String field, Object value) {
        profile.put(field, value);
        return this;
    }

    /** Adds a header to each request, for a gateway. */
    public FleetWorker header(String name, String value) {
        headers.put(name, value);
        return this;
    }

    /** Keeps it running while Allot cannot be reached. An item may then run twice. */
    public FleetWorker throughOutages() {
        worksThroughOutages = true;
        return this;
    }

    /** The item's fencing token, or none if it must not run now. Ask before each write, in case of a pause. */
    public synchronized OptionalLong token(String item) {
        checkLease();
        Long token = run.get(item);
        return token == null ? OptionalLong.empty() : OptionalLong.of(token);
    }

    /** Runs a job, and counts its time as the item's load. */
    public void busy(String item, Runnable job) {
        measures = true;
        Meter meter;
        synchronized (this) {
            meter = held.getOrDefault(item, new Meter());
            meter.enter(1);
        }
        try {
            job.run();
        } finally {
            synchronized (this) {
                meter.enter(-1);
            }
        }
    }

    /** Hands the items over, for up to 20 seconds, and lets {@link #run} return. SIGTERM does this too. */
    public synchronized void drain() {
        drainBy = Math.min(drainBy, now() + 20);
        hurry();
    }

    /** Works until it has drained. */
    public void run() throws InterruptedException {
        CompletableFuture<Boolean> left = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            drain();
            left.completeOnTimeout(false, 25, TimeUnit.SECONDS).join();
        }));
        Thread heart = new Thread(this::beat, "allot-heartbeat");
        heart.setDaemon(true);
        heart.start();
        Thread guard = new Thread(this::guard, "allot-guard");
        guard.setDaemon(true);
        guard.start();
        try {
            while (awaitOrders()) {
                obey();
            }
        } finally {
            try {
                leave(heart);
            } finally {
                left.complete(true);
            }
        }
    }

    private void leave(Thread heart) throws InterruptedException {
        synchronized (this) {
            hasEnded = true;
            run.clear();
        }
        heart.interrupt();
        while (!held.isEmpty()) {
            obey();
        }
        try {
            call("DELETE", "/workers/" + segment(id), "");
        } catch (IOException unreachable) {
            LOG.log(Level.DEBUG, "Allot was not told, so it waits for the lease to end.", unreachable);
        }
    }

    /** Returns false once it has drained. */
    private synchronized boolean awaitOrders() throws InterruptedException {
        for (checkLease(); now() < drainBy && (drainBy == NEVER || !held.isEmpty()); checkLease()) {
            stuckAt = now() + 300;
            if (!held.keySet().equals(run.keySet())) {
                return true;
            }
            wait(millisUntil(Math.min(stopBy, drainBy)));
        }
        return false;
    }

    /** Stops or starts one item. */
    private void obey() {
        Optional<String> surplus;
        Optional<String> missing;
        synchronized (this) {
            checkLease();
            surplus = held.keySet().stream()
                    .filter(item -> !run.containsKey(item))
                    .findAny();
            missing = run.keySet().stream()
                    .filter(item -> surplus.isEmpty() && !held.containsKey(item))
                    .findAny();
            missing.ifPresent(item -> held.put(item, new Meter()));
        }
        surplus.ifPresent(item -> {
            try {
                stop.accept(item);
            } catch (RuntimeException failure) {
                LOG.log(Level.ERROR, item + " could not be stopped, so the process ends.", failure);
                Runtime.getRuntime().halt(70);
            }
            synchronized (this) {
                held.remove(item);
                hurry();
            }
        });
        missing.ifPresent(item -> {
            try {
                start.accept(item);
            } catch (RuntimeException failure) {
                LOG.log(Level.ERROR, item + " could not be started, and will be tried again.", failure);
                synchronized (this) {
                    held.remove(item);
                    run.remove(item);
                    notifyAll();
                }
            }
        });
    }

    private synchronized void guard() {
        try {
            for (checkLease(); !hasEnded || !held.isEmpty(); checkLease()) {
                if (!held.isEmpty()
                        && now() > Math.min(Math.min(stuckAt, drainBy + 5), hasLapsed ? lapseEnds : NEVER)) {
                    LOG.log(Level.ERROR, "Items could not be stopped in time, so the process ends.");
                    Runtime.getRuntime().halt(70);
                }
                wait(100);
            }
        } catch (InterruptedException ended) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void hurry() {
        due = now();
        notifyAll();
    }

    private synchronized void checkLease() {
        if (now() >= stopBy) {
            if (!run.isEmpty()) {
                LOG.log(Level.WARNING, "The lease is ending, so all items stop until Allot answers again.");
            }
            run.keySet().forEach(item -> had.put(item, held.getOrDefault(item, new Meter()).load));
            run.clear();
            hasLapsed = true;
            lapseEnds = now() + lease / 5;
            stopBy = NEVER;
            notifyAll();
        }
    }

    private void beat() {
        String sentWork = "";
        String said = "";
        try {
            for (long sequence = 1; ; sequence++) {
                Map<String, Object> beat = new HashMap<>(profile);
                Map<String, Double> holds = new HashMap<>();
                awaitTurn(beat).forEach(item -> holds.put(item, weigh(item)));
                beat.putAll(Map.of("sequence", sequence, "holds", holds));
                double sent = now();
                String news;
                try {
                    String rest = accept(call("PUT", "/workers/" + segment(id), json(beat)), sent);
                    String list = work;
                    if (!list.isEmpty()
                            && (!list.equals(sentWork)
                                    || field(rest, "workKnown").equals("false"))) {
                        call("PUT", "", "{\"work\":%s,\"restore\":%s}".formatted(list, list.equals(sentWork)));
                        sentWork = list;
                        continue;
                    }
                    news = field(rest, "waiting");
                } catch (IOException | RuntimeException failure) {
                    news = "Calling Allot at %s failed: %s".formatted(url, failure);
                    synchronized (this) {
                        due = due == NEVER ? now() + lease / 30 : due;
                    }
                }
                if (!news.isEmpty() && !news.equals(said)) {
                    LOG.log(Level.WARNING, news);
                }
                said = news;
            }
        } catch (InterruptedException ended) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns the items to claim. Those held under a lease that broke must stop first, since another may have them. */
    private synchronized Set<String> awaitTurn(Map<String, Object> beat) throws InterruptedException {
        for (checkLease(); now() < due || (hasLapsed && !held.isEmpty()) || hasEnded; checkLease()) {
            wait(millisUntil(now() < due ? due : NEVER));
        }
        due = NEVER;
        hasLapsed = false;
        beat.putAll(Map.of("had", new HashMap<>(had), "draining", drainBy != NEVER));
        Set<String> items = new HashSet<>(held.keySet());
        items.addAll(run.keySet());
        return items;
    }

    /** Returns the answer without its items, whose names could pass for fields. */
    private synchronized String accept(String answer, double sent) throws IOException {
        Matcher begin = RUN.matcher(answer);
        if (!begin.find()) {
            throw new IOException("The answer is not Allot's.");
        }
        Map<String, Long> allowed = new HashMap<>();
        int end = begin.end();
        for (Matcher item = TOKEN.matcher(answer).region(end, answer.length()); item.find(); end = item.end()) {
            allowed.put(unescape(item.group(1)), Long.parseLong(item.group(2)));
        }
        String rest = answer.substring(0, begin.start()) + answer.substring(end);
        lease = Long.parseLong(field(rest, "leaseMs")) / 1e3;
        checkLease();
        double until = worksThroughOutages ? NEVER : sent + 0.8 * lease;
        if (hasLapsed || hasEnded || now() >= until) {
            hurry();
            return rest;
        }
        due = Math.min(due, now() + Long.parseLong(field(rest, "nextInMs")) / 1e3);
        run = allowed;
        stopBy = until;
        if (!run.isEmpty()) {
            had.clear();
        }
        notifyAll();
        return rest;
    }

    private double weigh(String item) {
        try {
            double load = loads.applyAsDouble(item);
            synchronized (this) {
                held.getOrDefault(item, new Meter()).load = load;
            }
            return load;
        } catch (RuntimeException failure) {
            LOG.log(Level.DEBUG, "The load of " + item + " is not known.", failure);
            return Double.NaN;
        }
    }

    private synchronized double measured(String item) {
        Meter meter = held.getOrDefault(item, new Meter());
        meter.enter(0);
        if (measures && meter.last - meter.since >= lease / 6) {
            meter.load = meter.seconds / (meter.last - meter.since);
            meter.since = meter.last;
            meter.seconds = 0;
        }
        return meter.load;
    }

    private String call(String method, String path, String body) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        headers.forEach(request::header);
        CompletableFuture<HttpResponse<String>> call =
                http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
        HttpResponse<String> reply;
        try {
            reply = call.get((long) (200 * lease), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException failure) {
            throw new IOException(failure);
        } finally {
            call.cancel(true);
        }
        if (reply.statusCode() >= 300) {
            throw new IOException(reply.statusCode() + " " + reply.body());
        }
        return reply.body();
    }

    private static String field(String json, String name) {
        Matcher value = Pattern.compile("\"" + name + "\"\\s*:\\s*(?:" + TEXT + "|(\\w+))")
                .matcher(json);
        return !value.find() ? "" : value.group(1) != null ? unescape(value.group(1)) : value.group(2);
    }

    private static String unescape(String text) {
        return ESCAPE.matcher(text)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) == null
                                ? escape.group(2)
                                : Character.toString(Integer.parseInt(escape.group(1), 16))));
    }

    /** A load that is negative or no number is sent as unknown, or Allot would refuse the whole heartbeat. */
    private static String json(Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> json(entry.getKey()) + ":" + json(entry.getValue()))
                    .collect(Collectors.joining(",", "{", "}"));
        } else if (value instanceof String text) {
            return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        }
        return value instanceof Double load && !(load >= 0 && load <= 1e100) ? "null" : value.toString();
    }

    private static String segment(String name) {
        return URLEncoder.encode(name, StandardCharsets.UTF_8).replace("+", "%20");
    }

    private static long millisUntil(double time) {
        return (long) Math.max(1, Math.min(1000, Math.ceil(1000 * (time - now()))));
    }

    private static double now() {
        return System.nanoTime() / 1e9;
    }
}
