package dev.allot.cluster.scale;

import dev.allot.api.contract.Assignor;
import dev.allot.cluster.kafka.Snapshot;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import dev.allot.diagnose.sizing.AssignorPeaks;
import dev.allot.diagnose.sizing.Sizing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A group's work under one policy: what its busiest member has now, and would have at any other number of replicas. */
final class ReplicaLoads {
    private final Snapshot.Shape shape;
    private final ScalePolicy policy;
    private final double capacity;
    private final double[] weights;
    private final IntToDoubleFunction worst;
    private final IntToDoubleFunction usual;

    /**
     * No number of members helps a heavy partition, so it counts as a usual one. Nor does it help the backlog that has
     * built up beside it.
     */
    ReplicaLoads(Snapshot.Shape shape, Demand.Work work, BitSet heavy, ScalePolicy policy, double capacity) {
        this.shape = shape;
        this.policy = policy;
        this.capacity = capacity;
        Set<Integer> burdened = heavy.stream().mapToObj(shape.owners()::get).collect(Collectors.toSet());
        int size = shape.partitions().size();
        double usualRate = IntStream.range(0, size)
                .filter(at -> !heavy.get(at))
                .mapToDouble(at -> work.rates()[at])
                .average()
                .orElse(0);
        weights = IntStream.range(0, size)
                .mapToDouble(at -> heavy.get(at)
                        ? usualRate
                        : burdened.contains(shape.owners().get(at)) ? work.rates()[at] : work.load(at, policy))
                .toArray();
        Assignor assignor = Assignor.named(shape.assignor()).orElse(null);
        worst = AssignorPeaks.of(assignor, topics(false));
        usual = assignor == Assignor.ALLOT_WEIGHTED ? worst : AssignorPeaks.of(assignor, topics(true));
    }

    private Topics topics(boolean evenedOut) {
        List<Topic> topics = new ArrayList<>();
        for (Snapshot.TopicRange range : shape.ranges()) {
            double[] own = range.of(weights);
            if (evenedOut) {
                Arrays.fill(own, Arrays.stream(own).average().orElseThrow());
            }
            topics.add(new Topic(range.topic().name(), own.length, null, own));
        }
        return new Topics(topics);
    }

    /** The share of its time that the busiest member needs with the partitions that it has. */
    double presentUse() {
        double[] loads = new double[shape.members().size()];
        for (int at = 0; at < weights.length; at++) {
            if (shape.owners().get(at) >= 0) {
                loads[shape.owners().get(at)] += weights[at];
            }
        }
        return Arrays.stream(loads).max().orElse(0) / capacity;
    }

    /** The most that it could be with so many replicas. */
    double worstUse(int replicas) {
        return worst.applyAsDouble(replicas * policy.membersPerReplica()) / capacity;
    }

    /**
     * The fewest replicas that meet the target with evenly loaded partitions, and stay within the limit under the worst
     * assignment that the assignor could make. If no number does, the fewest with the lowest peak.
     */
    int replicasNeeded() {
        int most = policy.replicasFor(weights.length);
        return fewest(replicas -> worstUse(replicas) <= worstUse(most)
                || (worstUse(replicas) <= policy.mostUtilization()
                        && usual.applyAsDouble(replicas * policy.membersPerReplica())
                                <= policy.targetUtilization() * capacity));
    }

    /** The fewest replicas whose worst case is no worse than that of the given number. */
    int asGoodAs(int replicas) {
        return fewest(fewer -> worstUse(fewer) <= worstUse(replicas));
    }

    private int fewest(IntPredicate isEnough) {
        return Sizing.first(1, policy.replicasFor(weights.length), isEnough);
    }
}
