package dev.allot.diagnose.whatif;

import dev.allot.api.contract.Trigger;
import dev.allot.core.group.Holdings;
import dev.allot.core.report.Balance;
import dev.allot.core.report.HostBalance;
import dev.allot.core.report.Load;
import dev.allot.core.report.Locality;
import dev.allot.core.report.MemberShare;
import dev.allot.core.report.Metrics;
import dev.allot.core.report.Move;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the events cost under each strategy.
 *
 * @param results One for each strategy.
 * @param skipped The strategies that could not honour the options or keep the rules, at the start or later. If an event
 *     leaves no strategy, the call answers with a 400 that points at that event.
 */
public record SimulationResponse(
        List<SimulationResult> results, @Nullable List<ComparisonResponse.SkippedStrategy> skipped) {

    /**
     * The events under one strategy.
     *
     * @param strategy Its name.
     * @param start Its own first assignment, where the request gave no previous state. It is not counted.
     * @param steps One for each event.
     * @param totals Over all the steps.
     */
    public record SimulationResult(
            String strategy, @Nullable SimulatedRebalance start, List<SimulationStep> steps, SimulationTotals totals) {}

    /**
     * One event and what followed from it.
     *
     * @param event As in the request.
     * @param rebalances In order. There are none if the group has no cause for one.
     * @param unreadPartitionMs This event's part of the total.
     */
    public record SimulationStep(Event event, List<SimulatedRebalance> rebalances, long unreadPartitionMs) {}

    /**
     * The outcome of one rebalance. It is what `/assignments` would give if the same steps were posted under a
     * `groupId`. Under `options.maxMoves`, no extra rebalance follows to finish the work.
     *
     * @param assignment Partitions by member id and topic, unless the request said `"assignments": false`.
     * @param unassigned Beside `assignment`: the partitions, by topic, that the caps have no room for. They wait
     *     unread, even without `options.allowUnassigned`.
     * @param triggers The members that joined and left since the rebalance before.
     * @param unreadPartitionMs The part of the total that is due to this rebalance and to the wait before it.
     * @param metrics As `/assignments` would give them.
     * @param members With `explain`: what each member ends with, by id.
     * @param moves With `explain`: each partition that is moved or inherited, with the reason.
     */
    public record SimulatedRebalance(
            @Nullable Holdings assignment,
            @Nullable Map<String, List<Integer>> unassigned,
            List<Trigger> triggers,
            long unreadPartitionMs,
            Metrics metrics,
            @Nullable Map<String, MemberShare> members,
            @Nullable List<Move> moves) {}

    /**
     * The cost of all the events, and how the group ends.
     *
     * @param rebalances How many there were.
     * @param generations Group generations: one for each rebalance, and two for a cooperative one that moves a
     *     partition.
     * @param moved Partitions taken from a member that was still in the group.
     * @param inherited Partitions whose owner had left.
     * @param paused Partitions whose reader had to stop.
     * @param unreadPartitionMs Partitions times the milliseconds that each went unread. It is a model. It adds up the
     *     time in which a partition's reader is away or stalled, the time in which it has no possible reader if its
     *     topic had one before, one heartbeat interval for each partition that is inherited or moved cooperatively, and
     *     `eagerPauseMs` for each that an eager rebalance pauses. It leaves out the time that consumers take to stop
     *     and to load state, the broker's `group.initial.rebalance.delay.ms`, and the end that `max.poll.interval.ms`
     *     puts to a stall.
     * @param leftUnread The partitions, by topic, that still have no reader at the end, because their last subscriber
     *     has gone or the caps leave no room. `unreadPartitionMs` counts them only until the last event has settled.
     * @param balance How evenly the partitions are shared at the end.
     * @param locality At the end, when both members and partitions have racks.
     * @param load At the end, when weights or capacities are given.
     * @param hosts At the end, when some host has several members.
     */
    public record SimulationTotals(
            int rebalances,
            int generations,
            long moved,
            long inherited,
            long paused,
            long unreadPartitionMs,
            @Nullable Map<String, List<Integer>> leftUnread,
            Balance balance,
            @Nullable Locality locality,
            @Nullable Load load,
            @Nullable HostBalance hosts) {}
}
