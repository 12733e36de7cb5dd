package dev.allot.plugin;

import dev.allot.core.group.Group;
import dev.allot.core.strategy.Strategy;
import dev.allot.plugin.config.Log;
import dev.allot.plugin.control.Wrapper;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.GroupAssignment;
import org.apache.kafka.common.Cluster;
import org.jspecify.annotations.Nullable;

/**
 * Leads a classic group through its rebalances. A cooperative handover takes two rounds (KIP-429): in the first the old
 * readers let go, and in the second the new ones take over. The second keeps to the first one's plan, since any new
 * move would start a third.
 */
final class Leader {
    /**
     * A plan, and how far it has got.
     *
     * @param outcome what was reported of its first round
     * @param stepsLeft whether {@code allot.max.moves} has left moves for a later rebalance
     * @param unfinished whether partitions were withheld, so that another round follows
     */
    private record Decision(Plan plan, RebalanceOutcome outcome, boolean stepsLeft, boolean unfinished) {}

    private final String title;
    private final Strategy strategy;
    private final Planner planner;

    private @Nullable Decision last;

    Leader(String title, Strategy strategy, Planner planner) {
        this.title = title;
        this.strategy = strategy;
        this.planner = planner;
    }

    /**
     * Assigns one round.
     *
     * @param cooperative whether this consumer rebalances cooperatively, without which its wrapper asks for no
     *     rebalance
     */
    synchronized GroupAssignment assign(
            ConsumerGroup consumers, Cluster cluster, boolean cooperative, Optional<Wrapper> wrapper, long start) {
        Group group = consumers.group();
        boolean noCause = planner.hasNoCauseToPlan(consumers, cluster);
        Decision standing = last != null && (last.unfinished || noCause) && last.plan.fits(group) ? last : null;
        Plan plan = standing != null
                ? new Plan(standing.plan.group().with(group.ownership()), standing.plan.assignment())
                : Plan.withoutFail(group, () -> plan(consumers, cooperative && wrapper.isPresent()));

        GroupAssignment given = consumers.handOut(plan.assignment());
        int withheld = consumers.withheld(plan.assignment());
        RebalanceOutcome outcome = RebalanceOutcome.of(
                plan.group(), plan.assignment(), group.topics().names()::get);
        RebalanceLog.write(title, outcome, withheld, consumers.cause(), start);

        Decision decision = standing != null
                ? new Decision(plan, standing.outcome, standing.stepsLeft, withheld > 0)
                : new Decision(plan, outcome, leavesSteps(plan), withheld > 0);
        wrapper.ifPresent(own -> own.led(decision.outcome.moved(), decision.outcome.peak(), decision.stepsLeft));
        last = decision;
        return given;
    }

    /**
     * Applies {@code allot.max.moves} only if somebody can start the later steps, which takes a wrapped consumer.
     * Otherwise the cap would leave the group uneven for good, or keep it rebalancing round after round. A cap of 0
     * needs no later steps, so it always holds.
     */
    private Plan plan(ConsumerGroup consumers, boolean canTakeSteps) {
        Group group = consumers.group();
        Integer cap = group.options().maxMoves();
        if (cap == null || cap == 0 || canTakeSteps) {
            return planner.plan(consumers, group);
        }
        Plan whole = planner.plan(consumers, group.with(group.options().withoutMoveCap()));
        if (whole.moved() > cap) {
            Log.LOGGER.warn(
                    "allot.max.moves is ignored in this rebalance, because nobody could ask for the later steps. That takes SelfBalancing.wrap, and only cooperative assignors on the list.");
        }
        return whole;
    }

    /** Whether another rebalance under the same cap would move anything. */
    private boolean leavesSteps(Plan plan) {
        if (Objects.requireNonNullElse(plan.group().options().maxMoves(), 0) == 0 || plan.moved() == 0) {
            return false;
        }
        Group next = plan.group().with(plan.assignment().asOwnership());
        return Plan.withoutFail(next, () -> Plan.of(next, strategy)).moved() > 0;
    }
}
