package dev.allot.plugin;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Options;
import dev.allot.core.group.Topics;
import dev.allot.core.report.Load;
import dev.allot.core.strategy.Strategy;
import dev.allot.core.strategy.WeightedStrategy;
import dev.allot.load.CostModel;
import dev.allot.load.Weights;
import dev.allot.plugin.config.Log;
import dev.allot.plugin.evidence.Ask;
import dev.allot.plugin.traffic.TrafficSource;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;

/** What the leader of a weighted group knows and decides. A new leader needs nothing of the last one's. */
final class LoadPlanner implements Planner {
    private static final Strategy WEIGHTED = new WeightedStrategy();

    /** A member that needs less than this share of its time keeps up, and will ask if it ceases to. */
    private static final double AT_EASE = 0.95;

    private static final int MOST_WINDOWS = 5;

    private final TrafficSource traffic;
    private final Duration window;
    private final CostModel costs = new CostModel();
    private final Map<String, double[]> rates = new HashMap<>();
    private Set<Node> brokers = Set.of();

    LoadPlanner(TrafficSource traffic, Duration window) {
        this.traffic = traffic;
        this.window = window;
    }

    /** Kafka rebalances a group with racks whenever a broker stops or starts. That is no reason to move. */
    @Override
    public boolean hasNoCauseToPlan(ConsumerGroup consumers, Cluster cluster) {
        Set<Node> before = brokers;
        brokers = Set.copyOf(cluster.nodes());
        return !brokers.equals(before) && consumers.asks().isEmpty();
    }

    @Override
    public Plan plan(ConsumerGroup consumers, Group given) {
        Group group = Weights.withCapacities(given, consumers.capacities());
        double[] perSecond = learnRates(group.topics(), stretch(consumers));
        boolean asked = !consumers.asks().isEmpty();
        costs.learn(group, consumers.measuredCosts());
        if (!costs.knowsCosts()) {
            return balance(Weights.weigh(group, perSecond), asked);
        }
        Group byCost = narrowed(withRoom(costs.weigh(group, perSecond), consumers.idleMembers()));
        Plan plan = balance(byCost, asked);
        if (asked || plan.moved() == 0 || !byCost.topics().haveWeights()) {
            return plan;
        }
        // Timings are noisier than counts, most of all in members that have little to do.
        Plan byTraffic = balance(Weights.weigh(group, perSecond), false);
        return byTraffic.moved() < plan.moved() && peak(byCost, byTraffic.assignment()) < AT_EASE ? byTraffic : plan;
    }

    /**
     * If it must move at all, it goes well inside the tolerance, so that noise does not bring it back over. It goes
     * further for a member that has asked, since no rebalance may come again until one falls behind.
     */
    private static Plan balance(Group group, boolean asked) {
        Plan plan = Plan.of(group, WEIGHTED);
        if (plan.moved() == 0) {
            return plan;
        }
        Options options = plan.group().options();
        Options tighter = new Options(options.toleranceOrDefault() / (asked ? 4 : 2), options.maxMoves());
        return new Plan(plan.group(), Plan.of(group.with(tighter), WEIGHTED).assignment());
    }

    /** An idle member's records are priced as the others' are. If that would keep it over half busy, it must be faster. */
    private static Group withRoom(Group group, IntStream idle) {
        if (!group.topics().haveWeights()) {
            return group;
        }
        double[] weights = Load.weights(group, Assignment.asHeld(group));
        double[] speeds = group.members().stream().mapToDouble(Member::capacity).toArray();
        idle.forEach(member -> speeds[member] = Math.max(speeds[member], 2 * weights[member]));
        return Weights.withCapacities(group, speeds);
    }

    /** The weights are shares of a member's time. The tolerance may take half of what is spare, but falls by half at most. */
    private static Group narrowed(Group group) {
        double busy = IntStream.range(0, group.topics().partitionCount())
                        .mapToDouble(group.topics()::weightOf)
                        .sum()
                / group.members().stream().mapToDouble(Member::capacity).sum();
        double tolerance = group.options().toleranceOrDefault();
        return busy < 1
                ? group.with(new Options(
                        Math.max(tolerance / 2, Math.min(tolerance, (1 / busy - 1) / 2)),
                        group.options().maxMoves()))
                : group;
    }

    private static double peak(Group group, Assignment assignment) {
        double[] weights = Load.weights(group, assignment);
        return IntStream.range(0, weights.length)
                .mapToDouble(
                        member -> weights[member] / group.members().get(member).capacity())
                .max()
                .orElse(0);
    }

    /** A slight overload takes long to show, and needs the finer figures that counting over all of that time gives. */
    private Duration stretch(ConsumerGroup consumers) {
        long steady = consumers.asks().values().stream()
                .map(Ask::steadyFor)
                .mapToLong(Duration::toMillis)
                .min()
                .orElse(0);
        return Duration.ofMillis(Math.min(MOST_WINDOWS * window.toMillis(), Math.max(window.toMillis(), steady)));
    }

    private double[] learnRates(Topics topics, Duration stretch) {
        rates.keySet().removeIf(name -> topics.indexOf(name) == Topics.UNKNOWN);
        try {
            Map<String, double[]> learnt = traffic.rates(topics, stretch);
            // A lull says nothing about the traffic to come.
            if (learnt.values().stream().flatMapToDouble(Arrays::stream).anyMatch(rate -> rate > 0)) {
                learnt.forEach((name, fresh) ->
                        rates.put(name, Weights.updated(rates.get(name), fresh, stretch.toMillis() / 1e3)));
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
