package dev.allot.cluster.watch;

import static dev.allot.cluster.watch.Story.WINDOW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.contract.LeftTopic;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The laws of the watch, on default settings, over seeded {@link Story stories}. {@code -Dseeds=2000 -DfirstSeed=1000000}
 * tries others, and the counts are printed.
 */
class LawsTest {
    private static final int GROUPS = Integer.getInteger("seeds", 120);
    private static final int FIRST_SEED = Integer.getInteger("firstSeed", 0);

    enum Breach {
        HIDES_A_RECORD,
        PAGES_FOR_NOTHING,
        TAKES_UNKNOWN_FOR_ZERO,
        IS_LATE,
        FAILS
    }

    @Test
    void theyHoldThroughRandomOddities() {
        List<Referee> referees = IntStream.range(FIRST_SEED, FIRST_SEED + GROUPS)
                .parallel()
                .mapToObj(seed -> new Referee(new Story(seed)).play())
                .toList();
        Map<Breach, List<String>> breaches = new EnumMap<>(Breach.class);
        Stream.of(Breach.values()).forEach(breach -> breaches.put(breach, new ArrayList<>()));
        referees.forEach(referee ->
                referee.breaches.forEach((breach, how) -> breaches.get(breach).add(how)));
        long troubled = referees.stream().filter(referee -> referee.isTroubled).count();
        System.out.printf(
                "%d groups, %d with a trouble. The share of the time that healthy ones were unclear:%n",
                GROUPS, troubled);
        referees.stream()
                .collect(Collectors.groupingBy(referee -> referee.style, TreeMap::new, Collectors.toList()))
                .forEach((style, some) -> System.out.printf(
                        "  %s: %.0f%%%n",
                        style,
                        100.0
                                * some.stream()
                                        .mapToInt(referee -> referee.unclear)
                                        .sum()
                                / some.stream()
                                        .mapToInt(referee -> referee.well)
                                        .sum()));
        breaches.forEach((breach, all) -> {
            System.out.printf("%s: %d%n", breach, all.size());
            all.forEach(how -> System.out.println("  " + how));
        });

        assertThat(breaches.remove(Breach.IS_LATE)).hasSizeLessThanOrEqualTo((int) (troubled / 100));
        assertThat(breaches.values().stream().flatMap(List::stream)).isEmpty();
    }

    /** In these a retry topic gains partitions or is made anew, while a broker is out of reach. */
    @ParameterizedTest
    @ValueSource(ints = {1001052, 1001740})
    void aDelayThatMostMembersKeepPagesForNone(int seed) {
        assertThat(new Referee(new Story(seed)).play().breaches).isEmpty();
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource({
        "3000152, a scheduled job that stays to wait for new partitions is still on its schedule",
        "3000804, a run after a long gap in the readings is judged by itself",
        "3000340, a sink whose commit trails to where a transaction had held it is not behind",
        "3000965, a left topic that is made anew counts all its records",
        "4000473, offsets that are set back teach no rhythm",
        "5000571, the time that a reader takes to find a new partition is no rhythm"
    })
    void theyHoldInRareCombinations(int seed, String law) {
        assertThat(new Referee(new Story(seed)).play().breaches).as(law).isEmpty();
    }

    /** Holds each reading of one story against the truth. */
    private static final class Referee {
        final Map<Breach, String> breaches = new EnumMap<>(Breach.class);
        final boolean isTroubled;
        final Story.Style style;

        /** The readings before any trouble, and how many of them were unclear. */
        int well;

        int unclear;

        private Story story;
        private int showsSince = -1;
        private long endsBefore;

        Referee(Story story) {
            this.story = story;
            style = story.style;
            isTroubled = story.trouble != Story.Trouble.NONE;
        }

        Referee play() {
            ModelGroup group = story.group;
            while (isTroubled
                    ? !isDecided()
                    : group.now < Math.max(story.lastEvent, story.disturbedUntil) + 4 * WINDOW) {
                story.step();
                if (group.isRead() && group.verdict() != null) {
                    check(group.verdict().row());
                }
            }
            story = null;
            return this;
        }

        private boolean isDecided() {
            ModelGroup group = story.group;
            if (story.troubledAt < 0 || !group.isRead()) {
                return false;
            }
            showsSince = showsSince < 0 && shows() ? group.now : showsSince;
            if (group.verdict() != null && group.status().equals("critical")) {
                return true;
            } else if (showsSince >= 0 && group.now > deadline()) {
                breach(Breach.IS_LATE, "began at %d s, showed at %d s".formatted(story.troubledAt, showsSince));
            }
            return breaches.containsKey(Breach.IS_LATE);
        }

        /** A trouble shows once two records wait, and one has for 15 seconds and for half a commit interval. An overload also needs more than ten records to wait for one reader. */
        private boolean shows() {
            ModelGroup group = story.group;
            Place first = group.places.get(0);
            boolean isOfOne =
                    story.trouble == Story.Trouble.STUCK || story.trouble == Story.Trouble.HANGING_TRANSACTION;
            if (isOverload()
                    && group.workers.stream()
                            .noneMatch(worker ->
                                    worker.held.stream().mapToLong(group::lag).sum() > 10)) {
                return false;
            }
            return group.places.stream()
                    .filter(place -> place.isSubscribed && (!isOfOne || place.equals(first)))
                    .anyMatch(place -> place.log.end - place.position > (place.log.blanks.isEmpty() ? 2 : 4)
                            && group.now - place.log.secondOf((long) place.position)
                                    >= Math.max(15, group.commitSeconds / 2));
        }

        private boolean isOverload() {
            return Set.of(Story.Trouble.SLOW, Story.Trouble.TOO_FEW, Story.Trouble.CRASH_LOOP)
                    .contains(story.trouble);
        }

        /** As docs/watch.md gives it. */
        private int deadline() {
            int commits = 2 * story.group.commitSeconds;
            int from = Math.max(showsSince, story.disturbedUntil);
            int usual = from
                    + commits
                    + switch (story.trouble) {
                        case CRASH_LOOP -> 2 * WINDOW;
                        case HANGING_TRANSACTION -> 3 * WINDOW;
                        default -> WINDOW;
                    };
            return showsSince - story.watchedSince < 3 * WINDOW
                    ? Math.max(usual, from + 3 * WINDOW + (isOverload() ? story.group.commitSeconds : 0))
                    : usual;
        }

        private void check(GroupRow row) {
            ModelGroup group = story.group;
            Figures figures = row.figures();
            if (Boolean.getBoolean("story")) {
                trace(group.verdict());
            }
            if (row.stale()) {
                if (!group.cluster.isDown && !group.cluster.coordinatorsAreLoading) {
                    breach(
                            Breach.FAILS,
                            row.problem() + " " + group.watch.overview().problem());
                }
                return;
            }
            // A reader without members that reads nothing of one topic is taken to have left it. The finding counts
            // what waits there.
            long waiting = group.waiting() - (group.assigns ? named(group.verdict()) : 0);
            if (figures.lag() != null
                    && figures.lag() < waiting
                    && story.logs().stream().allMatch(log -> log.endError == 0)) {
                breach(Breach.HIDES_A_RECORD, "%d wait".formatted(waiting));
            }
            boolean looksWell = row.status().equals("healthy") || row.status().equals("idle");
            if (looksWell
                    && story.trouble == Story.Trouble.STOPPED
                    && showsSince >= 0
                    && group.now > showsSince + 2 * WINDOW / 5 + 2 * group.commitSeconds
                    && group.now > story.disturbedUntil + 60) {
                breach(Breach.HIDES_A_RECORD, "it has stopped");
            }
            boolean isBlind = story.logs().stream().anyMatch(log -> !log.isReachable || !log.hasLeader);
            long ends = story.logs().stream().mapToLong(log -> log.end).sum();
            if (isBlind
                    ? figures.lag() != null || figures.arrivalRate() != null || looksWell
                    : Objects.equals(figures.arrivalRate(), 0.0) && ends > endsBefore + 1) {
                breach(Breach.TAKES_UNKNOWN_FOR_ZERO, "");
            }
            endsBefore = ends;
            if (story.troubledAt < 0) {
                well++;
                unclear += row.status().equals("unclear") ? 1 : 0;
                if (row.status().equals("critical")) {
                    breach(Breach.PAGES_FOR_NOTHING, "");
                }
            }
        }

        /** With {@code -Dstory=true -Dseeds=1}, it shows how one seed goes. */
        private void trace(Verdict verdict) {
            System.out.printf(
                    "%d s: %s %s, %s, lag %s, %s s%n",
                    story.group.now,
                    verdict.row().status(),
                    Stream.concat(verdict.findings().stream(), verdict.pending().stream())
                            .map(held -> held.finding().code())
                            .toList(),
                    verdict.imported() == null
                            ? null
                            : verdict.imported().request().group().observed().pace(),
                    verdict.row().figures().lag(),
                    verdict.row().figures().lagSeconds());
        }

        private static long named(Verdict verdict) {
            List<LeftTopic> left =
                    verdict.imported().request().group().observed().leftTopics();
            return left == null ? 0 : left.stream().mapToLong(LeftTopic::lag).sum();
        }

        private void breach(Breach breach, String how) {
            Verdict verdict = story.group.verdict();
            breaches.putIfAbsent(
                    breach,
                    "%s. At %d s: %s %s"
                            .formatted(
                                    story,
                                    story.group.now,
                                    how,
                                    verdict == null
                                            ? ""
                                            : verdict.row().status()
                                                    + verdict.row().findings()));
        }
    }
}
