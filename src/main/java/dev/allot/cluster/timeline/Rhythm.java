package dev.allot.cluster.timeline;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How long a group's records usually wait for a commit, and so how long they may. Kafka's default is five seconds, while
 * Flink commits at checkpoints, and many sinks when they close a file.
 */
final class Rhythm {
    /** Sparse records show a part of the interval each. It takes so many of them to show about all of it. */
    private static final int ENOUGH_WAITS = 8;

    private static final int MOST_WINDOWS = 12;

    private final Periods periods;

    /** The longest wait of each of the last windows that had any, oldest first. */
    private final List<Long> longest = new ArrayList<>();

    private long windowBegan;
    private long learntAt;
    private int waits;

    /** The same before the latest reading. All the partitions of one reading count as one wait. */
    private int waitsBefore;

    private long usual;

    /** The delay of the last level backlog, and when that was seen. */
    private long delay;

    private long delayedAt;

    /** Whether some commit has lately left records waiting for a long time. */
    boolean hasBacklog;

    /** The fields of the same names. */
    record Memory(List<Long> longest, long windowBegan, int waits, long usual, long delay, long delayedAt) {}

    Rhythm(Periods periods, @Nullable Memory memory) {
        this.periods = periods;
        if (memory != null) {
            longest.addAll(memory.longest);
            windowBegan = memory.windowBegan;
            waits = memory.waits;
            usual = memory.usual;
            delay = memory.delay;
            delayedAt = memory.delayedAt;
        }
    }

    Memory memory() {
        return new Memory(List.copyOf(longest), windowBegan, waits, usual, delay, delayedAt);
    }

    /**
     * Takes in the waits that the latest commits have ended. A wait shows the rhythm only if nothing else explains it.
     * A rebalance does, and so does a reader that was busy with a backlog in its other partitions.
     */
    void learn(Timeline timeline) {
        int[][] readers = timeline.presence() == Presence.MEMBERS
                ? timeline.shape().held()
                : new int[][] {timeline.all().toArray()};
        for (int[] held : readers) {
            List<Progress> own =
                    Arrays.stream(held).mapToObj(at -> timeline.progress[at]).toList();
            long busyUntil = own.stream().noneMatch(Progress::isLate)
                    ? Progress.NEVER
                    : own.stream()
                            .mapToLong(each -> each.ended == null ? each.committedAt : each.committedBefore)
                            .max()
                            .orElseThrow();
            for (Progress partition : own) {
                Progress.Wait wait = partition.ended;
                if (wait != null && wait.from() > timeline.standing.rebalancedAt && wait.from() >= busyUntil) {
                    learn(partition, wait, timeline.now());
                }
            }
        }
    }

    private void learn(Progress partition, Progress.Wait wait, long now) {
        // A reader finds a new partition only when it refreshes its metadata, by default every five minutes.
        if (isKnown() && wait.isFirst()) {
            return;
        }
        // A trouble that has been cured must not teach patience. If it is the new rhythm, it will come again.
        boolean wasOverdue = isKnown() && wait.waited() > patience(partition);
        partition.usualWait = wait.isWhole() ? wait.length() : partition.usualWait;
        if (wasOverdue) {
            return;
        }
        // One short interval may be chance, as when a reader commits on closing just after its timer did.
        int worth = !wait.isInterval() ? 1 : wait.length() < periods.shortest() ? ENOUGH_WAITS / 2 : ENOUGH_WAITS;
        waitsBefore = now > learntAt ? waits : waitsBefore;
        waits = Math.max(waits, Math.min(ENOUGH_WAITS, waitsBefore + worth));
        learntAt = now;
        if (longest.isEmpty() || now - windowBegan >= periods.window()) {
            windowBegan = now;
            longest.add(0L);
            longest.subList(0, Math.max(0, longest.size() - MOST_WINDOWS)).clear();
        }
        int last = longest.size() - 1;
        if (wait.length() > longest.get(last)) {
            longest.set(last, wait.length());
            // One pause is no rhythm, so the longest is left out once there are several.
            usual = longest.stream().sorted().toList().get(last < 2 ? last : last - 1);
        }
    }

    /**
     * A backlog that stays level may be meant, as on a retry topic. Then the first record after a pause waits as long for
     * its commit, so that is allowed for a long time afterwards.
     */
    void seeDelay(long level, long now) {
        delayedAt = level > 0 ? now : delayedAt;
        delay = level > 0 ? Math.min(level, periods.firstPatience()) : now - delayedAt > periods.longTime() ? 0 : delay;
    }

    /** The delay of a level backlog that has been seen within the last minute or so, or else 0. */
    long presentDelay(long now) {
        return now - delayedAt <= periods.shortest() ? delay : 0;
    }

    boolean isKnown() {
        return waits == ENOUGH_WAITS;
    }

    /** As far as it has been seen, and 0 before any commit. */
    long usual() {
        return usual;
    }

    long usual(Progress partition) {
        return Math.max(usual, partition.usualWait);
    }

    /**
     * How long records may wait in a partition before its commit is overdue. With the hold, that allows for one missed commit. A sink
     * may close each partition's files at a pace of its own, so in a group that commits rarely each partition must
     * show its own. So must it beside a backlog, which may be a delay that is meant.
     */
    long patience(Progress partition) {
        boolean holds = isKnown() && (partition.usualWait > 0 || (usual < periods.shortest() * 3 / 4 && !hasBacklog));
        return Math.max(
                holds ? Math.max(periods.shortest(), delay) : periods.firstPatience(),
                Math.max(usual(partition) * 3 / 2, 2 * usual(partition) - periods.hold() * 3 / 4));
    }
}
