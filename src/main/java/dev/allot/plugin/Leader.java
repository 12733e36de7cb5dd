package dev.allot.plugin;

import dev.allot.core.group.Group;
import dev.allot.core.group.Options;
import dev.allot.core.group.Topics;
import dev.allot.core.report.Migration;
import dev.allot.core.strategy.Strategy;
import dev.allot.core.strategy.WeightedStrategy;
import dev.allot.plugin.config.Log;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.jspecify.annotations.Nullable;

/** What the leader of a weighted group knows and decides. A new leader needs nothing of the last one's. */
final class Leader {
    private static final Strategy WEIGHTED = new WeightedStrategy();

    private final Traffic traffic;
    private final double windowSeconds;
    private final CostModel costs = new CostModel();
    private final Map<String, double[]> rates = new HashMap<>();
    private @Nullable Plan last;
    private boolean unfinished;
    private Set<Node> brokers = Set.of();

    Leader(Traffic traffic, Duration window) {
        windowSeconds = window.toMillis() / 1e3;
        this.traffic = traffic;
    }

    synchronized Plan plan(ConsumerGroup consumers, Cluster cluster) {
        Group group = consumers.group();
        Set<Node> present = Set.copyOf(cluster.nodes());
        // Kafka rebalances a group with racks whenever a broker stops or starts. That is no reason to move.
        boolean onlyBrokersChanged = !present.equals(brokers)
                && consumers.joiners().stream()
                        .noneMatch(joiner -> joiner.data().asked());
        brokers = present;
        // New figures in the second round of a handover would start a third.
        last = last != null && last.fits(group) && (unfinished || onlyBrokersChanged)
                ? new Plan(last.group().with(group.ownership()), last.assignment())
                : balance(costs.weigh(consumers, learnRates(cluster, group.topics())));
        unfinished = consumers.withheld(last.assignment()) > 0;
        return last;
    }

    /** If it must move at all, it goes to half the tolerance, so that noise does not bring it back over. */
    private static Plan balance(Group group) {
        Plan plan = Plan.of(group, WEIGHTED);
        Options options = plan.group().options();
        return Migration.moved(group, plan.assignment()) == 0
                ? plan
                : Plan.of(group.with(new Options(options.toleranceOrDefault() / 2, options.maxMoves())), WEIGHTED);
    }

    private double[] learnRates(Cluster cluster, Topics topics) {
        rates.keySet().removeIf(name -> topics.indexOf(name) == Topics.UNKNOWN);
        try {
            Map<String, double[]> learnt = traffic.rates(cluster, topics);
            // A lull says nothing about the traffic to come.
            if (learnt.values().stream().flatMapToDouble(Arrays::stream).anyMatch(rate -> rate > 0)) {
                learnt.forEach(
                        (name, fresh) -> rates.put(name, Weights.updated(rates.get(name), fresh, windowSeconds)));
            } else {
                learnt.forEach(rates::putIfAbsent);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (Exception | LinkageError e) {
            Log.LOGGER.warn("allot-weighted could not learn the traffic, and keeps what it knew: {}", Log.kinds(e));
        }
        return Weights.complete(topics, topic -> rates.get(topics.get(topic).name()));
    }
}
