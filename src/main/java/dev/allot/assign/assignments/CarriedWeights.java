package dev.allot.assign.assignments;

import static java.util.Objects.requireNonNull;

import dev.allot.api.contract.GroupTopic;
import dev.allot.assign.history.Past;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import dev.allot.core.report.Warning;
import dev.allot.core.strategy.Strategy;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;

/**
 * Keeps a group's last weights in force when a request has none. Otherwise one request without weights would reshuffle
 * the whole group by count.
 */
final class CarriedWeights {
    static final Warning WARNING = new Warning(
            "weights-from-history",
            "The request has no weights, so those of the group's last assignment were used. To balance by count, send weights of 1.");

    private CarriedWeights() {}

    static boolean applyTo(Strategy strategy, Topics topics, Past past) {
        return !topics.haveWeights()
                && topics.count() > 0
                && strategy.uses().contains(Strategy.Input.WEIGHTS)
                && strategy.name().equals(past.response().strategy())
                && past.topicsAsWeighted().stream().anyMatch(topic -> topic.weights() != null);
    }

    /** A new partition gets its topic's mean, and those of a new topic the mean of all. */
    static Topics onto(Topics topics, Past past) {
        Map<String, double[]> last = new HashMap<>();
        List<Topic> before = Resolver.topicsOf(past.topicsAsWeighted()).all();
        before.forEach(topic -> last.put(topic.name(), topic.weights()));
        double[] meanOfAll = {
            mean(before.stream().flatMapToDouble(topic -> Arrays.stream(requireNonNull(topic.weights()))))
        };
        return new Topics(topics.all().stream()
                .map(topic -> {
                    double[] known = last.getOrDefault(topic.name(), meanOfAll);
                    double[] weights = Arrays.copyOf(known, topic.partitions());
                    Arrays.fill(
                            weights,
                            Math.min(known.length, weights.length),
                            weights.length,
                            mean(Arrays.stream(known)));
                    return new Topic(topic.name(), topic.partitions(), topic.replicaRacks(), weights);
                })
                .toList());
    }

    private static double mean(DoubleStream weights) {
        return weights.average().orElseThrow();
    }

    static List<GroupTopic> toStore(Topics weighed) {
        return weighed.all().stream()
                .map(topic -> new GroupTopic(topic.name(), topic.partitions(), null, topic.weights(), null, null))
                .toList();
    }
}
