package dev.allot.cluster.steer;

import dev.allot.cluster.kafka.Snapshot;
import dev.allot.cluster.steer.CostHypotheses.Explanation;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** A group's traffic, with the explanations of what its members have read. Loads are shares of a member's time. */
record Estimate(Snapshot.Shape shape, double[] rates, List<Explanation> explanations) {
    /** An estimate above this may be an overload too slight to show for minutes, so a step should not end there. */
    private static final double NEARLY_FULL = 0.93;

    /** Above this load, and above its peers', a member has little room for a burst, or to catch up. */
    private static final double TIGHT = 0.75;

    int[] owners() {
        return shape.owners().stream().mapToInt(owner -> owner).toArray();
    }

    private double mean(ToDoubleFunction<Explanation> figure) {
        return explanations.stream().mapToDouble(figure).average().orElseThrow();
    }

    double cost(int partition) {
        return mean(each -> each.costs()[partition]);
    }

    double speed(int member) {
        return 1 / mean(each -> each.slowness()[member]);
    }

    /** By member: the speeds under which the mean costs give each its present load. A recorded step shows these. */
    double[] capacities() {
        double[] loads = loads(owners());
        double[] weights = weights(owners());
        return IntStream.range(0, loads.length)
                .mapToDouble(member -> loads[member] > 0 ? weights[member] / loads[member] : speed(member))
                .toArray();
    }

    private double[] weights(int[] owners) {
        double[] weights = new double[shape.members().size()];
        IntStream.range(0, owners.length)
                .filter(at -> owners[at] >= 0)
                .forEach(at -> weights[owners[at]] += rates[at] * cost(at));
        return weights;
    }

    /** The peak as a recorded step shows it. For the present owners that is {@link #peak}. */
    double shownPeak(int[] owners) {
        double[] weights = weights(owners);
        double[] capacities = capacities();
        return IntStream.range(0, weights.length)
                .mapToDouble(member -> weights[member] / capacities[member])
                .max()
                .orElseThrow();
    }

    /** By member. */
    double[] loads(int[] owners) {
        double[] loads = new double[shape.members().size()];
        for (Explanation each : explanations) {
            double[] own = each.loads(rates, owners);
            Arrays.setAll(loads, member -> loads[member] + own[member] / explanations.size());
        }
        return loads;
    }

    /** The least that the explanations give a member with the partitions that it has. */
    double leastLoad(int member) {
        int[] owners = owners();
        return explanations.stream()
                .mapToDouble(each -> each.loads(rates, owners)[member])
                .min()
                .orElseThrow();
    }

    double peak(int[] owners) {
        return Arrays.stream(loads(owners)).max().orElseThrow();
    }

    /**
     * How bad an assignment is: a penalty for each member's load, summed, and averaged over the explanations. The
     * penalty starts at {@link #TIGHT}, and grows steeper at {@link #NEARLY_FULL} and again at 1. In a group with room,
     * a member at 0.85 adds 0.05, and one at 1.1 adds about 0.6.
     */
    double strain(int[] owners) {
        double tight =
                Math.max(TIGHT, 1.05 * Arrays.stream(loads(owners())).average().orElseThrow());
        return mean(each -> Arrays.stream(each.loads(rates, owners))
                .map(load ->
                        Math.max(0, load - 1) + 2 * Math.max(0, load - NEARLY_FULL) + 0.5 * Math.max(0, load - tight))
                .sum());
    }
}
