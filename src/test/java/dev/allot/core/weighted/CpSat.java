package dev.allot.core.weighted;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.ortools.Loader;
import com.google.ortools.sat.BoolVar;
import com.google.ortools.sat.CpModel;
import com.google.ortools.sat.CpSolver;
import com.google.ortools.sat.CpSolverStatus;
import com.google.ortools.sat.IntVar;
import com.google.ortools.sat.LinearArgument;
import com.google.ortools.sat.LinearExpr;
import com.google.ortools.sat.LinearExprBuilder;
import com.google.ortools.sat.Literal;
import dev.allot.core.group.Group;
import dev.allot.testing.WeightedGroups;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** True optima by OR-Tools, for whole weights and capacities of 1 to 4. */
final class CpSat {
    /** Every capacity divides it, so loads stay whole. */
    private static final int SCALE = 12;

    static {
        Loader.loadNativeLibraries();
    }

    private final CpModel model = new CpModel();
    private final IntVar peak = model.newIntVar(0, 1L << 40, "peak");
    private final LinearExprBuilder moves = LinearExpr.newBuilder();

    CpSat(Group group) {
        List<LinearExprBuilder> loads = Stream.generate(LinearExpr::newBuilder)
                .limit(group.memberCount())
                .toList();
        for (int partition = 0; partition < group.topics().partitionCount(); partition++) {
            List<Literal> choices = new ArrayList<>();
            for (int member = 0; member < loads.size(); member++) {
                if (group.members()
                        .get(member)
                        .subscription()
                        .includes(group.topics().topicOf(partition))) {
                    BoolVar chosen = model.newBoolVar("");
                    choices.add(chosen);
                    loads.get(member).addTerm(chosen, (long) (WeightedGroups.weight(group, partition)
                            * SCALE
                            / group.members().get(member).capacity()));
                    int owner = group.ownership().owner(partition);
                    moves.addTerm(chosen, owner >= 0 && owner != member ? 1 : 0);
                }
            }
            if (!choices.isEmpty()) {
                model.addExactlyOne(choices);
            }
        }
        loads.forEach(load -> model.addLessOrEqual(load, peak));
    }

    double lowestPeak(int mostMoves) {
        model.addLessOrEqual(moves, mostMoves);
        return least(peak) / SCALE;
    }

    int fewestMoves(double highestPeak) {
        model.addLessOrEqual(peak, (long) (highestPeak * SCALE + 1e-6));
        return (int) least(moves);
    }

    private double least(LinearArgument objective) {
        model.minimize(objective);
        CpSolver solver = new CpSolver();
        solver.getParameters().setNumWorkers(1);
        assertThat(solver.solve(model)).isEqualTo(CpSolverStatus.OPTIMAL);
        return solver.objectiveValue();
    }
}
