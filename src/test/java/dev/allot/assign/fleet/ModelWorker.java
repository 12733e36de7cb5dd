package dev.allot.assign.fleet;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** A worker that keeps the rules with nothing to spare: it runs its items until the very end of its lease. */
final class ModelWorker {
    final String id;
    final Set<String> held = new TreeSet<>();
    double speed = 1;
    Worker.Profile profile = new Worker.Profile(false, null, null, null, null, null, null);
    boolean isAlive = true;
    long pausedUntil;
    long cutUntil;

    private final World world;
    private final Set<String> stopping = new HashSet<>();
    private final Map<String, Double> had = new HashMap<>();

    /** How long its clock takes for a second. */
    private final double slowness;

    private final long timeout;
    private long leaseEnd = Long.MAX_VALUE;
    private long sequence;
    private long alarm;
    private boolean awaitsAnswer;
    private boolean hasLapsed;
    private boolean hasNews;

    ModelWorker(World world, String id) {
        this.world = world;
        this.id = id;
        slowness = world.isWild ? world.random.nextDouble(0.95, 1.05) : 1;
        timeout = world.isWild && world.random.nextBoolean() ? 30_000 : 3000;
        beatIn(1);
    }

    boolean runs(String item) {
        return isAlive && held.contains(item) && (world.now < leaseEnd || !world.keeps(Rule.STOP_WHEN_THE_LEASE_ENDS));
    }

    double load() {
        return held.stream()
                        .mapToDouble(item -> world.loads.getOrDefault(item, 0.0))
                        .sum()
                / speed;
    }

    void drain() {
        profile = new Worker.Profile(
                true, null, profile.instanceId(), null, profile.maxPartitions(), null, profile.pattern());
        hurry();
    }

    private void after(long millis, Runnable action) {
        world.after(millis, () -> {
            if (world.now < pausedUntil) {
                after(pausedUntil - world.now, action);
            } else if (isAlive) {
                checkLease();
                action.run();
            }
        });
    }

    private void checkLease() {
        if (world.now >= leaseEnd && world.keeps(Rule.STOP_WHEN_THE_LEASE_ENDS)) {
            held.forEach(item -> had.put(item, report(item)));
            List.copyOf(held).forEach(this::halt);
            hasLapsed = true;
            leaseEnd = Long.MAX_VALUE;
        }
    }

    private void halt(String item) {
        held.remove(item);
        stopping.remove(item);
        world.stopped(item);
    }

    private Double report(String item) {
        Double load = world.loads.get(item);
        return load == null ? null : load / speed * Math.max(0, 1 + world.noise * world.random.nextGaussian());
    }

    private void beatIn(long millis) {
        long mine = ++alarm;
        after(millis, () -> {
            if (alarm == mine) {
                beat();
            }
        });
    }

    private void hurry() {
        hasNews = true;
        if (!awaitsAnswer) {
            beatIn(0);
        }
    }

    private void beat() {
        if (profile.draining() && held.isEmpty()) {
            isAlive = false;
            world.after(
                    world.delay(), () -> world.store.record(World.FLEET, new Event.Left(id), (fleet, stamp) -> stamp));
            return;
        }
        Map<String, Double> holds = new HashMap<>();
        held.stream()
                .filter(item -> world.keeps(Rule.CLAIM_UNTIL_STOPPED) || !stopping.contains(item))
                .forEach(item -> holds.put(item, report(item)));
        long number = ++sequence;
        long sent = world.now;
        awaitsAnswer = true;
        hasLapsed = false;
        hasNews = false;
        beatIn(timeout);
        world.send(
                this,
                new Event.Heard(id, number, holds, new HashMap<>(had), profile),
                orders -> after(0, () -> {
                    if (number == sequence || !world.keeps(Rule.USE_ONLY_THE_LATEST_ANSWER)) {
                        awaitsAnswer = false;
                        orders.ifPresentOrElse(answer -> obey(answer, sent), () -> beatIn(500));
                    }
                }));
    }

    private void obey(Orders orders, long sent) {
        long from = world.keeps(Rule.COUNT_THE_LEASE_FROM_SENDING) ? sent : world.now;
        long end = from + (long) (orders.leaseMs() * slowness * (world.keeps(Rule.ALLOW_FOR_DRIFT) ? 1 : 20 / 19.0));
        if (world.now >= end || (hasLapsed && world.keeps(Rule.VOID_AN_ANSWER_AFTER_THE_LEASE))) {
            beatIn(0);
            return;
        }
        leaseEnd = end;
        beatIn(hasNews ? 0 : (long) (orders.nextInMs() * slowness));
        orders.run().forEach((item, token) -> {
            world.claim(this, item, token, held.add(item));
            had.clear();
        });
        for (String item : held) {
            if (!orders.run().containsKey(item) && stopping.add(item)) {
                after(world.isWild && world.random.nextInt(5) == 0 ? world.random.nextInt(8000) : 2, () -> {
                    if (stopping.contains(item)) {
                        halt(item);
                        hurry();
                    }
                });
            }
        }
        if (!orders.workKnown()) {
            world.after(world.delay(), world::sendWork);
        }
    }
}
