package dev.allot.core.engine;

import static dev.allot.core.group.Group.NOBODY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Options;
import dev.allot.core.group.RuleConflict;
import dev.allot.core.report.Load;
import dev.allot.core.strategy.SpreadStrategy;
import dev.allot.core.strategy.StickyStrategy;
import dev.allot.core.strategy.Strategy;
import dev.allot.core.strategy.WeightedStrategy;
import dev.allot.testing.Oracle;
import dev.allot.testing.RuledGroups;
import dev.allot.testing.Score;
import dev.allot.testing.Units;
import dev.allot.testing.WeightedGroups;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OverflowTest {
    private static final Options ALLOWED = new Options(null, null, true);

    /** Groups with every mix of rules, whose caps have no room for something. */
    private static Stream<Group> crowded() {
        return IntStream.iterate(0, seed -> seed + 1)
                .mapToObj(seed -> {
                    Group group = RuledGroups.of(seed, 8, 5, 8);
                    Random random = new Random(seed);
                    int share = group.topics().partitionCount() / group.memberCount() + 2;
                    return group.withMembers(group.members().stream()
                                    .map(member -> random.nextInt(8) == 0
                                            ? member
                                            : member.withRules(member.host(), random.nextInt(share), member.draining()))
                                    .toList())
                            .with(ALLOWED);
                })
                .filter(group -> !new Units(group).hasUnreadSet() && best(group).leftOut() > 0);
    }

    private static Score best(Group group) {
        return Oracle.byOrTools(new Units(group).group, false).orElseThrow();
    }

    private static Score score(Group group, Assignment assignment) {
        Units units = new Units(group);
        return Score.of(units.group, units.of(assignment));
    }

    @Test
    void stickyEqualsOrToolsOnAThousandGroups() {
        List<Group> groups = crowded().limit(1000).toList();

        assertThat(groups)
                .allSatisfy(group -> assertThat(score(group, new Engine(group).assign(StickyStrategy.eager())))
                        .isEqualTo(best(group)));
        assertThat(groups).filteredOn(group -> best(group).ownedLeftOut() == 0).hasSizeBetween(100, 900);
    }

    @Test
    void everyStrategyLeavesOutAsLittleAndThenKeepsStill() {
        int[] refused = new int[1];
        crowded().limit(300).forEach(counted -> {
            Random random = new Random(counted.topics().partitionCount());
            Group group = counted.reweighted(WeightedGroups.reweighted(counted, weight -> random.nextInt(20))
                    .topics());
            Score best = best(group);
            for (Strategy strategy : List.of(new WeightedStrategy(), new SpreadStrategy())) {
                try {
                    Engine engine = new Engine(group);
                    Assignment assignment = engine.assign(strategy);
                    Load load = engine.report(strategy, assignment).metrics().load();
                    Group fedBack = group.with(assignment.asOwnership());

                    assertThat(score(group, assignment))
                            .returns(best.leftOut(), Score::leftOut)
                            .returns(best.ownedLeftOut(), Score::ownedLeftOut)
                            .returns(best.onDraining(), Score::onDraining);
                    assertThat(load.lowerBound()).isLessThanOrEqualTo(load.max());
                    assertThat(score(fedBack, new Engine(fedBack).assign(strategy))
                                    .moved())
                            .isZero();
                } catch (RuleConflict unevenCaps) {
                    assertThat(unevenCaps).hasMessageContaining("for spread");
                    refused[0]++;
                }
            }
        });
        assertThat(refused[0]).isLessThan(300);
    }

    @Test
    void aCapOnMovesHoldsBesideIt() {
        crowded()
                .limit(300)
                .map(group -> group.with(new Options(null, 2, true)))
                .forEach(group -> {
                    try {
                        Engine engine = new Engine(group);
                        Assignment assignment = engine.assign(StickyStrategy.cooperative());
                        Units units = new Units(group);
                        Assignment ofUnits = units.of(assignment);

                        assertThat(score(group, assignment).leftOut())
                                .isEqualTo(best(group).leftOut());
                        assertThat(IntStream.range(0, units.group.topics().partitionCount())
                                        .filter(unit -> ofUnits.memberOf(unit) != NOBODY
                                                && units.group.ownership().owner(unit) >= 0
                                                && units.group.ownership().owner(unit) != ofUnits.memberOf(unit)))
                                .hasSizeLessThanOrEqualTo(2);
                    } catch (RuleConflict forced) {
                        assertThat(forced.pointer()).isEqualTo("/options/maxMoves");
                    }
                });
    }
}
