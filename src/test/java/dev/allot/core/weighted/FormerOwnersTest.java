package dev.allot.core.weighted;

import static dev.allot.testing.RandomGroups.holding;
import static dev.allot.testing.WeightedGroups.logNormal;
import static dev.allot.testing.WeightedGroups.peak;
import static dev.allot.testing.WeightedGroups.without;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Claims;
import dev.allot.core.group.Group;
import dev.allot.core.group.Options;
import dev.allot.testing.Score;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormerOwnersTest {
    /** With weights that differ widely, a few heavy partitions are fewer moves than the member's own light ones. */
    @ParameterizedTest(name = "{0} members, spread {1}, maxMoves {2}")
    @CsvSource({"8, 0, , 1", "30, 0, , 1", "8, 0, 5, 1", "8, 0.2, , 0.6", "8, 1, , 0.25"})
    void aMemberThatComesBackGetsWhatItHad(int members, double spread, Integer maxMoves, double leastShare) {
        long received = 0;
        long itsOwn = 0;
        for (int seed = 0; seed < 20; seed++) {
            Group all = logNormal(seed, members, 200, spread);
            Assignment first = WeightedSolver.solve(all);
            Assignment meanwhile = WeightedSolver.solve(holding(without(all, 0), first));
            Group asNew = holding(all, meanwhile).with(new Options(null, maxMoves));
            Claims claims = new Claims(all, meanwhile.toHoldings(), all::indexOf);
            claims.remember(first.toHoldings(), all::indexOf);
            Group back = asNew.with(claims.ownership());

            Assignment assignment = WeightedSolver.solve(back);

            Assignment forgetful = WeightedSolver.solve(asNew);
            assertThat(Score.of(back, assignment).moved())
                    .isLessThanOrEqualTo(Score.of(asNew, forgetful).moved());
            assertThat(peak(back, assignment))
                    .isLessThanOrEqualTo(Math.max(peak(back, forgetful), 1.051 * peak(all, first)));
            received += assignment.counts()[0];
            itsOwn += IntStream.range(0, 200)
                    .filter(partition -> assignment.memberOf(partition) == 0 && first.memberOf(partition) == 0)
                    .count();
        }
        assertThat((double) itsOwn / received).isGreaterThanOrEqualTo(leastShare);
    }
}
