package dev.allot.cluster.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.cluster.scale.ScalePolicy;
import dev.allot.cluster.steer.SteeringRules;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Two replicas and an autoscaler that follows one of them, through random changes of traffic, deploys, restarts and
 * outages. {@code -Dseeds=300 -DfirstSeed=1000000} tries others.
 */
class ScaleLawsTest {
    private static final int GROUPS = Integer.getInteger("seeds", 3);
    private static final int FIRST_SEED = Integer.getInteger("firstSeed", 0);
    private static final boolean TRACE = Boolean.getBoolean("story");
    private static final double SPEED = 200;
    private static final int PARTITIONS = 24;

    private enum Event {
        MORE_TRAFFIC,
        LESS_TRAFFIC,
        GROWN_BY_HAND,
        DEPLOY,
        STOP_THEN_START,
        UPGRADE_OF_ALLOT,
        CRASH_OF_ALLOT,
        REDIS_DOWN,
        REDIS_EMPTIED,
        BROKER_OUT_OF_REACH,
        CLUSTER_DOWN
    }

    private static final class Play {
        final ModelGroup group;
        final ModelRedis redis;
        final Random random;
        final List<String> broken = new ArrayList<>();
        final List<Event> events = new ArrayList<>();
        int pods;
        int differing;
        int changedAt;
        int podsBefore;
        int overloadedFor;

        Play(int seed) {
            random = new Random(new SplittableRandom(seed).nextLong());
            pods = List.of(2, 3, 4, 6, 8).get(random.nextInt(5));
            group = new ModelGroup(
                    seed, PARTITIONS, pods, random.nextDouble(0.3, 0.75) * pods * SPEED / PARTITIONS, SPEED);
            redis = group.replicate(SteeringRules.NONE);
            run(300, true);
            while (group.now < 3 * 3600) {
                events.add(List.of(Event.values()).get(random.nextInt(Event.values().length)));
                if (TRACE) {
                    System.out.println(group.now + " " + events.get(events.size() - 1));
                }
                happen(events.get(events.size() - 1));
                run(random.nextInt(3, 150) * 10, true);
            }
        }

        void happen(Event event) {
            switch (event) {
                case MORE_TRAFFIC -> group.multiplyRates(need() < 5 ? random.nextDouble(1.2, 2.5) : 1);
                case LESS_TRAFFIC -> group.multiplyRates(need() > 1 ? random.nextDouble(0.3, 0.8) : 1);
                case GROWN_BY_HAND -> {
                    changedAt = pods <= PARTITIONS / 2 ? group.now : changedAt;
                    pods = pods <= PARTITIONS / 2 ? Math.min(PARTITIONS, 2 * pods + 2) : pods;
                    group.resize(pods);
                    run(20, false);
                }
                case DEPLOY -> {
                    OptionalInt before = ModelGroup.ask(group.watch, ScalePolicy.DEFAULT);
                    boolean hasRoom = group.peak() < 0.7 && group.trueLagSeconds() < 15;
                    for (int pod = 0; pod < Math.min(pods, 4); pod++) {
                        group.resize(pods + 1);
                        run(20, false);
                        check(
                                !hasRoom
                                        || ModelGroup.ask(group.watch, ScalePolicy.DEFAULT)
                                                        .orElse(0)
                                                <= Math.max(pods, before.orElse(0)),
                                "a deploy's extra pod was counted");
                        group.stopOldest();
                        run(10, false);
                    }
                }
                case STOP_THEN_START -> {
                    group.resize(0);
                    run(40, false);
                    group.resize(pods);
                }
                case UPGRADE_OF_ALLOT -> {
                    group.twin.close();
                    group.restartTwin();
                    run(30, true);
                    group.watch.close();
                    group.restartAllot();
                }
                case CRASH_OF_ALLOT -> group.restartAllot();
                case REDIS_DOWN -> {
                    redis.isDown = true;
                    run(random.nextInt(3, 30) * 10, true);
                    redis.isDown = false;
                }
                case REDIS_EMPTIED -> redis.loseEverything();
                case BROKER_OUT_OF_REACH -> {
                    group.places.subList(0, PARTITIONS / 3).forEach(place -> place.log.isReachable = false);
                    run(random.nextInt(3, 120) * 10, true);
                    group.places.forEach(place -> place.log.isReachable = true);
                }
                case CLUSTER_DOWN -> {
                    group.cluster.isDown = true;
                    run(random.nextInt(3, 200) * 10, true);
                    group.cluster.isDown = false;
                }
            }
        }

        /** The members that the traffic would keep busy. */
        double need() {
            return Arrays.stream(group.rates).sum() / SPEED;
        }

        void run(int seconds, boolean follows) {
            for (int end = group.now + seconds; group.now < end; ) {
                group.run(10);
                OptionalInt one = ModelGroup.ask(group.watch, ScalePolicy.DEFAULT);
                OptionalInt other = ModelGroup.ask(group.twin, ScalePolicy.DEFAULT);
                ModelGroup.ask(group.watch, new ScalePolicy(3, 0.3, Duration.ofSeconds(10), 5.0));
                check(one.equals(ModelGroup.ask(group.watch, ScalePolicy.DEFAULT)), "asking changed the answer");
                differing = one.isPresent() && other.isPresent() && !one.equals(other) ? differing + 1 : 0;
                check(differing <= 2, "the replicas differ");
                overloadedFor = one.isPresent() && follows && need() > 1.15 * pods ? overloadedFor + 10 : 0;
                check(overloadedFor < 300, "it did not rise");
                if (TRACE && one.isPresent() && (one.getAsInt() != pods || differing > 0)) {
                    System.out.printf(
                            "%d: %d pods, need %.1f, twin %s, %s%n", group.now, pods, need(), other, group.scale());
                }
                if (follows && one.isPresent() && one.getAsInt() != pods) {
                    follow(one.getAsInt());
                }
            }
        }

        void follow(int count) {
            if (count < pods) {
                check(need() / PARTITIONS * Math.ceil((double) PARTITIONS / count) < 1, "it fell to too few");
                check(group.now - changedAt >= 900, "it fell within three windows of a change");
            } else {
                // A fall is taken back if the traffic that justified it has risen by the time it is carried out.
                boolean takesBack = count == podsBefore
                        && group.now - changedAt <= 60
                        && events.get(events.size() - 1) == Event.MORE_TRAFFIC;
                check(takesBack || group.peak() > 0.7 || group.trueLagSeconds() > 15, "it rose for a group with room");
            }
            podsBefore = pods;
            pods = count;
            changedAt = group.now;
            group.resize(count);
        }

        void check(boolean holds, String law) {
            if (!holds && broken.isEmpty()) {
                broken.add("at %d %s, after %s"
                        .formatted(group.now, law, events.subList(Math.max(0, events.size() - 3), events.size())));
            }
        }
    }

    @Test
    void theLawsHold() {
        List<String> broken = IntStream.range(FIRST_SEED, FIRST_SEED + GROUPS)
                .parallel()
                .boxed()
                .flatMap(seed -> new Play(seed).broken.stream().map(law -> "seed %d: %s".formatted(seed, law)))
                .toList();
        System.out.printf("%d of %d groups broke a law%n", broken.size(), GROUPS);
        broken.forEach(System.out::println);
        assertThat(broken).isEmpty();
    }

    /** Somebody grows this one just after it has been shrunk. */
    @Test
    void aFallThatWasCarriedOutIsNotAskedForAgain() {
        assertThat(new Play(1000048).broken).isEmpty();
    }

    private enum Start {
        MEASURED(25),
        GIVEN(25),
        UNKNOWN(45),
        SLOW_JOBS(120);

        final int target;

        Start(int target) {
            this.target = target;
        }
    }

    /** The traffic jumps to twice what the group can read, at any moment between two readings. */
    private static int secondsToRise(Start start, int seed) {
        double speed = start == Start.SLOW_JOBS ? 0.1 : SPEED;
        ModelGroup group = new ModelGroup(seed, PARTITIONS, 4, 0.7 * 4 * speed / PARTITIONS, speed);
        ScalePolicy policy = new ScalePolicy(1, 0.8, Duration.ofMinutes(10), start == Start.GIVEN ? speed : null);
        group.run(300);
        if (start == Start.MEASURED) {
            group.burst(60);
        }
        group.run(900 + Math.floorMod(seed, 10));
        group.multiplyRates(2 / 0.7);
        int began = group.now;
        while (ModelGroup.ask(group.watch, policy).orElse(0) <= 4 && group.now < began + 900) {
            if (TRACE && group.isRead()) {
                System.out.println(group.now - began + " " + group.watch.replicas(ModelGroup.ID, policy));
            }
            group.run(1);
        }
        return group.now - began;
    }

    @ParameterizedTest
    @EnumSource
    void itRisesSoon(Start start) {
        int[] seconds = IntStream.range(FIRST_SEED, FIRST_SEED + Math.max(10, GROUPS))
                .map(seed -> secondsToRise(start, seed))
                .sorted()
                .toArray();
        System.out.printf(
                "%s: it rose after %d s at the median, %d s at the 90th percentile and %d s at most%n",
                start, seconds[seconds.length / 2], seconds[seconds.length * 9 / 10], seconds[seconds.length - 1]);
        assertThat(seconds[seconds.length / 2]).isLessThanOrEqualTo(start.target);
    }

    @Test
    void chanceNeverGivesSlowJobsTooFewMembersOrFarTooMany() {
        for (int seed = FIRST_SEED; seed < FIRST_SEED + GROUPS; seed++) {
            ModelGroup group = new ModelGroup(seed, PARTITIONS, 4, 0.6 * 4 * 0.1 / PARTITIONS, 0.1);
            List<Integer> counts = new ArrayList<>();
            while (group.now < 4 * 3600) {
                group.run(10);
                int count = ModelGroup.ask(group.watch, ScalePolicy.DEFAULT).orElse(group.workers.size());
                if (count != group.workers.size()) {
                    counts.add(count);

                    group.resize(count);
                }
            }

            assertThat(counts).as("seed %d", seed).allMatch(count -> count >= 3 && count <= 8);
        }
    }
}
