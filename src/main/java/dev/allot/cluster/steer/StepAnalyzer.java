package dev.allot.cluster.steer;

import static java.util.Objects.requireNonNull;

import dev.allot.diagnose.advice.Words;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides from one group's readings which step would help. It changes nothing. */
final class StepAnalyzer {
    /** A step that only finishes what the last one began is not worth its moves below this load. */
    private static final double ROOM_ENOUGH = 0.9;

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
    Opinion of(Sight sight, boolean measure) {
        long now = sight.now();
        ReadIntervals intervals = sight.intervals();
        if (intervals == null) {
            backlogs.clear();
            return Opinion.hold(
                    switch (sight.phase()) {
                        case EMPTY -> "The group has no members to steer.";
                        case CHANGING -> "It holds still, because the group's members have changed within the window.";
                        case SETTLING, STEADY -> "It is measuring the group.";
                        case HELD_UP ->
                            "It holds still, because some partition is not being read or committed, which no move would cure.";
                    });
        }
        backlogs.keySet().removeIf(member -> !intervals.behind.get(member));
        intervals.behind.stream()
                .forEach(member ->
                        backlogs.computeIfAbsent(member, first -> new LagAt(now, intervals.leastLags[member])));
        if (intervals.behind.isEmpty() && !measure) {
            return KEEPS_UP;
        }
        // The search takes long, and its result changes slowly.
        if (!measure
                && now - lastAt < window / 4
                && last.estimate != null
                && last.estimate.shape().equals(sight.shape())) {
            return last;
        }
        lastAt = now;
        last = history.learn(sight, intervals)
                .map(estimate -> judge(estimate, intervals, measure, sight))
                .orElse(KEEPS_UP);
        return last;
    }

    private boolean makesNoHeadway(int member, ReadIntervals intervals, long now) {
        LagAt first = requireNonNull(backlogs.get(member));
        return now - first.at >= window && intervals.leastLags[member] >= first.lag;
    }

    private Opinion judge(Estimate estimate, ReadIntervals intervals, boolean followsAStep, Sight sight) {
        BitSet behind = intervals.behind;
        double[] loads = estimate.loads(estimate.owners());

        // Where the estimate leaves doubt about an overload, the backlog must bear it out.
        if (!(followsAStep && estimate.peak(estimate.owners()) >= ROOM_ENOUGH)
                && behind.stream()
                        .noneMatch(member -> estimate.leastLoad(member) > 1
                                || (loads[member] > 0.95 && makesNoHeadway(member, intervals, sight.now())))) {
            return new Opinion(KEEPS_UP.reason, null, estimate);
        }
        String busiest = "The busiest member needs %d%% of its time"
                .formatted(Math.round(100 * estimate.peak(estimate.owners())));
        Proposal step = proposer.best(estimate, sight).orElse(null);
        return new Opinion(
                step == null
                        ? behind.stream().allMatch(member -> loads[member] <= 1)
                                ? KEEPS_UP.reason
                                : busiest + ", but no move would help."
                        : "%s, and %s would bring that to about %d%%."
                                .formatted(
                                        busiest,
                                        Words.plural(step.moves().size(), "move"),
                                        Math.round(100 * estimate.shownPeak(step.owners()))),
                step,
                estimate);
    }
}
