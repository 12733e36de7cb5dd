package dev.allot.core.weighted;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code -Dseeds=200 -DfirstSeed=1000000} tries others. */
class DriftTest {
    private static final int GROUPS = Integer.getInteger("seeds", 48);
    private static final int FIRST_SEED = Integer.getInteger("firstSeed", 0);

    private static List<Drift> play(IntPredicate seeds, Function<Group, Assignment> strategy) {
        return IntStream.range(FIRST_SEED, FIRST_SEED + GROUPS)
                .filter(seeds)
                .mapToObj(seed -> Drift.of(seed, strategy))
                .toList();
    }

    private static Drift total(List<Drift> all) {
        return new Drift(
                all.stream().mapToInt(Drift::moves).sum(),
                all.stream().mapToDouble(Drift::meanPeak).average().orElseThrow());
    }

    @ParameterizedTest(name = "{0} items a member")
    @CsvSource({"6, 2.2", "12, 1.45", "25, 1.05", "40, 1.05"})
    void weightedKeepsTheGreedysPeakWithBoundedMoves(int each, double mostMoves) {
        Drift ours = total(play(seed -> Drift.itemsEach(seed) == each, WeightedSolver::solve));
        Drift greedy = total(play(seed -> Drift.itemsEach(seed) == each, Drift::greedy));
        System.out.printf("%d items a member: weighted %s, greedy %s%n", each, ours, greedy);

        // With few items the greedy gives up at the first member that it cannot relieve, and weighted goes on.
        assertThat((double) ours.moves()).isLessThan(mostMoves * greedy.moves());
        assertThat(ours.meanPeak()).isLessThan(greedy.meanPeak() + 0.002);
    }
}
