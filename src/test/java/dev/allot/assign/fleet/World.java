package dev.allot.assign.fleet;

import dev.allot.api.contract.Records;
import dev.allot.api.limits.Limits;
import dev.allot.assign.assignments.Assigner;
import dev.allot.assign.history.History;
import dev.allot.assign.history.HistorySettings;
import dev.allot.assign.strategies.Catalog;
import dev.allot.testing.TestService;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The real coordinator and planner, with model workers and a model network, on a clock of their own. */
final class World {
    static final String FLEET = "model";

    final Random random;
    final boolean isWild;
    final ModelStore store;
    final List<ModelWorker> workers = new ArrayList<>();
    final List<String> work = new ArrayList<>();

    /** By item: its share of the time of a worker of speed 1. */
    final Map<String, Double> loads = new HashMap<>();

    /** The spread of single reports. */
    double noise;

    Set<Rule> broken = Set.of();
    long now = 1_800_000_000_000L;
    long downUntil;
    long steps;
    int moves;

    /** What breaks safety. */
    final List<String> faults = new ArrayList<>();

    /** For each move from a live worker, how long the item stood still. */
    final List<Long> gaps = new ArrayList<>();

    private record Timer(long at, long order, Runnable action) {}

    private record Claim(String worker, long token) {}

    private final PriorityQueue<Timer> timers =
            new PriorityQueue<>(Comparator.comparingLong(Timer::at).thenComparingLong(Timer::order));
    private final Map<String, Claim> claims = new HashMap<>();
    private final Map<String, Long> stoppedAt = new HashMap<>();
    private final Planner planner;
    private long order;
    private int born;

    World(long seed, int items, boolean isWild) {
        random = new Random(new SplittableRandom(seed).nextLong());
        this.isWild = isWild;
        store = new ModelStore(() -> now);
        HistorySettings history = TestService.sharedBean(HistorySettings.class);
        Limits limits = TestService.sharedBean(Limits.class);
        Assigner assigner =
                new Assigner(TestService.sharedBean(Catalog.class), History.inMemory(history, limits), limits, history);
        planner = new Planner(store, assigner, TestService.sharedBean(FleetSettings.class));
        IntStream.range(0, items).forEach(item -> work.add("tenant-" + item));
        sendWork();
        tick();
    }

    boolean keeps(Rule rule) {
        return !broken.contains(rule);
    }

    private void tick() {
        if (now >= downUntil) {
            planner.tick(solve -> after(isWild ? delay() : 20, solve));
        }
        after(200, this::tick);
    }

    void after(long millis, Runnable action) {
        timers.add(new Timer(now + millis, order++, action));
    }

    void run(int seconds) {
        long end = now + 1000L * seconds;
        while (timers.element().at <= end) {
            Timer next = timers.remove();
            now = next.at;
            next.action.run();
        }
        now = end;
        workers.removeIf(worker -> !worker.isAlive);
    }

    ModelWorker hire() {
        ModelWorker worker = new ModelWorker(this, "w" + born++);
        workers.add(worker);
        return worker;
    }

    /** The workers' heartbeats are spread out, as those of separate processes are. */
    World hire(int count) {
        for (int worker = 0; worker < count; worker++) {
            after(random.nextInt(3000), this::hire);
        }
        run(3);
        return this;
    }

    void sendWork() {
        store.record(FLEET, new Event.Listed(List.copyOf(work), null, false), (fleet, stamp) -> stamp);
    }

    long delay() {
        int luck = isWild ? random.nextInt(100) : 100;
        return 1L + random.nextInt(luck < 3 ? 20_000 : luck < 10 ? 4000 : 4);
    }

    /** An empty answer is an error. A lost message gets none. */
    void send(ModelWorker worker, Event.Heard beat, Consumer<Optional<Orders>> reply) {
        if (isLost(worker)) {
            return;
        }
        after(delay(), () -> {
            steps++;
            Optional<Orders> orders = now < downUntil ? Optional.empty() : serve(beat);
            if (!isLost(worker)) {
                after(delay(), () -> reply.accept(orders));
            }
        });
    }

    private boolean isLost(ModelWorker worker) {
        return now < worker.cutUntil || (isWild && random.nextInt(100) < 3);
    }

    private Optional<Orders> serve(Event.Heard beat) {
        boolean isUnrecorded =
                !keeps(Rule.RECORD_WHAT_IS_RENEWED) && store.now().isRecovering();
        Event.Heard heard = new Event.Heard(
                beat.worker(),
                keeps(Rule.REFUSE_OLD_HEARTBEATS) ? beat.sequence() : steps,
                isUnrecorded ? Map.of() : beat.holds(),
                beat.had(),
                beat.profile());
        Optional<Orders> orders = store.record(FLEET, heard, (fleet, stamp) -> fleet.orders(beat.worker(), stamp));
        return !isUnrecorded
                ? orders
                : orders.map(answer -> Records.with(
                        answer,
                        "run",
                        beat.holds().keySet().stream().collect(Collectors.toMap(item -> item, item -> now))));
    }

    void stopped(String item) {
        stoppedAt.put(item, now);
    }

    void claim(ModelWorker worker, String item, long token, boolean starts) {
        workers.stream()
                .filter(other -> !other.equals(worker) && other.runs(item))
                .forEach(other ->
                        faults.add("overlap: %s runs on %s and %s at %d".formatted(item, worker.id, other.id, now)));
        Claim last = claims.put(item, new Claim(worker.id, token));
        Long stopped = starts ? stoppedAt.remove(item) : null;
        if (last != null && (last.worker.equals(worker.id) ? token < last.token : token <= last.token)) {
            faults.add("token: that of %s fell at %d".formatted(item, now));
        } else if (last != null && !last.worker.equals(worker.id)) {
            moves++;
            if (stopped != null) {
                gaps.add(now - stopped);
            }
        }
    }

    boolean runsEverything() {
        return work.stream().allMatch(item -> workers.stream().anyMatch(worker -> worker.runs(item)));
    }

    /** The busiest worker's load, over the best that any assignment could give. */
    double excess() {
        double total = loads.values().stream().mapToDouble(load -> load).sum();
        double bound = Math.max(
                total / workers.stream().mapToDouble(worker -> worker.speed).sum(), Collections.max(loads.values()));
        return workers.stream().mapToDouble(ModelWorker::load).max().orElseThrow() / bound;
    }

    void drawLoads() {
        work.forEach(item -> loads.put(item, 0.015 * Math.exp(random.nextGaussian())));
    }
}
