package dev.allot.diagnose.sizing;

import dev.allot.api.contract.Assignor;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The highest load that an assignor may give one of so many members that are alike. It never rises with more members.
 */
public final class AssignorPeaks {
    private AssignorPeaks() {}

    /**
     * The peak as a function of the number of members. An assignor that only counts partitions may put the heaviest
     * together: with weights 5, 4, 2 and 1 on two members, the peak may be 5 + 4. Range shares out each topic on its
     * own, so the topics' peaks add up. An unknown assignor is taken to do the same.
     */
    public static IntToDoubleFunction of(@Nullable Assignor assignor, Topics topics) {
        if (assignor == Assignor.ALLOT_WEIGHTED) {
            return new Peaks(topics)::quick;
        }
        List<double[]> pools = (assignor == null || assignor == Assignor.RANGE
                        ? topics.all().stream().map(List::of)
                        : Stream.of(topics.all()))
                .map(AssignorPeaks::sumsOfTheHeaviest)
                .toList();
        return members -> pools.stream()
                .mapToDouble(sums -> sums[(sums.length - 1) / members])
                .sum();
    }

    private static double[] sumsOfTheHeaviest(List<Topic> pool) {
        double[] sums = pool.stream()
                .flatMapToDouble(topic -> IntStream.range(0, topic.partitions()).mapToDouble(topic::weight))
                .map(weight -> -weight)
                .sorted()
                .map(weight -> -weight)
                .toArray();
        for (int at = 1; at < sums.length; at++) {
            sums[at] += sums[at - 1];
        }
        return sums;
    }
}
