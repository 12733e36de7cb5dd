package dev.allot.cluster.timeline;

import dev.allot.cluster.kafka.Snapshot;

/**
 * What one group has left to read in one partition. This is the only place that works out a live lag.
 *
 * <p>Some offsets are counted and yet are in doubt, and raise no alert. A transaction ends with a marker, which takes an
 * offset (KIP-98), and many consumers never commit past it. And where a partition has no commit, the records that it
 * held before the watch began may be ones that the group never wanted.
 */
final class Unread {
    /** One offset after a commit may be a marker, or the last record of a client that commits one too few. */
    private static final int DOUBT = 1;

    /** On a transactional topic there may be the markers of several producers, or an aborted record between two. */
    private static final int TRANSACTIONAL_DOUBT = 3;

    /** Negative if there is none, or if it lies past the end of the log. */
    long committed = Snapshot.UNKNOWN;

    boolean isPastEnd;

    /** Whether the latest reading showed a new commit. */
    boolean isFresh;

    /** The last that is known. */
    long end = Snapshot.UNKNOWN;

    long start;

    /** Whether the latest reading gave the end. */
    boolean isKnown;

    /** The first offset that is not in doubt. */
    long firstSure;

    private long first;
    private long undecided;
    private long givenCommit = Snapshot.UNKNOWN;
    private boolean hasAdvanced;
    private long givenEnd = Snapshot.UNKNOWN;
    private Transactions transactions = Transactions.UNSEEN;

    /** Where the group is known to have got to, in case it has no commit, or -1. */
    private long place;

    /** Where a transaction has been seen open. A topic can have both kinds of producer. */
    enum Transactions {
        UNSEEN,
        IN_THE_TOPIC,
        IN_THE_PARTITION
    }

    Unread(long place) {
        this.place = place;
    }

    /** Returns whether the offsets can be compared with those before. They cannot if one went back, or has just appeared. */
    boolean see(Snapshot now, int at, Transactions seen) {
        transactions = seen;
        long commit = now.committed()[at];
        long before = committed;
        boolean wasCut = seeLog(now, at);

        // A commit that has just advanced is only ahead of a stale end.
        hasAdvanced = !wasCut && before >= 0 && (commit == before ? hasAdvanced : commit > before);
        isPastEnd = isKnown ? commit > end && !hasAdvanced : isPastEnd && commit == givenCommit;
        isFresh = commit != givenCommit && commit >= 0 && !isPastEnd;
        givenCommit = commit;
        committed = isPastEnd ? Snapshot.UNKNOWN : commit;

        // A commit that has expired leaves the place that it marked.
        if (committed >= 0) {
            firstSure = committed < first && committed != before ? committed : firstSure;
            first = committed;
        }
        first = Math.max(first, start);
        firstSure = Math.max(firstSure, first);
        if ((committed >= 0 || first > 0) && mayAllBeMarkers()) {
            firstSure = Math.max(first, end);
        }
        return !wasCut && committed >= before && (before >= 0 || committed < 0);
    }

    /**
     * Returns whether the log has been cut short. A new leader can give too low an end for a moment, so it takes two
     * readings to believe that.
     */
    private boolean seeLog(Snapshot now, int at) {
        long given = now.ends()[at];
        isKnown = given >= 0 && given >= givenEnd;
        givenEnd = given >= 0 ? given : givenEnd;
        if (!isKnown) {
            return false;
        }
        boolean wasCut = given < end;
        if (wasCut || end < 0) {
            start = 0;
            boolean isUnplaced = now.committed()[at] < 0 || now.committed()[at] > given;
            boolean hasPlace = place >= 0 && place <= given;
            first = isUnplaced && hasPlace ? place : 0;
            firstSure = isUnplaced && !hasPlace ? given : first;
            place = -1;
        }
        end = given;
        undecided = now.undecided()[at];
        start = now.starts()[at] >= 0 ? Math.min(end, now.starts()[at]) : start;
        return wasCut;
    }

    boolean mayAllBeMarkers() {
        return end - first <= (isTransactional() ? TRANSACTIONAL_DOUBT : DOUBT);
    }

    /** With those in doubt. Only the last offset of a transactional log is known to be a marker. */
    long lag() {
        return transactions == Transactions.IN_THE_PARTITION && end - first == 1 && undecided == 0
                ? 0
                : Math.max(0, end - first);
    }

    /** Whether records surely wait. */
    boolean waits() {
        return end > firstSure;
    }

    long lastStable() {
        return end - undecided;
    }

    long undecided() {
        return undecided;
    }

    boolean isTransactional() {
        return transactions != Transactions.UNSEEN;
    }

    /**
     * Whether the reader has reached an open transaction, which under read_committed it cannot pass. Markers and
     * aborted records can lie in between.
     */
    boolean isAtATransaction() {
        return undecided > 0
                && committed >= 0
                && committed <= lastStable()
                && lastStable() - committed <= Math.max(TRANSACTIONAL_DOUBT, undecided / 10);
    }
}
