package dev.allot.plugin.evidence;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongToDoubleFunction;

/**
 * Another member, as its commits show it. A commit trails what has been read, so the peer is at most as far behind, and
 * its batches at most as long, as the figures here say.
 */
final class Peer {
    /** So few waiting records say nothing about a member's pace. */
    private static final int FEW_RECORDS = 5;

    /** Records, summed over its partitions. Those that arrived count from the first sighting. */
    private record PeerReading(long nanos, double arrived, double waiting) {
        double done() {
            return arrived - waiting;
        }
    }

    private final Deque<PeerReading> sightings = new ArrayDeque<>();
    private long lastProgress;
    private double parked;

    /** It forgets the sightings before the horizon, but for the latest of those. */
    void see(long nanos, double arrived, double waiting, long horizon) {
        PeerReading sighting = new PeerReading(nanos, arrived, waiting);
        if (sightings.isEmpty()
                || waiting == 0
                || sighting.done() > sightings.getLast().done()) {
            lastProgress = nanos;
        }
        sightings.addLast(sighting);
        PeerReading oldest = sightings.removeFirst();
        while (!sightings.isEmpty() && sightings.getFirst().nanos - horizon < 0) {
            oldest = sightings.removeFirst();
        }
        sightings.addFirst(oldest);
    }

    /** Whether at some time since then its records waited for less than half of so many seconds. */
    boolean wasWellAheadOf(LongToDoubleFunction delayAt, long since) {
        double rate = (sightings.getLast().arrived - sightings.getFirst().arrived) / seconds();
        return sightings.stream()
                .filter(sighting -> sighting.nanos - since >= 0)
                .anyMatch(sighting -> sighting.waiting <= rate * delayAt.applyAsDouble(sighting.nanos) / 2);
    }

    /** For how long it has committed nothing, though records wait. */
    double secondsStill() {
        return (sightings.getLast().nanos - lastProgress) / 1e9;
    }

    /** The records that it gets through in a second, at least. */
    double pace(int fullBatch) {
        // The first commit may cover a batch that was nearly done when the sightings began.
        double begunBefore = Math.min(fullBatch, sightings.getFirst().waiting);
        return Math.max(0, sightings.getLast().done() - sightings.getFirst().done() - begunBefore) / seconds();
    }

    /** So many of the waiting records are in partitions that it does not read, as it has paused them or retries them. */
    void setParked(double records) {
        parked = records;
    }

    /** How long its next batch can take. Infinite while too little has been seen of it. */
    double batchSeconds(int fullBatch) {
        double waiting = sightings.getLast().waiting - parked;
        return waiting <= FEW_RECORDS ? 0 : Math.min(fullBatch, waiting) / pace(fullBatch);
    }

    /** How long it has been watched. Never 0, so that it can divide. */
    double seconds() {
        return Math.max(1, sightings.getLast().nanos - sightings.getFirst().nanos) / 1e9;
    }
}
