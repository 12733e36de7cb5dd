package dev.allot.cluster.watch;

import dev.allot.cluster.kafka.Snapshot;

/**
 * What one group has left to read in one partition.
 *
 * <p>Each transaction ends with a marker, which takes an offset (KIP-98). A consumer that commits the offset after its
 * last record therefore never reaches the end of such a log, and offsets do not tell a marker from a record. So up to
 * ten offsets after a fresh commit are taken for markers, and do not count as lag. Only two are if the commit is from
 * before the watch began, and only one if the group has been seen to read that topic to its very end.
 */
final class UnreadRecords {
    private static final int MOST_MARKERS = 10;

    /** So few records do not put a reader behind. */
    private static final int FEW = 10;

    private long committed = Long.MIN_VALUE;
    private long end = -1;
    private boolean wasInTransaction;

    long firstUnread;

    /** The last time at which no more records waited than had just arrived. */
    long caughtUpAt;

    /** Since when records have waited without a commit. */
    long stillSince;

    UnreadRecords(long now) {
        caughtUpAt = now;
        stillSince = now;
    }

    /** Whether this snapshot shows that the topic's last offsets can be committed. */
    boolean reachesTheEnd(Snapshot now, int at) {
        return committed >= 0
                && now.committed()[at] > committed
                && now.committed()[at] == now.ends()[at]
                && now.undecided()[at] == 0;
    }

    void see(Snapshot now, int at, boolean readsToTheEnd) {
        long commit = now.committed()[at];
        long newEnd = now.ends()[at];
        int markers = readsToTheEnd ? 1 : end < 0 ? 2 : MOST_MARKERS;
        if (newEnd < 0) {
            return;
        }
        boolean isFresh = commit != committed || newEnd < end;
        if (commit < 0) {
            // Where its owner began is not known, so only what has come since counts.
            firstUnread = isFresh || now.shape().owners().get(at) < 0 ? newEnd : firstUnread;
        } else if ((isFresh || wasInTransaction) && newEnd - commit <= markers) {
            firstUnread = newEnd;
        } else if (isFresh) {
            firstUnread = commit;
        }
        firstUnread = Math.max(firstUnread, now.starts()[at]);
        long arrived = end < 0 ? 0 : newEnd - end;
        if (isFresh || firstUnread >= end) {
            stillSince = now.millis();
        }
        committed = commit;
        end = newEnd;
        wasInTransaction = now.undecided()[at] > 0;
        if (lag() == 0 || (isFresh && lag() <= 1.25 * arrived + FEW)) {
            caughtUpAt = now.millis();
        }
    }

    long lag() {
        return Math.max(0, end - firstUnread);
    }
}
