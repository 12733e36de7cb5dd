package dev.allot.core.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Options;
import dev.allot.core.group.Ownership;
import dev.allot.core.group.RuleConflict;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import dev.allot.core.report.Migration;
import dev.allot.core.strategy.RoundRobinStrategy;
import dev.allot.core.strategy.SpreadStrategy;
import dev.allot.core.strategy.StickyStrategy;
import dev.allot.core.strategy.Strategy;
import dev.allot.testing.Oracle;
import dev.allot.testing.RuledGroups;
import dev.allot.testing.Score;
import dev.allot.testing.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RulesTest {
    private static final int GROUPS = 3200;
    private static final Strategy STICKY = StickyStrategy.cooperative();
    private static final Strategy SPREAD = new SpreadStrategy();

    /** Nothing if the rules are refused. */
    private static Optional<Assignment> assign(Group group, Strategy strategy) {
        try {
            return Optional.of(new Engine(group).assign(strategy));
        } catch (RuleConflict refused) {
            return Optional.empty();
        }
    }

    private static Optional<Score> score(Group group, Units units, Strategy strategy) {
        return assign(group, strategy).map(assignment -> Score.of(units.group, units.of(assignment)));
    }

    private static Optional<Score> best(Units units, boolean spread) {
        return units.hasUnreadSet() ? Optional.empty() : Oracle.byOrTools(units.group, spread);
    }

    @Test
    void stickyEqualsOrToolsUnderEveryMixOfRules() {
        int impossible = 0;
        for (int seed = 0; seed < GROUPS; seed++) {
            Group group = RuledGroups.of(seed, 10, 5, 10);
            Units units = new Units(group);
            Optional<Score> best = best(units, false);
            impossible += best.isEmpty() ? 1 : 0;

            assertThat(score(group, units, STICKY)).as("seed %d", seed).isEqualTo(best);
        }
        assertThat(impossible).isBetween(GROUPS / 20, GROUPS / 3);
    }

    @Test
    void spreadEqualsOrToolsUnderEveryMixOfRules() {
        int lowered = 0;
        for (int seed = 0; seed < GROUPS; seed++) {
            Group group = RuledGroups.of(seed, 10, 5, 10);
            Units units = new Units(group);
            Optional<Integer> mustDrain = best(units, false).map(Score::onDraining);
            Optional<Score> best = best(units, true).filter(score -> mustDrain.equals(Optional.of(score.onDraining())));
            Optional<Score> ours = score(group, units, SPREAD);

            if (best.isPresent() || ours.isEmpty() || mustDrain.orElse(0) == 0) {
                assertThat(ours).as("seed %d", seed).isEqualTo(best);
            } else {
                // The caps have no room for the topics' even shares, and draining members take the difference.
                lowered++;
                assertThat(ours.map(Score::onDraining)).as("seed %d", seed).isEqualTo(mustDrain);
            }
            assign(group, SPREAD)
                    .ifPresent(assignment -> assertThat(Score.topicSkew(units.group, units.of(assignment)))
                            .isLessThanOrEqualTo(1));
        }
        assertThat(lowered).isBetween(10, GROUPS / 10);
    }

    @Test
    void topicsThatRoundRobinDealtAreJoinedWithTheFewestMoves() {
        Topics topics = new Topics(List.of(new Topic("a", 6, null, null), new Topic("b", 6, null, null)));
        for (int hosts = 0; hosts < 16; hosts++) {
            int layout = hosts;
            Group plain = Group.of(
                    topics,
                    IntStream.range(0, 4)
                            .mapToObj(member -> new Member(
                                    "m" + member,
                                    null,
                                    topics.named(topics.names()),
                                    -1,
                                    null,
                                    null,
                                    "h" + (layout >> member & 1),
                                    Member.NO_CAP,
                                    false))
                            .toList());
            Group joined = plain.with(new RoundRobinStrategy().assign(plain).asOwnership())
                    .joining(List.of(topics.names()));

            assertThat(Migration.moved(joined, new Engine(joined).assign(STICKY)))
                    .as("hosts %d", hosts)
                    .isEqualTo(6);
        }
    }

    @Test
    void stickyEqualsExhaustiveSearch() {
        for (int seed = 0; seed < 320; seed++) {
            Group group = RuledGroups.of(seed, 4, 2, 3);
            Units units = new Units(group);

            assertThat(score(group, units, STICKY))
                    .as("seed %d", seed)
                    .isEqualTo(units.hasUnreadSet() ? Optional.empty() : Oracle.byTryingAll(units.group, false));
        }
    }

    @ParameterizedTest(name = "spread: {0}")
    @ValueSource(booleans = {false, true})
    void cappedCallsReachTheUncappedLoads(boolean spread) {
        Strategy strategy = spread ? SPREAD : STICKY;
        int gradual = 0;
        int detours = 0;
        for (int seed = 0; seed < GROUPS; seed++) {
            Group group = RuledGroups.of(seed, 10, 5, 10).with(new Options(null, 1 + seed % 5));
            List<Score> steps = feedBack(group, strategy);
            if (!steps.isEmpty()) {
                gradual += steps.size() > 3 ? 1 : 0;
                Score uncapped = Score.inBundles(
                        new Units(group),
                        assign(group.with(Options.NONE), strategy).orElseThrow());
                assertThat(steps)
                        .as("seed %d", seed)
                        .allMatch(step -> step.moved() <= group.options().maxMoves())
                        .last()
                        .returns(uncapped.onDraining(), Score::onDraining)
                        .returns(uncapped.squares(), Score::squares);
                // Where the first steps to the exact answer do not fit the cap, the call goes another way.
                boolean detour = isDetour(group, strategy);
                detours += detour ? 1 : 0;
                if (!spread && !detour) {
                    assertThat(steps.stream().mapToInt(Score::moved).sum())
                            .as("seed %d", seed)
                            .isLessThanOrEqualTo(uncapped.moved());
                }
            }
        }
        assertThat(gradual).isGreaterThan(GROUPS / 20);
        assertThat(detours).isLessThan(GROUPS / 50);
    }

    private static boolean isDetour(Group group, Strategy strategy) {
        Units units = new Units(group);
        Assignment capped = units.of(new Engine(group).assign(strategy));
        Assignment exact = units.of(new Engine(group.with(Options.NONE)).assign(strategy));
        return IntStream.range(0, units.group.topics().partitionCount())
                .anyMatch(unit -> capped.memberOf(unit) != exact.memberOf(unit)
                        && capped.memberOf(unit) != units.group.ownership().owner(unit));
    }

    /** Until a call after the first moves nothing. Empty if the first is refused. */
    private static List<Score> feedBack(Group group, Strategy strategy) {
        List<Score> steps = new ArrayList<>();
        while (steps.size() < 2 || steps.get(steps.size() - 1).moved() > 0) {
            Optional<Assignment> step = assign(group, strategy);
            if (step.isEmpty()) {
                assertThat(steps).isEmpty();
                break;
            }
            Units units = new Units(group);
            steps.add(Score.inBundles(units, step.get()));
            assertThat(steps).hasSizeLessThan(60);
            group = group.with(step.get().asOwnership());
        }
        return steps;
    }

    @ParameterizedTest(name = "spread: {0}")
    @ValueSource(booleans = {false, true})
    void anAnswerThatIsFedBackStays(boolean spread) {
        Strategy strategy = spread ? SPREAD : STICKY;
        for (int seed = 0; seed < GROUPS; seed++) {
            Group group = RuledGroups.of(seed, 10, 5, 10);
            Group settled = assign(group, strategy)
                    .map(first -> group.with(first.asOwnership()))
                    .orElse(null);
            if (settled != null) {
                assertThat(score(settled, new Units(settled), strategy).map(Score::moved))
                        .as("seed %d", seed)
                        .contains(0);
            }
        }
    }

    /** Deals to two members in turn, whatever it says that it keeps. */
    private record Careless(Set<Input> uses) implements Strategy {
        @Override
        public String name() {
            return "careless";
        }

        @Override
        public Assignment assign(Group group) {
            Assignment assignment = new Assignment(group);
            IntStream.range(0, group.topics().partitionCount())
                    .forEach(partition -> assignment.assign(partition, partition % 2));
            return assignment;
        }
    }

    @Test
    void noStrategyBreaksARuleUnnoticed() {
        Topics topics = new Topics(List.of(new Topic("x", 3), new Topic("y", 3)));
        Member a = new Member("a", topics.named(topics.names()));
        Member b = new Member("b", a.subscription());
        Group plain = Group.of(topics, List.of(a, b));
        Strategy careless = new Careless(Set.of(Strategy.Input.JOINS, Strategy.Input.OPTIONS));

        assertThat(new Engine(plain).assign(careless).counts()).containsExactly(3, 3);
        Map.of(
                        "was split", plain.joining(List.of(topics.names())),
                        "its cap", Group.of(topics, List.of(a, b.withRules(null, 2, false))),
                        "draining", Group.of(topics, List.of(a, b.withRules(null, Member.NO_CAP, true))),
                        "were moved", plain.with(Ownership.of(new int[6])).with(new Options(null, 2)))
                .forEach((says, group) -> assertThatThrownBy(() -> new Engine(group).assign(careless))
                        .isInstanceOf(IllegalStateException.class)
                        .hasMessageContaining(says));
    }
}
