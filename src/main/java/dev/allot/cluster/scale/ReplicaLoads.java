package dev.allot.cluster.scale;

import dev.allot.api.contract.Assignor;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import dev.allot.diagnose.sizing.AssignorPeaks;
import dev.allot.diagnose.sizing.Sizing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A group's work under one policy: what its busiest member has now, and would have at any other number of replicas. */
final class ReplicaLoads {
    private final Demand demand;
    private final ScalePolicy policy;
    private final double capacity;
    private final double[] weights;
    private final IntToDoubleFunction worst;
    private final IntToDoubleFunction usual;

    /**
     * No number of members helps a heavy partition, so it counts as a usual one. Nor does it help the backlog that has
     * built up beside it.
     */
    ReplicaLoads(Demand demand, Demand.Work work, BitSet heavy, ScalePolicy policy, double capacity) {
        this.demand = demand;
        this.policy = policy;
        this.capacity = capacity;
        int[] owners = demand.owners();
        Set<Integer> burdened = heavy.stream().mapToObj(at -> owners[at]).collect(Collectors.toSet());
        double usualRate = IntStream.range(0, owners.length)
                .filter(at -> !heavy.get(at))
                .mapToDouble(at -> work.rates()[at])
                .average()
                .orElse(0);
        weights = IntStream.range(0, owners.length)
                .mapToDouble(at -> heavy.get(at)
                        ? usualRate
                        : burdened.contains(owners[at]) ? work.rates()[at] : work.load(at, policy))
                .toArray();
        Assignor assignor = Assignor.named(demand.assignor()).orElse(null);
        worst = AssignorPeaks.of(assignor, topics(false));
        usual = assignor == Assignor.ALLOT_WEIGHTED ? worst : AssignorPeaks.of(assignor, topics(true));
    }

    private Topics topics(boolean evenedOut) {
        List<Topic> topics = new ArrayList<>();
        int first = 0;
        for (Map.Entry<String, Integer> topic : demand.topics().entrySet()) {
            double[] own = Arrays.copyOfRange(weights, first, first + topic.getValue());
            if (evenedOut) {
                Arrays.fill(own, Arrays.stream(own).average().orElseThrow());
            }
            topics.add(new Topic(topic.getKey(), own.length, null, own));
            first += own.length;
        }
        return new Topics(topics);
    }

    /** The share of its time that the busiest member needs with the partitions that it has. */
    double presentUse() {
        Map<Integer, Double> loads = new HashMap<>();
        IntStream.range(0, weights.length)
                .filter(at -> demand.owners()[at] >= 0)
                .forEach(at -> loads.merge(demand.owners()[at], weights[at], Double::sum));
        return loads.values().stream().mapToDouble(load -> load).max().orElse(0) / capacity;
    }

    /** The same with so many replicas, if each topic's partitions were alike. */
    double usualUse(int replicas) {
        return usual.applyAsDouble(replicas * policy.membersPerReplica()) / capacity;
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
                        && usualUse(replicas) <= policy.targetUtilization()));
    }

    /** The fewest replicas whose worst case is no worse than that of the given number. */
    int asGoodAs(int replicas) {
        return fewest(fewer -> worstUse(fewer) <= worstUse(replicas));
    }

    int fewest(IntPredicate isEnough) {
        return Sizing.first(1, policy.replicasFor(weights.length), isEnough);
    }
}
