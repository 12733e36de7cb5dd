package dev.allot.assign.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** How a fleet behaves on a sound network. {@code -Dseeds=100 -DfirstSeed=1000000} tries other fleets. */
class BalanceTest {
    private static final int FIRST_SEED = Integer.getInteger("firstSeed", 0);

    static IntStream seeds() {
        return IntStream.range(FIRST_SEED, FIRST_SEED + Integer.getInteger("seeds", 3));
    }

    /** Eight workers and 200 items of log-normal load, whose reports scatter by a fifth. */
    private static World settled(int seed) {
        World world = new World(seed, 200, false);
        world.noise = 0.2;
        world.drawLoads();
        world.hire(8).run(180);
        world.moves = 0;
        return world;
    }

    @Test
    void withoutLoadsItBalancesByCount() {
        World world = new World(0, 30, false).hire(3);
        world.run(4);
        assertThat(world.workers).allMatch(worker -> worker.held.size() == 10);
        world.hire(2).run(40);
        assertThat(world.workers).allMatch(worker -> worker.held.size() == 6);
        assertThat(world.moves).isEqualTo(12);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void itFollowsASlowWorkerAndAHotItemAndThenRests(int seed) {
        World world = settled(seed);
        assertThat(world.excess()).isLessThan(1.1);
        world.workers.get(0).speed = 0.4;
        world.run(180);
        assertThat(world.excess()).as("with a slow worker").isLessThan(1.1);
        world.loads.put(world.workers.get(1).held.iterator().next(), 0.4);
        world.run(180);
        assertThat(world.excess()).as("with a hot item").isLessThan(1.1);
        world.run(300);
        world.moves = 0;
        world.run(1800);
        assertThat(world.moves).as("moves in half an hour").isLessThanOrEqualTo(4);
        assertThat(world.gaps).isNotEmpty().allMatch(gap -> gap < 150);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aCrashedWorkersItemsRunAgainWithinALeaseAndAHeartbeat(int seed) {
        World world = settled(seed);
        world.workers.get(0).isAlive = false;
        world.run(16);
        assertThat(world.runsEverything()).isTrue();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aRollingDeployMovesEachItemAboutOnce(int seed) {
        World world = settled(seed);
        for (ModelWorker old : List.copyOf(world.workers)) {
            world.hire();
            world.run(3);
            old.drain();
            world.run(6);
            assertThat(old.isAlive).isFalse();
        }
        world.run(120);
        assertThat(world.moves).isBetween(200, 240);
        assertThat(world.excess()).isLessThan(1.1);
    }

    @ParameterizedTest
    @CsvSource({"5, true", "5, false", "60, true", "60, false"})
    void afterAnOutageEachWorkerHasItsOwnItems(int seconds, boolean losesAll) {
        World world = settled(FIRST_SEED);
        world.downUntil = world.now + 1000L * seconds;
        world.run(seconds);
        if (losesAll) {
            world.store.restart();
        }
        for (int second = 0; second < 17; second++) {
            world.run(1);
            assertThat(seconds > 10 || world.runsEverything())
                    .as("A short outage stops nothing.")
                    .isTrue();
        }
        assertThat(world.runsEverything()).isTrue();
        assertThat(world.moves).isZero();
        world.run(120);
        assertThat(world.moves)
                .as("Loads that are measured anew differ a little.")
                .isLessThanOrEqualTo(4);
    }

    @Test
    void capsAndPatternsHoldAndWhatDoesNotFitWaits() {
        World world = new World(0, 12, false);
        world.hire().profile = new Worker.Profile(false, null, null, null, 4, null, null);
        world.hire().profile = new Worker.Profile(false, null, null, null, null, null, "tenant-1.*");
        world.run(10);
        assertThat(world.workers.get(0).held).hasSize(4);
        assertThat(world.workers.get(1).held).containsExactly("tenant-1", "tenant-10", "tenant-11");
        world.workers.get(0).profile = new Worker.Profile(false, null, null, null, 1, null, null);
        world.run(10);
        assertThat(world.workers.get(0).held).hasSize(1);
    }

    @Test
    void aRestartedInstanceTakesOverItsOwnItems() {
        World world = new World(0, 30, false);
        for (String instance : List.of("a", "b", "c")) {
            world.hire().profile = new Worker.Profile(false, null, instance, null, null, null, null);
        }
        world.run(30);
        ModelWorker old = world.workers.get(0);
        old.isAlive = false;
        world.run(2);
        ModelWorker heir = world.hire();
        heir.profile = old.profile;
        world.run(60);
        assertThat(heir.held).isEqualTo(old.held);
        assertThat(world.moves).isEqualTo(10);
    }

    @Test
    void anItemThatIsNoLongerListedStops() {
        World world = new World(0, 6, false).hire(2);
        world.run(10);
        world.work.remove("tenant-0");
        world.sendWork();
        world.run(4);
        assertThat(world.workers).flatMap(worker -> worker.held).hasSize(5).doesNotContain("tenant-0");
        assertThat(world.store.glance(World.FLEET, fleet -> fleet.items.size())).contains(5);
    }
}
