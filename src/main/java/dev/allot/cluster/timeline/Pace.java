package dev.allot.cluster.timeline;

import dev.allot.core.group.Group;
import dev.allot.diagnose.evidence.PaceVerdict;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * How one reader is doing. A reader is a member, or whoever reads the partitions that have no owner.
 *
 * @param member its index, or {@link Group#NOBODY}
 * @param partitions those that show its pace, which leaves out the stuck ones
 * @param stuck those whose commit is overdue, though the reader had time for them
 * @param backlog null unless its last commits left records waiting
 */
public record Pace(
        int member,
        PaceVerdict verdict,
        int[] partitions,
        int[] stuck,
        @Nullable Backlog backlog) {
    /** A reader with a backlog reads as fast as it can, so this measures its limit. */
    public record Backlog(Stretch stretch, Course course) {
        public boolean isMeasured() {
            return course.to() > course.from();
        }

        /** For each of the stretch's partitions, the records a second by which an offset grew. */
        public double[] rates(Function<Moment, long[]> offsets) {
            return stretch.rates(offsets, course.from(), course.to());
        }

        /** The age of the oldest record that its last commit left, in milliseconds. */
        double delay() {
            return stretch.delay(course.to());
        }

        public long millis() {
            return stretch.millis(course.to()) - stretch.millis(course.from());
        }

        /** The share by which those rates may be off. */
        public double error() {
            return Math.min(1, (double) Math.max(stretch.gap(course.from()), stretch.gap(course.to())) / millis());
        }
    }

    /** Judges a reader by the readings from the given time on. */
    static Pace of(Timeline timeline, int member, int[] held, long since) {
        Progress[] progress = timeline.progress;
        long now = timeline.now();
        int[] shown = Arrays.stream(held).filter(at -> progress[at].showsPace()).toArray();
        int[] overdue = Arrays.stream(shown)
                .filter(at -> timeline.isOverdue(at) && !progress[at].mayBeAborted())
                .toArray();
        long committedAt = timeline.lastCommit(shown);
        boolean isSilent = Arrays.stream(overdue).anyMatch(at -> now - committedAt > timeline.patience(at));
        if (isSilent
                && Arrays.stream(shown)
                                .filter(at -> progress[at].waited(now) > 0)
                                .count()
                        > 1) {
            return new Pace(member, PaceVerdict.SILENT, shown, new int[0], null);
        }

        // A consumer with a backlog takes its partitions in turns, and a round takes no longer than its records wait.
        int[] others =
                Arrays.stream(shown).filter(at -> !timeline.isOverdue(at)).toArray();
        long lateAt = Arrays.stream(others).mapToLong(at -> progress[at].lateAt).reduce(Progress.NEVER, Math::max);
        long round = 2
                * Arrays.stream(others)
                        .filter(at -> progress[at].lateAt == lateAt || progress[at].isLate())
                        .mapToLong(at -> progress[at].lateness)
                        .max()
                        .orElse(0);
        IntPredicate isStuck = at ->
                progress[at].waited(now) > timeline.patience(at) + (now - lateAt > timeline.patience(at) ? 0 : round);
        int[] stuck = Arrays.stream(overdue).filter(isStuck).toArray();
        int[] moving = Arrays.stream(shown).filter(isStuck.negate()).toArray();
        boolean awaitsACommit =
                Arrays.stream(held).anyMatch(at -> timeline.isUnusuallyLate(at) && !timeline.isOverdue(at));
        if (Arrays.stream(others).noneMatch(at -> progress[at].isLate())) {
            return new Pace(
                    member, awaitsACommit ? PaceVerdict.AWAITS_COMMIT : PaceVerdict.KEEPS_UP, moving, stuck, null);
        }

        Stretch stretch = timeline.stretch(member == Group.NOBODY ? troubled(timeline, moving) : moving, since);
        // A reader that has always had a backlog has taught no rhythm. It commits at least as often as any partition
        // shows.
        long interval = Arrays.stream(moving)
                .filter(at -> progress[at].committedBefore > Progress.NEVER)
                .mapToLong(at -> progress[at].committedAt - progress[at].committedBefore)
                .min()
                .orElse(timeline.periods.window());
        Course course = Course.of(stretch, timeline.rhythm.isKnown() ? timeline.rhythm.usual() : interval);
        boolean hasPaused = awaitsACommit && now - committedAt > 1.25 * Math.max(interval, timeline.rhythm.usual());
        PaceVerdict verdict = hasPaused ? course.verdict().worse(PaceVerdict.AWAITS_COMMIT) : course.verdict();
        Backlog backlog = new Backlog(stretch, course);
        // A new partition of a retry topic fills up until its records are as old as the others'.
        boolean mayBeMeant = verdict == PaceVerdict.BEHIND
                && member != Group.NOBODY
                && backlog.delay() <= 1.05 * timeline.rhythm.presentDelay(now);
        return new Pace(member, mayBeMeant ? PaceVerdict.IN_DOUBT : verdict, moving, stuck, backlog);
    }

    /** Partitions without an owner may have many readers. Those that keep up would only blur the trend of the others. */
    private static int[] troubled(Timeline timeline, int[] partitions) {
        return Arrays.stream(partitions)
                .filter(at -> timeline.now() - timeline.progress[at].lateAt < timeline.horizon()
                        || timeline.isUnusuallyLate(at))
                .toArray();
    }

    /** Its backlog, if that has been measured. */
    public Optional<Backlog> measured() {
        return Optional.ofNullable(backlog).filter(Backlog::isMeasured).filter(any -> verdict.isAtItsLimit());
    }
}
