package dev.allot.cluster.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;

/** The watch on default settings, over groups whose truth is known. {@code -Dseeds=200 -DfirstSeed=1000} tries others. */
class AlarmsTest {
    private static final int GROUPS = Integer.getInteger("seeds", 5);
    private static final int FIRST_SEED = Integer.getInteger("firstSeed", 0);
    private static final int WINDOW = 300;

    enum Health {
        STEADY,
        BURSTS,
        ONE_LARGE_BURST,
        ROLLING_RESTART,
        COMMITS_EACH_MINUTE
    }

    enum Sickness {
        STUCK("stuck-partition"),
        STUCK_WITH_FEW_RECORDS("stuck-partition"),
        SLOW("slow-member"),
        HUNG("slow-member"),
        HOT_KEYS("uneven-load"),
        GIANT("heavy-partition"),
        TOO_FEW("falling-behind"),
        STOPPED("no-members"),
        REBALANCE_STORM("rebalancing");

        final String code;

        Sickness(String code) {
            this.code = code;
        }
    }

    /** Its members are busy for half of their time, or up to that much less. */
    private static ModelGroup group(int seed) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        int members = 3 + random.nextInt(6);
        int each = 4 + random.nextInt(3);
        double rate = Math.pow(10, random.nextDouble(1, 3));
        ModelGroup group =
                new ModelGroup(seed, members * each, members, rate, rate * each / random.nextDouble(0.35, 0.55));
        group.commitSeconds = List.of(5, 30, 1 + random.nextInt(30)).get(seed % 3);
        return group;
    }

    @ParameterizedTest
    @EnumSource
    void aHealthyGroupRaisesNothing(Health health) {
        List<String> raised = new ArrayList<>();
        int[] unclear = {0, 0};
        for (int seed = FIRST_SEED; seed < FIRST_SEED + GROUPS; seed++) {
            ModelGroup group = group(seed);
            group.commitSeconds = health == Health.COMMITS_EACH_MINUTE ? 60 : group.commitSeconds;
            int members = group.workers.size();
            int every = 10 * (4 + seed % 17);
            while (group.now < 4 * WINDOW) {
                if (health == Health.BURSTS && group.now % every == 0) {
                    group.burst(every / 2.0);
                } else if (health == Health.ONE_LARGE_BURST && group.now == WINDOW) {
                    group.burst(600);
                } else if (health == Health.ROLLING_RESTART
                        && group.now >= WINDOW
                        && group.now < WINDOW + 60 * members) {
                    if (group.now % 60 == 0) {
                        group.stopOldest();
                    } else if (group.now % 60 == 30) {
                        group.resize(members);
                    }
                }
                group.run(10);
                Status status = Status.named(group.verdict().row().status());
                unclear[status == Status.UNCLEAR ? 0 : 1] += group.now > WINDOW ? 1 : 0;
                if (status.isWorseThan(Status.UNCLEAR)) {
                    raised.add("seed %d at %d s: %s"
                            .formatted(
                                    seed, group.now, group.verdict().findings().get(0)));
                    break;
                }
            }
        }
        double share = unclear[0] / (double) (unclear[0] + unclear[1]);
        System.out.printf(
                "%s: %d of %d raised, unclear %.1f%% of the time%n", health, raised.size(), GROUPS, 100 * share);
        assertThat(raised).isEmpty();
        assertThat(share).isLessThan(health == Health.STEADY ? 0.01 : 0.35);
    }

    @ParameterizedTest
    @EnumSource
    void aTroubleIsRaisedWithinTheWindowAndClearedAfterItsCure(Sickness sickness) {
        List<String> wrong = new ArrayList<>();
        IntSummaryStatistics raisedAfter = new IntSummaryStatistics();
        IntSummaryStatistics clearedAfter = new IntSummaryStatistics();
        for (int seed = FIRST_SEED; seed < FIRST_SEED + GROUPS; seed++) {
            ModelGroup group = group(seed);
            int members = group.workers.size();
            group.rates[group.workers.get(0).held.get(0)] *=
                    sickness == Sickness.STUCK_WITH_FEW_RECORDS ? 0.2 / group.rates[0] : 1;
            group.run(WINDOW + seed % 30);
            double[] rates = group.rates.clone();
            begin(sickness, group);
            int began = group.now;
            int raised = 0;
            Set<String> codes = new TreeSet<>();
            while (group.now < began + 2 * WINDOW) {
                if (sickness == Sickness.REBALANCE_STORM && (group.now - began) % 30 == 0) {
                    group.stopOldest();
                    group.resize(members);
                }
                group.run(10);
                GroupRow row = group.verdict().row();
                codes.addAll(row.findings());
                raised = raised == 0 && row.findings().contains(sickness.code) ? group.now - began : raised;
                if ((raised > 0 && !row.findings().contains(sickness.code))
                        || (group.now > began + 2 * WINDOW / 3 && row.status().equals("healthy"))) {
                    codes.add("a gap");
                }
            }
            codes.removeAll(sickness == Sickness.GIANT ? Set.of("uneven-load") : Set.of());
            System.arraycopy(rates, 0, group.rates, 0, rates.length);
            group.stuck.clear();
            group.sharedLimit = Double.POSITIVE_INFINITY;
            group.workers.forEach(worker -> worker.speed = group.speed);
            group.resize(members);
            int cured = group.now;
            while (Status.named(group.verdict().row().status()) == Status.CRITICAL && group.now < cured + 3 * WINDOW) {
                group.run(10);
            }
            raisedAfter.accept(raised);
            clearedAfter.accept(group.now - cured);
            if (raised == 0 || raised > WINDOW || !codes.equals(Set.of(sickness.code)) || group.now > cured + WINDOW) {
                wrong.add("seed %d: %s, raised after %d s, cleared after %d s"
                        .formatted(seed, codes, raised, group.now - cured));
            }
        }
        System.out.printf(
                "%s: %d of %d wrong, raised after %.0f s (at most %d), cleared after %.0f s (at most %d)%n",
                sickness,
                wrong.size(),
                GROUPS,
                raisedAfter.getAverage(),
                raisedAfter.getMax(),
                clearedAfter.getAverage(),
                clearedAfter.getMax());
        assertThat(wrong).isEmpty();
    }

    private static void begin(Sickness sickness, ModelGroup group) {
        ModelGroup.Worker victim = group.workers.get(0);
        double load = victim.held.stream()
                .mapToDouble(partition -> group.rates[partition])
                .sum();
        switch (sickness) {
            case STUCK, STUCK_WITH_FEW_RECORDS -> group.stuck.set(victim.held.get(0));
            case SLOW -> victim.speed = load / 2;
            case HUNG -> victim.speed = 0;
            case HOT_KEYS -> victim.held.forEach(partition -> group.rates[partition] *= 1.5 * victim.speed / load);
            case GIANT -> group.rates[victim.held.get(0)] = 2 * victim.speed;
            case TOO_FEW -> group.multiplyRates(1.6 * group.speed / load);
            case STOPPED -> group.resize(0);
            case REBALANCE_STORM -> group.sharedLimit = load;
        }
    }

    @Test
    void theLagInSecondsIsTheAgeOfTheOldestRecordThatWaits() {
        ModelGroup group = group(FIRST_SEED);
        group.workers.get(0).speed /= 10;
        for (int minute = 0; minute < 90; minute++) {
            group.multiplyRates(minute % 14 < 7 ? 1.15 : 1 / 1.15);
            group.run(60);
            assertThat(group.verdict().row().figures().lagSeconds())
                    .isCloseTo(group.trueLagSeconds(), within(Math.max(5, 0.1 * group.trueLagSeconds())));
        }
        List<Trend.Point> trend = group.verdict().trend();
        assertThat(trend).hasSizeLessThanOrEqualTo(180);
        assertThat(trend.get(trend.size() - 1).millis() - trend.get(0).millis()).isBetween(3_400_000L, 3_600_000L);
    }

    @Test
    void aCrashLoopThatReadsNothingBecomesCritical() {
        ModelGroup group = group(FIRST_SEED);
        group.run(WINDOW);
        group.sharedLimit = 0;
        while (group.now < 3 * WINDOW) {
            group.stopOldest();
            group.resize(group.workers.size() + 1);
            group.run(40);
        }
        assertThat(group.verdict().row())
                .extracting(GroupRow::status, GroupRow::findings)
                .containsExactly("critical", List.of("rebalancing"));
    }

    @Test
    void aBacklogThatTakesHoursToWorkOffIsNotHealthy() {
        ModelGroup group = group(FIRST_SEED);
        group.burst(30_000);
        group.multiplyRates(0);
        group.run(WINDOW);
        assertThat(group.verdict().row().findings()).containsExactly("backlog");
        assertThat(group.verdict().row().figures().catchUpSeconds()).isGreaterThan(3600);
    }

    @Test
    void aFewRecordsThatWaitedBeforeTheWatchBeganAreNoMarkers() {
        ModelGroup group = new ModelGroup(1, 12, 3, 8, 0);
        group.burst(1);
        group.multiplyRates(0);
        group.run(3 * WINDOW);

        assertThat(group.verdict().row().status()).isEqualTo("critical");
    }

    @Test
    void adviceWaitsUntilItsFindingHasLasted() {
        ModelGroup group = group(FIRST_SEED);
        group.run(WINDOW);
        assertThat(group.verdict().recommendation().action()).isEqualTo("keep");
        begin(Sickness.TOO_FEW, group);
        group.run(120);
        assertThat(group.verdict().row().status()).isEqualTo("unclear");
        assertThat(group.verdict().recommendation().headline()).isEqualTo("Wait for more readings");
        group.run(180);
        assertThat(group.verdict().recommendation().action()).isEqualTo("scale");
    }

    @Test
    void aRaisedFindingKeepsItsStepsWhileAnotherHasNotLastedYet() {
        ModelGroup group = new ModelGroup(0, 12, 3, 10, 200);
        group.run(WINDOW);
        group.stuck.set(0);
        group.run(WINDOW);
        group.workers.get(2).held.forEach(at -> group.rates[at] *= 3);
        while (group.verdict().pending().isEmpty() && group.now < 4 * WINDOW) {
            group.run(10);
        }

        assertThat(group.verdict().pending()).isNotEmpty();
        assertThat(group.verdict().recommendation().steps()).isNotEmpty();
    }

    @Test
    void theLogHasTheFirstReadingAndEachFindingThatIsRaisedOrCleared() {
        Logger log = (Logger) LoggerFactory.getLogger(ClusterWatch.class);
        ListAppender<ILoggingEvent> lines = new ListAppender<>();
        lines.start();
        log.addAppender(lines);
        log.setLevel(Level.INFO);
        try {
            ModelGroup group = new ModelGroup(0, 12, 3, 10, 200);
            group.run(WINDOW);
            group.stuck.set(0);
            group.run(WINDOW);
            group.stuck.clear();
            group.run(2 * WINDOW);
        } finally {
            log.setLevel(null);
            log.detachAppender(lines);
        }

        assertThat(lines.list.stream().map(ILoggingEvent::getFormattedMessage).collect(Collectors.joining("\n")))
                .containsOnlyOnce("has been read for the first time")
                .containsOnlyOnce("stuck-partition is raised for the group g")
                .containsOnlyOnce("stuck-partition is cleared for the group g");
    }
}
