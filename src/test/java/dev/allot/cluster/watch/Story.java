package dev.allot.cluster.watch;

import dev.allot.cluster.watch.ModelGroup.Commits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;

/** What happens to one seeded group: its way of reading, a few {@link Oddity oddities}, and perhaps a trouble. */
final class Story {
    static final int WINDOW = 300;

    enum Style {
        PLAIN,
        BY_RECORD,
        COMMITS_EACH_MINUTE,
        TEN_SECOND_JOBS,
        /** It calls assign(), and commits at each checkpoint. */
        FLINK,
        SINK,
        /** It reads each record five minutes after it came. */
        DELAYS,
        /** It finishes, stops, and in the end loses its offsets. */
        BATCH_JOB,
        /** It comes every ten minutes, and stays until it has caught up. */
        SCHEDULED_JOB
    }

    enum Trouble {
        NONE,
        STOPPED,
        HUNG,
        STUCK,
        SLOW,
        TOO_FEW,
        /** Its members crash after each move. */
        CRASH_LOOP,
        HANGING_TRANSACTION
    }

    final int seed;
    final Random random;
    final Style style;
    final Trouble trouble;
    final Set<Oddity> oddities = EnumSet.noneOf(Oddity.class);
    final ModelGroup group;
    final int members;

    /** When the trouble began, or -1 until then. */
    int troubledAt = -1;

    /** When Allot last began to watch, or could read the cluster again after an hour. */
    int watchedSince;

    /** Until when the last rebalance or failure to read lasts. */
    int disturbedUntil;

    /** The second until which oddities and the trouble can begin. */
    int lastEvent = 1800;

    private final NavigableMap<Integer, List<Runnable>> script = new TreeMap<>();
    private final double traffic;

    Story(int seed) {
        this.seed = seed;
        random = new Random(new SplittableRandom(seed).nextLong());
        style = Style.values()[random.nextInt(Style.values().length)];
        boolean mayAil = style.compareTo(Style.DELAYS) < 0 && random.nextInt(3) > 0;
        trouble = mayAil ? Trouble.values()[random.nextInt(1, Trouble.values().length)] : Trouble.NONE;
        members = random.nextInt(2, 7);
        int partitions = random.nextInt(members, 4 * members + 1);
        int most = (partitions + members - 1) / members;
        double rate = isOfSlowJobs() ? random.nextDouble(0.03, 0.05) / most : Math.pow(10, random.nextDouble(0, 2.5));
        traffic = rate;
        // Oddities add partitions, and the assignor counts them. Whoever ends up with the busy ones must still keep up.
        group = new ModelGroup(seed, partitions, members, rate, isOfSlowJobs() ? 0.1 : 1);
        for (Oddity oddity : Oddity.values()) {
            if (random.nextInt(8) == 0 && suits(oddity)) {
                oddities.add(oddity);
            }
        }
        shape();
        oddities.forEach(oddity -> oddity.addTo(this));
        group.resize(0);
        group.resize(members);
        fitSpeed(style == Style.SCHEDULED_JOB ? 0.1 : random.nextDouble(0.3, 0.7));
        if (style == Style.SCHEDULED_JOB) {
            after(random.nextInt(600), this::runOnce);
            group.resize(0);
        }
        if (trouble != Trouble.NONE) {
            after(random.nextInt(lastEvent), this::beginTrouble);
        }
        // The group was running before the watch began.
        group.isWatched = false;
        after(Math.max(60, group.commitSeconds + group.delaySeconds), () -> {
            group.isWatched = true;
            watchedSince = group.now;
        });
    }

    boolean isOfSlowJobs() {
        return style == Style.TEN_SECOND_JOBS;
    }

    private boolean suits(Oddity oddity) {
        boolean stops = style == Style.BATCH_JOB || style == Style.SCHEDULED_JOB;
        return switch (oddity) {
            case ROLLING_DEPLOY, SCALED_BY_HAND -> !stops;
            case FULL_STOP -> !stops && !oddities.contains(Oddity.ROLLING_DEPLOY);
            // Offsets do not show which topics a group without members subscribes to.
            case LEFT_TOPIC, DROPS_A_TOPIC -> !stops;
            // To an Allot that has not seen a transaction there, aborted records are records, and so is an offset
            // before a marker.
            case GAP_OF_AN_HOUR, UNREACHABLE_BROKER -> !oddities.contains(Oddity.ABORTED_TAIL);
            case COMMITS_ONE_SHORT -> !oddities.contains(Oddity.TRANSACTIONS);
            // Nor can it find a group that has stopped and is not listed.
            case RESTART_OF_ALLOT ->
                Collections.disjoint(oddities, Set.of(Oddity.ABORTED_TAIL, Oddity.EMPTY_GROUPS_ARE_NOT_LISTED));

            default -> true;
        };
    }

    private void shape() {
        switch (style) {
            case PLAIN, DELAYS, BATCH_JOB, SCHEDULED_JOB ->
                group.commitSeconds = List.of(1, 5, 5, 30).get(random.nextInt(4));
            case BY_RECORD -> group.commits = Commits.BY_RECORD;
            case COMMITS_EACH_MINUTE -> {
                group.commitSeconds = 60;
                group.assigns = random.nextBoolean();
            }
            case TEN_SECOND_JOBS -> {
                group.commits = random.nextBoolean() ? Commits.BY_RECORD : Commits.AFTER_EACH_POLL;
                group.commitSeconds = 10;
            }
            case FLINK -> {
                group.assigns = true;
                group.commits = Commits.BY_RECORD;
                group.commitSeconds = List.of(60, 180, 300).get(random.nextInt(3));
                group.checkpointSeconds = random.nextInt(30);
            }
            case SINK -> {
                group.commits = random.nextBoolean() ? Commits.BY_FILE : Commits.BY_RECORD;
                group.commitSeconds = 300;
                group.checkpointSeconds = random.nextInt(60);
            }
        }
        if (style == Style.DELAYS) {
            group.delaySeconds = 300;
            after(random.nextInt(900, lastEvent), () -> group.multiplyRates(1.3));
        } else if (style == Style.BATCH_JOB) {
            after(random.nextInt(lastEvent), this::finish);
        }
    }

    /** Gives the members the speed at which the busiest that the assignor could make needs this share of its time. */
    private void fitSpeed(double share) {
        int most = (group.places.size() + 2 + members - 1) / members;
        double heaviest = Arrays.stream(group.rates)
                .map(rate -> -rate)
                .sorted()
                .limit(most)
                .sum();
        if (isOfSlowJobs()) {
            group.multiplyRates(share * group.speed / -heaviest);
        } else {
            group.speed = -heaviest / share;
            group.workers.forEach(worker -> worker.speed = group.speed * random.nextDouble(0.95, 1.05));
        }
    }

    private void finish() {
        group.multiplyRates(0);
        whenCaughtUp(() -> {
            group.resize(0);
            after(random.nextInt(1200), group::vanish);
        });
    }

    private void runOnce() {
        group.resize(members);
        whenCaughtUp(() -> group.resize(0));
        after(600, this::runOnce);
    }

    private void whenCaughtUp(Runnable then) {
        boolean isDone = style == Style.BATCH_JOB
                ? group.places.stream().allMatch(place -> !place.isSubscribed || place.position >= place.log.end)
                : group.places.stream()
                        .allMatch(
                                place -> place.position >= Math.min(place.log.stable, place.log.endAt(group.now - 3)));
        if (isDone) {
            then.run();
        } else {
            after(1, () -> whenCaughtUp(then));
        }
    }

    private void beginTrouble() {
        if (group.workers.isEmpty()) {
            after(1, this::beginTrouble);
            return;
        }
        troubledAt = group.now;
        // Chance alone can keep a few slow jobs waiting for minutes, so only a heavy overload shows in them.
        double overload = isOfSlowJobs() ? random.nextDouble(3, 5) : random.nextDouble(1.15, 3);
        switch (trouble) {
            case NONE -> {}
            case STOPPED -> group.resize(0);
            case HUNG -> keep(() -> readerOfTheFirst().speed = 0);
            case STUCK -> group.stuck.set(0);
            case SLOW -> keep(() -> readerOfTheFirst().speed = group.load(readerOfTheFirst()) / overload);
            case TOO_FEW -> group.multiplyRates(overload / group.peak());
            case CRASH_LOOP -> {
                group.sharedLimit =
                        Arrays.stream(group.rates).limit(logs().size()).sum() / Math.max(2, overload);
                crash(random.nextInt(20, 200));
            }
            case HANGING_TRANSACTION -> logs().get(0).transactionSeconds = Integer.MAX_VALUE;
        }
    }

    private ModelGroup.Worker readerOfTheFirst() {
        return group.workers.stream()
                .filter(worker -> worker.held.contains(0))
                .findAny()
                .orElseThrow();
    }

    /** The trouble follows partition 0 through rebalances. */
    private void keep(Runnable trouble) {
        trouble.run();
        after(1, () -> keep(trouble));
    }

    private void crash(int every) {
        group.stopOldest();
        group.resize(members);
        after(every, () -> crash(every));
    }

    /** A deploy would cure the trouble. */
    void unlessTroubled(Runnable change) {
        if (troubledAt < 0) {
            change.run();
        }
    }

    /** So many times the traffic of one of the group's first partitions. */
    double rate(double share) {
        return share * traffic;
    }

    List<Place> addTopic(String name, double rate) {
        return group.add(group.cluster.create(name, 2), rate);
    }

    /** Those of its first topic. */
    List<ModelLog> logs() {
        return group.cluster.topics.get("t").partitions();
    }

    void after(int seconds, Runnable event) {
        script.computeIfAbsent(group.now + seconds, second -> new ArrayList<>()).add(event);
    }

    /** An event that disturbs the group for so many seconds. */
    void sometime(int lasting, Runnable event) {
        after(random.nextInt(lastEvent), () -> {
            disturbedUntil = Math.max(disturbedUntil, group.now + lasting);
            event.run();
        });
    }

    /** Something that keeps Allot from reading well is switched on, and later off. */
    void during(int seconds, Consumer<Boolean> toggle) {
        sometime(seconds, () -> {
            toggle.accept(true);

            after(seconds, () -> {
                toggle.accept(false);
                watchedSince = seconds > 2 * WINDOW || group.now - watchedSince < 3 * WINDOW + seconds
                        ? group.now
                        : watchedSince;
            });
        });
    }

    void restartAllot() {
        group.restartAllot();
        watchedSince = group.now;
    }

    /** Plays one second. */
    void step() {
        while (!script.isEmpty() && script.firstKey() <= group.now) {
            script.pollFirstEntry().getValue().forEach(Runnable::run);
        }
        group.run(1);
    }

    @Override
    public String toString() {
        return "seed %d: %s %s, %d members, commits %s every %d s%s, %.2f records a second, %s"
                .formatted(
                        seed,
                        style,
                        trouble,
                        members,
                        group.commits,
                        group.commitSeconds,
                        group.assigns ? " without members" : "",
                        traffic,
                        oddities);
    }
}
