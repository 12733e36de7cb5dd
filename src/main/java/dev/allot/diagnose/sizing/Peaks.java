package dev.allot.diagnose.sizing;

import dev.allot.core.Cancellation;
import dev.allot.core.group.Topics;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The peak load of one set of weights on any number of members that are alike. */
final class Peaks {
    /** The weights above 0, ascending. */
    private final double[] weights;

    private final double total;

    Peaks(Topics topics) {
        weights = topics.all().stream()
                .flatMapToDouble(topic -> IntStream.range(0, topic.partitions()).mapToDouble(topic::weight))
                .filter(weight -> weight > 0)
                .sorted()
                .toArray();
        total = Arrays.stream(weights).sum();
    }

    int count() {
        return weights.length;
    }

    double heaviest() {
        return weights.length == 0 ? 0 : weights[weights.length - 1];
    }

    long countAbove(double load) {
        return Arrays.stream(weights).filter(weight -> weight > load).count();
    }

    /** Whether all weights are equal, in which case every peak is its lower bound. */
    boolean areEqual() {
        return weights.length == 0 || weights[0] == heaviest();
    }

    /**
     * No peak can be below the mean load or the heaviest weight. Also, two of the n + 1 heaviest weights must share one
     * of n members. With weights 5, 4 and 3 on two members, that gives 4 + 3, where the mean gives only 6.
     */
    double lowerBound(int members) {
        if (members >= weights.length) {
            return heaviest();
        }
        int next = weights.length - members - 1;
        return areEqual()
                ? heaviest() * ((weights.length - 1) / members + 1)
                : Math.max(Math.max(total / members, heaviest()), weights[next] + weights[next + 1]);
    }

    /**
     * The peak when each weight, heaviest first, goes to the lightest member so far (longest processing time first).
     * The weighted strategy starts from this and only improves on it.
     */
    double quick(int members) {
        if (areEqual() || members >= weights.length) {
            return lowerBound(members);
        }
        Cancellation.check();
        // A binary heap with the lightest on top. An ascending array is one already.
        double[] loads = Arrays.copyOfRange(weights, weights.length - members, weights.length);
        for (int next = weights.length - members - 1; next >= 0; next--) {
            double load = loads[0] + weights[next];
            int at = 0;
            for (int child = 1; child < members; at = child, child = 2 * at + 1) {
                child += child + 1 < members && loads[child + 1] < loads[child] ? 1 : 0;
                if (loads[child] >= load) {
                    break;
                }
                loads[at] = loads[child];
            }
            loads[at] = load;
        }
        return Arrays.stream(loads).max().orElseThrow();
    }
}
