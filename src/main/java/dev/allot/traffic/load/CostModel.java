package dev.allot.traffic.load;

import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Topics;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * Tells costly records from slow members. What a record takes at its owner is the partition's cost ÷ the member's
 * speed. A member is taken to be as fast as its capacity says, unless its partitions agree that it is not. The rest is
 * put down to the partitions.
 *
 * <p>Say that a record usually takes 1 ms. If a member measures 3 ms in all four of its partitions, it is three times
 * as slow. If it measures 1, 1, 1 and 3 ms, the last partition is costly. Either way its present load comes out as it
 * was measured. A wrong guess shows once a partition has moved, and is then corrected.
 *
 * <p>An instance follows one group through its rebalances.
 */
public final class CostModel {
    /** A smaller difference in speed is taken for noise. */
    private static final double LEAST_FACTOR = 1.15;

    /** No member is taken to be this many times slower or faster than its capacity says. */
    private static final double MOST_FACTOR = 20;

    private record Partition(String topic, int number) {
        static Partition of(Topics topics, int index) {
            int topic = topics.topicOf(index);
            return new Partition(topics.get(topic).name(), index - topics.first(topic));
        }
    }

    /** Seconds a record, at speed 1. */
    private final Map<Partition, Double> costs = new HashMap<>();

    /** By member id: its speed ÷ its capacity. */
    private final Map<String, Double> factors = new HashMap<>();

    /** Takes, by partition, the seconds that a record takes its present owner, or NaN. */
    public void learn(Group group, double[] measured) {
        factors.keySet().retainAll(group.indexById().keySet());
        costs.keySet().removeIf(partition -> group.topics().indexOf(partition.topic) == Topics.UNKNOWN);
        List<Map<Partition, Double>> reports = reports(group, measured);
        TypicalCosts typical = new TypicalCosts(reports);
        // The factor by which costs in general have changed. If all records take longer, no member has become slower.
        double drift = median(reports.stream()
                .flatMap(report -> report.entrySet().stream())
                .filter(seen -> costs.containsKey(seen.getKey()))
                .mapToDouble(seen -> seen.getValue() / costs.getOrDefault(seen.getKey(), 1.0)));
        for (int member = 0; member < reports.size(); member++) {
            double[] evidence = reports.get(member).entrySet().stream()
                    .mapToDouble(seen -> (costs.containsKey(seen.getKey())
                                    ? drift * costs.getOrDefault(seen.getKey(), 1.0)
                                    : typical.of(seen.getKey()))
                            / seen.getValue())
                    .sorted()
                    .toArray();
            // With one partition, a slow member and a costly partition look the same. A wrong guess could chase that
            // partition round the group.
            if (evidence.length > 1) {
                factors.put(group.members().get(member).id(), factor(evidence));
            }
        }
        if (!Double.isNaN(drift)) {
            costs.replaceAll((partition, cost) -> cost * drift);
        }
        for (int member = 0; member < reports.size(); member++) {
            double factor = factorOf(group.members().get(member));
            reports.get(member).forEach((partition, cost) -> costs.put(partition, cost * factor));
        }
    }

    public boolean knowsCosts() {
        return !costs.isEmpty();
    }

    /**
     * The group with speeds as capacities, and records a second × costs as weights. So a member's load is the share of
     * its time that it needs. It must {@link #knowsCosts() know some costs}.
     */
    public Group weigh(Group group, double[] rates) {
        TypicalCosts typical = new TypicalCosts(List.of(costs));
        double[] weights = new double[rates.length];
        Arrays.setAll(weights, index -> {
            Partition partition = Partition.of(group.topics(), index);
            return rates[index] * costs.getOrDefault(partition, typical.of(partition));
        });
        double[] speeds = group.members().stream()
                .mapToDouble(member -> member.capacity() * factorOf(member))
                .toArray();
        return Weights.weigh(Weights.withCapacities(group, speeds), weights);
    }

    private double factorOf(Member member) {
        return factors.getOrDefault(member.id(), 1.0);
    }

    /**
     * A member's speed factor, from the factors that its partitions suggest, in ascending order. It is their median if
     * all but about one in six differ from 1 in the same direction. Otherwise it is 1.
     */
    private static double factor(double[] evidence) {
        int dissent = (evidence.length - 1) / 6;
        boolean agreed = evidence[dissent] > LEAST_FACTOR || evidence[evidence.length - 1 - dissent] < 1 / LEAST_FACTOR;
        return agreed ? Math.max(1 / MOST_FACTOR, Math.min(MOST_FACTOR, median(Arrays.stream(evidence)))) : 1;
    }

    /** By member: what it measured, scaled to a capacity of 1. */
    private static List<Map<Partition, Double>> reports(Group group, double[] measured) {
        List<Map<Partition, Double>> reports = Stream.<Map<Partition, Double>>generate(HashMap::new)
                .limit(group.memberCount())
                .toList();
        for (int index = 0; index < measured.length; index++) {
            int owner = group.ownership().owner(index);
            if (owner >= 0 && !Double.isNaN(measured[index])) {
                reports.get(owner)
                        .put(
                                Partition.of(group.topics(), index),
                                measured[index] * group.members().get(owner).capacity());
            }
        }
        return reports;
    }

    private static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return sorted.length == 0 ? Double.NaN : Math.sqrt(sorted[sorted.length / 2] * sorted[(sorted.length - 1) / 2]);
    }

    /** The median cost in each topic, or else in all. */
    private static final class TypicalCosts {
        private final Map<String, Double> byTopic = new HashMap<>();
        private final double overall;

        TypicalCosts(List<Map<Partition, Double>> known) {
            Map<String, DoubleStream.Builder> values = new HashMap<>();
            known.forEach(some -> some.forEach(
                    (partition, cost) -> values.computeIfAbsent(partition.topic, name -> DoubleStream.builder())
                            .add(cost)));
            values.forEach((name, ofTopic) -> byTopic.put(name, median(ofTopic.build())));
            overall = median(
                    known.stream().flatMap(some -> some.values().stream()).mapToDouble(cost -> cost));
        }

        double of(Partition partition) {
            return byTopic.getOrDefault(partition.topic, overall);
        }
    }
}
