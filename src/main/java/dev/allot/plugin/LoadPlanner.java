package dev.allot.plugin;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Options;
import dev.allot.core.group.Topics;
import dev.allot.core.report.Load;
import dev.allot.core.strategy.Strategy;
import dev.allot.core.strategy.WeightedStrategy;
import dev.allot.plugin.assess.Ask;
import dev.allot.plugin.config.Log;
import dev.allot.plugin.traffic.TrafficSource;
import dev.allot.traffic.load.CostModel;
import dev.allot.traffic.load.Weights;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;

/**
 * What the leader of a weighted group knows and decides. Traffic comes from the brokers and costs from the members'
 * user data, so a new leader needs nothing from the last one.
 */
final class LoadPlanner implements Planner {
    private static final Strategy WEIGHTED = new WeightedStrategy();

    /** A member that needs less than this share of its time keeps up. If that changes, it will ask for a rebalance. */
    private static final double COMFORTABLE_LOAD = 0.95;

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

    /**
     * A consumer with {@code client.rack} rebalances when the racks of a partition's replicas change (KIP-881). Clients
     * without the fix for KAFKA-20778 also do so whenever a broker stops or starts, which is no reason to move
     * anything.
     */
    @Override
    public boolean hasNoCauseToPlan(ConsumerGroup consumers, Cluster cluster) {
        Set<Node> before = brokers;
        brokers = Set.copyOf(cluster.nodes());
        return !brokers.equals(before) && consumers.asks().isEmpty();
    }

    @Override
    public Plan plan(ConsumerGroup consumers, Group given) {
        Group group = Weights.withCapacities(given, consumers.capacities());
        double[] perSecond = learnRates(group.topics(), countingTime(consumers));
        boolean asked = !consumers.asks().isEmpty();
        costs.learn(group, consumers.measuredCosts());
        if (!costs.knowsCosts()) {
            return balance(Weights.weigh(group, perSecond), asked);
        }
        Group byCost =
                withNarrowedTolerance(withIdleMembersFaster(costs.weigh(group, perSecond), consumers.idleMembers()));
        Plan plan = balance(byCost, asked);
        if (asked || plan.moved() == 0 || !byCost.topics().haveWeights()) {
            return plan;
        }
        // Timings are noisier than counts, most of all in members that have little to do. So when nobody has asked, the
        // plan by traffic alone wins if it moves less and every member would still keep up.
        Plan byTraffic = balance(Weights.weigh(group, perSecond), false);
        double peak = Load.highest(byCost, Load.weights(byCost, byTraffic.assignment()));
        return byTraffic.moved() < plan.moved() && peak < COMFORTABLE_LOAD ? byTraffic : plan;
    }

    /**
     * If anything must move, the plan aims at half the tolerance, so that noise does not take the group straight back
     * over it. If a member has asked, it aims at a quarter, since the next rebalance may not come until a member falls
     * behind again.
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

    /**
     * An idle member measures no costs, so its records are priced as the others' are. If those prices would make it
     * more than half busy, it must be faster than the others, and its capacity is raised to match.
     */
    private static Group withIdleMembersFaster(Group group, IntStream idle) {
        if (!group.topics().haveWeights()) {
            return group;
        }
        double[] weights = Load.weights(group, Assignment.asHeld(group));
        double[] speeds = group.members().stream().mapToDouble(Member::capacity).toArray();
        idle.forEach(member -> speeds[member] = Math.max(speeds[member], 2 * weights[member]));
        return Weights.withCapacities(group, speeds);
    }

    /**
     * Narrows the tolerance of a group that is nearly full, so that a member within it still keeps up. The weights are
     * shares of a member's time. The tolerance may use half of the group's spare time, but is never cut by more than
     * half. With a tolerance of 10%, a group that is 87% busy has 15% to spare, and gets 7.5%.
     */
    private static Group withNarrowedTolerance(Group group) {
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

    /**
     * How far back to count the traffic: one window, or up to five if the members that asked have seen steady traffic
     * for so long. A slight overload takes long to show, and needs the finer figures that a longer count gives.
     */
    private Duration countingTime(ConsumerGroup consumers) {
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
