package dev.allot.core.report;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Topics;
import dev.allot.core.weighted.LowerBound;
import java.util.Arrays;

/**
 * Members' loads: the sum of their partitions' weights, divided by their capacity. Without weights each partition
 * weighs 1.
 *
 * @param max The highest load.
 * @param mean The total weight divided by the total capacity.
 * @param lowerBound No assignment can have a lower `max`. The best one may have a higher.
 */
public record Load(double max, double mean, double lowerBound) {

    static Load of(Group group, Assignment assignment, LowerBound bound) {
        double[] weights = weights(group, assignment);
        double max = highest(group, weights);
        double capacity = group.members().stream().mapToDouble(Member::capacity).sum();
        // The peak and the bound are summed in different orders, so a perfect peak may round to just below the bound.
        double lowerBound = bound.value() > max && bound.value() < max * (1 + 1e-9) ? max : bound.value();
        return new Load(max, max == 0 ? 0 : Arrays.stream(weights).sum() / capacity, lowerBound);
    }

    /** The sum of each member's weights, not yet divided by its capacity. */
    public static double[] weights(Group group, Assignment assignment) {
        Topics topics = group.topics();
        double[] weights = new double[group.memberCount()];
        for (int topic = 0; topic < topics.count(); topic++) {
            for (int number = 0; number < topics.size(topic); number++) {
                int member = assignment.memberOf(topics.first(topic) + number);
                if (member != NOBODY) {
                    weights[member] += topics.get(topic).weight(number);
                }
            }
        }
        return weights;
    }

    /** The highest of the members' weights, each divided by the member's capacity. */
    public static double highest(Group group, double[] weights) {
        double highest = 0;
        for (int member = 0; member < weights.length; member++) {
            highest = Math.max(
                    highest, weights[member] / group.members().get(member).capacity());
        }
        return highest;
    }
}
