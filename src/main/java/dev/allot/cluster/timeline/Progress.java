package dev.allot.cluster.timeline;

import dev.allot.cluster.kafka.Snapshot;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** How one group gets on in one partition: how long records have waited for a commit, and how long they did before. */
final class Progress {
    static final long NEVER = Long.MIN_VALUE / 2;

    /** No more than a producer's default batch is taken for an aborted transaction. */
    private static final int MOST_ABORTED = 500;

    final Unread unread;

    /** The offsets from before this time cannot be compared with the present ones. */
    long comparableSince;

    long arrivedAt = NEVER;
    long committedAt = NEVER;
    long committedBefore = NEVER;

    /** How long the oldest record had waited at the last commit that left a backlog. */
    long lateness;

    /** When that was. */
    long lateAt = NEVER;

    /** The last wait for a commit that was seen from its beginning, or 0. */
    long usualWait;

    /** Since when one open transaction has held back the last stable offset. */
    long heldSince;

    /** The wait that the latest reading's commit ended. Null if it showed none. */
    @Nullable
    Wait ended;

    /** The first reading since the last commit at which records surely waited. */
    private long waitingSince;

    /** The last reading at which there was a commit, or nothing new to commit. */
    private long dueSince;

    /** Where the last transaction that was seen to end had held readers back. A commit that trails can still show it. */
    private long formerStable = NEVER;

    private boolean hasNews;
    private boolean isSeenWhole;

    /** At how many readings since the last commit a transaction had ended, or a record had come outside any. */
    private int spurts;

    /**
     * The time for which records waited for one commit, at most.
     *
     * @param isWhole whether it was seen from its beginning
     * @param isInterval whether it began with the commit before, and so shows how often the reader commits
     * @param isFirst whether the partition had no commit before
     * @param waited the same time, at least
     */
    record Wait(long from, long length, long waited, boolean isWhole, boolean isInterval, boolean isFirst) {}

    Progress(long now, long place) {
        unread = new Unread(place);
        comparableSince = now;
        waitingSince = now;
        dueSince = now;
        heldSince = now;
    }

    /** Returns the age of the oldest record that waits. A commit came at some time in the gap before this reading. */
    long see(Snapshot now, int at, long gap, Timeline timeline) {
        LogHistory logs = timeline.logs;
        TopicPartition partition = now.shape().partitions().get(at);
        long time = now.millis();
        boolean isFirst = time == comparableSince;
        boolean waited = unread.waits();
        long offsetBefore = unread.committed;
        long endBefore = unread.end;
        long stableBefore = unread.lastStable();
        boolean wasHeld = unread.isAtATransaction();
        boolean wasOpen = unread.undecided() > 0;

        boolean continues = unread.see(now, at, logs.transactionsIn(partition));
        comparableSince = continues ? comparableSince : time;
        if (unread.isKnown) {
            logs.addEnd(partition, time, unread.end);
        }
        long delay = unread.waits() ? logs.age(partition, unread.firstSure, time) : 0;
        boolean isHeld = unread.isAtATransaction();
        heldSince = unread.undecided() > 0 && wasOpen && unread.lastStable() == stableBefore ? heldSince : time;
        formerStable = wasOpen && unread.lastStable() > stableBefore ? stableBefore : formerStable;
        spurts += !isFirst && unread.lastStable() > stableBefore ? 1 : 0;
        arrivedAt = endBefore >= 0 && unread.end > endBefore ? time : arrivedAt;
        hasNews |= arrivedAt == time || (endBefore < 0 && unread.waits());

        ended = null;
        if (unread.isFresh && !isFirst) {
            boolean stoodAtATransaction = isHeld || Math.abs(unread.committed - formerStable) <= 1;
            // A reset is no part of the rhythm, and across a long gap it is not known when the commit came.
            isSeenWhole &= unread.committed > offsetBefore;
            commit(time, stoodAtATransaction ? 0 : delay - gap, waited, offsetBefore < 0, timeline);
            isSeenWhole = continues && gap <= timeline.periods.window() / 2;
        }
        // The wait for a transaction is not the reader's.
        if (isHeld || wasHeld || !waited || ended != null) {
            waitingSince = time;
        }
        if (isHeld || (!hasNews && unread.isKnown)) {
            dueSince = time;
            isSeenWhole = true;
        }
        return delay;
    }

    /** A commit is on time if it covers the first half of its wait. Flink's trail by the time that a checkpoint takes. */
    private void commit(long time, long leastDelay, boolean waited, boolean isFirst, Timeline timeline) {
        long length = time - dueSince;
        ended = new Wait(
                dueSince,
                length,
                waited ? time - waitingSince : 0,
                isSeenWhole,
                isSeenWhole && dueSince == committedAt,
                isFirst);
        long interval = Math.min(timeline.periods.window(), Math.max(length, timeline.rhythm.usual()));
        if (leastDelay > Math.max(timeline.periods.grace(), interval / 2)) {
            lateness = leastDelay;
            lateAt = time;
        }
        committedBefore = committedAt;
        committedAt = time;
        dueSince = time;
        hasNews = unread.waits();
        spurts = 0;
    }

    /** Whether its last commit left a backlog, which still waits. */
    boolean isLate() {
        return lateAt == committedAt && lateAt > NEVER && unread.waits();
    }

    /** For how long records have surely waited without a commit. */
    long waited(long now) {
        return unread.waits() ? now - waitingSince : 0;
    }

    /** Whether its last commit left no backlog, and no record has waited for longer than the given time. */
    boolean isUpToDate(long now, long millis) {
        return !isLate() && waited(now) <= millis;
    }

    /** Whether all that waits could be one aborted transaction, which a reader that commits by record never passes. */
    boolean mayBeAborted() {
        return unread.isTransactional() && spurts <= 2 && unread.lag() <= MOST_ABORTED;
    }

    /** Whether its offsets say anything about its reader's pace. */
    boolean showsPace() {
        return unread.isKnown && unread.committed >= 0;
    }
}
