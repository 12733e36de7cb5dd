package dev.allot.cluster.steer;

import static java.util.Objects.requireNonNull;

import dev.allot.api.contract.GroupDescription;
import dev.allot.cluster.timeline.Stretch;
import dev.allot.cluster.timeline.Timeline;
import dev.allot.diagnose.advice.Words;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decides from one group's readings which step would help. It changes nothing. */
final class StepAnalyzer {
    /** A member must have had a backlog for this share of the window. */
    private static final double LASTING = 0.4;

    /**
     * What to do now.
     *
     * @param estimate null where the readings did not call for one
     */
    record Opinion(
            String reason,
            @Nullable Proposal step,
            @Nullable Estimate estimate) {

        static Opinion hold(String reason) {
            return new Opinion(reason, null, null);
        }
    }

    static final Opinion KEEPS_UP = Opinion.hold("No member is falling behind.");

    private final long window;
    private final IntervalHistory history;
    private final Proposer proposer;

    private record LagAt(long at, long lag) {}

    /** By member: when it was first found behind. */
    private final Map<Integer, LagAt> backlogs = new HashMap<>();

    private Opinion last = KEEPS_UP;
    private long lastAt;

    StepAnalyzer(long window, Proposer proposer) {
        this.window = window;
        this.proposer = proposer;
        history = new IntervalHistory(window);
    }

    /**
     * Judges the latest readings.
     *
     * @param measure whether a step has just been made. Then it makes an estimate even if no member is behind, and may
     *     propose another step to finish what that one began.
     */
    Opinion of(Timeline timeline, GroupDescription group, boolean measure) {
        long now = timeline.now();
        if (timeline.shape().rebalancing() || timeline.membersChangedSince(now - window)) {
            backlogs.clear();
            return Opinion.hold(
                    "It holds still, because the group is rebalancing, or its members have changed within the window.");
        }
        if (now - timeline.settledSince() < 1.2 * LASTING * window) {
            backlogs.clear();
            return Opinion.hold("It is measuring the group.");
        }
        ReadIntervals intervals = new ReadIntervals(timeline, Math.round(LASTING * window));
        if (Obstacles.isHeldUp(timeline) || Arrays.stream(intervals.rates).anyMatch(Double::isNaN)) {
            return Opinion.hold(
                    "It holds still, because some partition is not being read or committed, which no move would cure.");
        }
        backlogs.keySet().removeIf(member -> !intervals.behind.get(member));
        intervals.behind.stream()
                .forEach(member ->
                        backlogs.computeIfAbsent(member, first -> new LagAt(now, leastLag(member, timeline))));
        if (intervals.behind.isEmpty() && !measure) {
            return KEEPS_UP;
        }
        // The search takes long, and its result changes slowly.
        if (!measure
                && now - lastAt < window / 4
                && last.estimate != null
                && last.estimate.shape().equals(timeline.shape())) {
            return last;
        }
        lastAt = now;
        last = history.learn(timeline, intervals)
                .map(estimate -> judge(estimate, intervals.behind, measure, timeline, group))
                .orElse(KEEPS_UP);
        return last;
    }

    private boolean makesNoHeadway(int member, Timeline timeline) {
        LagAt first = requireNonNull(backlogs.get(member));
        return timeline.now() - first.at >= window && leastLag(member, timeline) >= first.lag;
    }

    /** Over the last while, which leaves out what only waits for a commit. */
    private long leastLag(int member, Timeline timeline) {
        int[] held = Arrays.stream(timeline.shape().held()[member])
                .filter(timeline::showsPace)
                .toArray();
        Stretch lately = timeline.stretch(held, timeline.now() - Math.round(LASTING * window));
        return IntStream.range(0, lately.size()).mapToLong(lately::lag).min().orElseThrow();
    }

    private Opinion judge(
            Estimate estimate, BitSet behind, boolean followsAStep, Timeline timeline, GroupDescription group) {
        double[] loads = estimate.loads(estimate.owners());

        // Where the estimate leaves doubt about an overload, the backlog must bear it out.
        if (!followsAStep
                && behind.stream()
                        .noneMatch(member -> estimate.leastLoad(member) > 1
                                || (loads[member] > 0.95 && makesNoHeadway(member, timeline)))) {
            return new Opinion(KEEPS_UP.reason, null, estimate);
        }
        String busiest = "The busiest member needs %d%% of its time"
                .formatted(Math.round(100 * estimate.peak(estimate.owners())));
        Proposal step = proposer.best(estimate, group, timeline).orElse(null);
        return new Opinion(
                step == null
                        ? behind.stream().allMatch(member -> loads[member] <= 1)
                                ? KEEPS_UP.reason
                                : busiest + ", but no move would help."
                        : "%s, and %s would bring that to about %d%%."
                                .formatted(
                                        busiest,
                                        Words.plural(step.moves().size(), "move"),
                                        Math.round(100 * estimate.peak(step.owners()))),
                step,
                estimate);
    }
}
