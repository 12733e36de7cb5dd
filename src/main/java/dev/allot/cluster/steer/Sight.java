package dev.allot.cluster.steer;

import dev.allot.api.contract.GroupDescription;
import dev.allot.cluster.kafka.Snapshot;
import dev.allot.cluster.timeline.Timeline;
import dev.allot.diagnose.evidence.PaceVerdict;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * What steering needs of one reading of a group. It never changes, so that the search for a step can run beside the
 * next reading.
 *
 * @param age for how long the group has been followed
 * @param group tells who is taken to read which topics
 * @param committed the partitions that have a commit
 * @param longestWithoutCommit the longest time for which one of those has not been seen to commit
 * @param intervals null unless the group is steady
 */
public record Sight(
        long now,
        long age,
        Snapshot.Shape shape,
        GroupDescription group,
        Phase phase,
        boolean losesGround,
        BitSet committed,
        long longestWithoutCommit,
        @Nullable ReadIntervals intervals) {
    /** A member must have had a backlog for this share of the window. */
    private static final double LASTING = 0.4;

    enum Phase {
        EMPTY,
        /** Its members have changed within the window. */
        CHANGING,
        /** Partitions have changed their owners too lately to tell how the members do. */
        SETTLING,
        /** Some partition is not being read or committed. */
        HELD_UP,
        STEADY
    }

    public static Sight of(Timeline timeline, GroupDescription group, long window) {
        BitSet committed = new BitSet();
        timeline.all().filter(timeline::hasCommit).forEach(committed::set);
        Phase phase = phase(timeline, window);
        ReadIntervals intervals =
                phase == Phase.STEADY ? new ReadIntervals(timeline, Math.round(LASTING * window)) : null;
        boolean lacksRates = intervals != null && Arrays.stream(intervals.rates).anyMatch(Double::isNaN);
        return new Sight(
                timeline.now(),
                timeline.age(),
                timeline.shape(),
                group,
                lacksRates ? Phase.HELD_UP : phase,
                timeline.paces().overall().losesGround(),
                committed,
                timeline.longestWithoutCommit(),
                lacksRates ? null : intervals);
    }

    private static Phase phase(Timeline timeline, long window) {
        if (timeline.shape().members().isEmpty()) {
            return Phase.EMPTY;
        } else if (timeline.membersChangedSince(timeline.now() - window)) {
            return Phase.CHANGING;
        } else if (timeline.shape().rebalancing()
                || timeline.now() - timeline.settledSince() < 1.2 * LASTING * window) {
            return Phase.SETTLING;
        }
        // A move cures none of these, and would hide them or restart their retries.
        boolean isHeldUp = timeline.shape().owners().contains(-1)
                || !timeline.knowsAllEnds()
                || timeline.paces().overall() == PaceVerdict.SILENT
                || timeline.paces().stuck().findAny().isPresent()
                || timeline.all().anyMatch(timeline::isUnread);
        return isHeldUp ? Phase.HELD_UP : Phase.STEADY;
    }
}
