package dev.allot.assign.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A step is a heartbeat that reaches the coordinator. {@code -Dsteps=10000000 -DfirstSeed=1000000} tries others. */
class SafetyTest {
    private static final int STEPS = Integer.getInteger("steps", 1_000_000);
    private static final int FIRST_SEED = Integer.getInteger("firstSeed", 0);

    /** Stops at the first fault of the given kind. */
    private static List<String> faults(Set<Rule> broken, String kind) {
        long steps = 0;
        long moves = 0;
        for (int seed = FIRST_SEED; steps < STEPS; seed++) {
            World world = new World(seed, 12, true);
            world.broken = broken;
            world.drawLoads();
            world.hire(4);
            while (world.steps < 20_000) {
                upset(world);
                world.run(world.random.nextInt(1, 15));
                List<String> found = world.faults.stream()
                        .filter(fault -> fault.startsWith(kind))
                        .toList();
                if (!found.isEmpty()) {
                    System.out.printf("Without %s: a fault after %d steps%n", broken, steps + world.steps);
                    return List.of("seed " + seed, found.get(0));
                }
            }
            steps += world.steps;
            moves += world.moves;
        }
        System.out.printf("No fault in %d steps and %d moves%n", steps, moves);
        assertThat(moves).as("A fleet that grants nothing would be safe too.").isGreaterThan(steps / 100);
        return List.of();
    }

    private static void upset(World world) {
        Random random = world.random;
        while (world.workers.size() < 3) {
            world.hire();
        }
        ModelWorker worker = world.workers.get(random.nextInt(world.workers.size()));
        switch (random.nextInt(16)) {
            case 0 -> worker.isAlive = false;
            case 1 -> worker.drain();
            case 2 -> world.hire(world.workers.size() < 8 ? 1 : 0);
            case 3, 4 -> worker.pausedUntil = world.now + random.nextInt(25_000);
            case 5, 6, 7 -> worker.cutUntil = world.now + random.nextInt(25_000);
            case 8 -> world.downUntil = world.now + random.nextInt(20_000);
            case 9 -> {
                world.store.restart();
                world.store.grantsFrom = world.keeps(Rule.WAIT_AFTER_A_RESTART) ? world.store.grantsFrom : 0;
            }
            case 10 -> {
                if (world.keeps(Rule.NOTICE_LOST_WRITES)) {
                    world.store.failOver();
                } else {
                    world.store.loseWrites();
                }
            }
            case 11, 12 -> world.store.replicate();
            case 13 -> {
                String item = "tenant-" + random.nextInt(16);
                if (!world.work.remove(item)) {
                    world.work.add(item);
                }
                world.sendWork();
            }
            default -> world.drawLoads();
        }
    }

    @Test
    void noItemHasTwoOwnersAndNoTokenFalls() {
        assertThat(faults(Set.of(), "")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void eachRuleIsNeeded(Rule rule) {
        assertThat(faults(Set.of(rule), "overlap")).isNotEmpty();
    }

    @Test
    void onceTheTroubleEndsEverythingRunsAgain() {
        for (int seed = FIRST_SEED; seed < FIRST_SEED + 40; seed++) {
            World world = new World(seed, 12, false).hire(4);
            for (int round = 0; round < 30; round++) {
                upset(world);
                world.run(world.random.nextInt(1, 15));
            }
            world.hire(1).run(50);
            assertThat(world.runsEverything()).as("seed %d", seed).isTrue();
        }
    }
}
