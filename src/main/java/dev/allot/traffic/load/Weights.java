package dev.allot.traffic.load;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** From what is known of the traffic to a weight for every partition of a group. NaN stands for unknown. */
public final class Weights {
    private Weights() {}

    /**
     * Records a second, from one topic's counts. Even traffic that arrives at random gives counts whose variance equals
     * their mean. So that chance moves no partition, the counts are shrunk towards their mean by the share of their
     * variance that twice this much would explain, as in the James–Stein estimator.
     *
     * <p>Counts of 90 and 110 have a variance of 100, and both become 100. Counts of 50 and 150 have a variance of
     * 2,500, and become 54 and 146.
     */
    public static double[] rates(double[] counts, double seconds) {
        double mean = mean(counts);
        double variance = mean(Arrays.stream(counts)
                .map(count -> (count - mean) * (count - mean))
                .toArray());
        double real = variance > 2 * mean ? 1 - 2 * mean / variance : 0;
        return Arrays.stream(counts)
                .map(count -> count == 0 && real > 0.5 ? 0 : (mean + real * (count - mean)) / seconds)
                .toArray();
    }

    /**
     * Merges fresh rates, counted over so many seconds, into the old ones. Where a fresh rate is unknown, the old one
     * stays. Where the two differ by no more than chance, the result moves only a third of the way to the fresh one.
     */
    public static double[] updated(double @Nullable [] old, double[] fresh, double seconds) {
        double[] updated = fresh.clone();
        for (int at = 0; old != null && at < Math.min(old.length, fresh.length); at++) {
            if (Double.isNaN(fresh[at])) {
                updated[at] = old[at];
            } else if (Math.abs(fresh[at] - old[at]) < 3 * Math.sqrt(Math.min(fresh[at], old[at]) / seconds)) {
                updated[at] = (2 * old[at] + fresh[at]) / 3;
            }
        }
        return updated;
    }

    /** By partition of the group. One that is unknown gets its topic's mean, or else the group's. */
    public static double[] complete(Topics topics, IntFunction<double @Nullable []> ofTopic) {
        double[] all = new double[topics.partitionCount()];
        Arrays.fill(all, Double.NaN);
        for (int topic = 0; topic < topics.count(); topic++) {
            double[] known = ofTopic.apply(topic);
            if (known != null) {
                System.arraycopy(known, 0, all, topics.first(topic), Math.min(known.length, topics.size(topic)));
                fill(all, topics.first(topic), topics.end(topic), mean(known));
            }
        }
        fill(all, 0, all.length, mean(all));
        return all;
    }

    private static void fill(double[] values, int from, int to, double instead) {
        for (int i = from; i < to; i++) {
            values[i] = Double.isNaN(values[i]) ? instead : values[i];
        }
    }

    private static double mean(double[] values) {
        return Arrays.stream(values)
                .filter(value -> !Double.isNaN(value))
                .average()
                .orElse(Double.NaN);
    }

    /** The group with these capacities, by member. */
    public static Group withCapacities(Group group, double[] capacities) {
        List<Member> members = IntStream.range(0, capacities.length)
                .mapToObj(member -> group.members().get(member).withCapacity(capacities[member]))
                .toList();
        return group.reading(group.topics(), members).with(group.ownership()).joining(group.joins());
    }

    /** The group with these weights, which are complete or all unknown. Without any traffic, it balances by count. */
    public static Group weigh(Group group, double[] weights) {
        double mean = mean(weights);
        if (mean == 0) {
            return group;
        }
        double[] used = Double.isNaN(mean) ? asIfBalanced(group) : weights;
        Topics topics = group.topics();
        return group.reweighted(new Topics(IntStream.range(0, topics.count())
                .mapToObj(topic -> new Topic(
                        topics.get(topic).name(),
                        topics.size(topic),
                        topics.get(topic).replicaRacks(),
                        Arrays.copyOfRange(used, topics.first(topic), topics.end(topic))))
                .toList()));
    }

    /**
     * Weights under which all members that hold something are equally busy. Whoever made the present state may have
     * known the traffic, so it stays, except that a new member still gets its share.
     */
    private static double[] asIfBalanced(Group group) {
        Assignment held = Assignment.asHeld(group);
        int[] counts = held.counts();
        double[] weights = new double[group.topics().partitionCount()];
        Arrays.setAll(weights, partition -> {
            int owner = held.memberOf(partition);
            return owner < 0 ? Double.NaN : group.members().get(owner).capacity() / counts[owner];
        });
        double mean = mean(weights);
        fill(weights, 0, weights.length, Double.isNaN(mean) ? 1 : mean);
        return weights;
    }
}
