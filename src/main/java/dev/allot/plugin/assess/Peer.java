package dev.allot.plugin.assess;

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

    /** Records, summed over its partitions. Those that arrived count from the first reading. */
    private record PeerReading(long nanos, double arrived, double waiting) {
        double done() {
            return arrived - waiting;
        }
    }

    private final Deque<PeerReading> readings = new ArrayDeque<>();
    private long lastProgress;
    private double parked;

    /** Adds a reading. Of those before the horizon, only the latest is kept. */
    void see(long nanos, double arrived, double waiting, long horizon) {
        PeerReading reading = new PeerReading(nanos, arrived, waiting);
        if (readings.isEmpty()
                || waiting == 0
                || reading.done() > readings.getLast().done()) {
            lastProgress = nanos;
        }
        readings.addLast(reading);
        PeerReading oldest = readings.removeFirst();
        while (!readings.isEmpty() && readings.getFirst().nanos - horizon < 0) {
            oldest = readings.removeFirst();
        }
        readings.addFirst(oldest);
    }

    /**
     * Whether at some reading since then, its records waited at most half as long as those of the overloaded member.
     *
     * @param delayAt the overloaded member's delay in seconds, at a given time
     */
    boolean wasWellAheadOf(LongToDoubleFunction delayAt, long since) {
        double rate = (readings.getLast().arrived - readings.getFirst().arrived) / seconds();
        return readings.stream()
                .filter(reading -> reading.nanos - since >= 0)
                .anyMatch(reading -> reading.waiting <= rate * delayAt.applyAsDouble(reading.nanos) / 2);
    }

    /** For how long it has committed nothing, though records wait. */
    double secondsStill() {
        return (readings.getLast().nanos - lastProgress) / 1e9;
    }

    /** The records that it gets through in a second, at least. */
    double pace(int fullBatch) {
        // The first commit may cover a batch that was nearly done when the readings began.
        double begunBefore = Math.min(fullBatch, readings.getFirst().waiting);
        return Math.max(0, readings.getLast().done() - readings.getFirst().done() - begunBefore) / seconds();
    }

    /**
     * So many of the waiting records are in partitions that it does not read, as it has paused them or retries them.
     */
    void setParked(double records) {
        parked = records;
    }

    /** How long its next batch can take. Infinite while too little has been seen of it. */
    double batchSeconds(int fullBatch) {
        double waiting = readings.getLast().waiting - parked;
        return waiting <= FEW_RECORDS ? 0 : Math.min(fullBatch, waiting) / pace(fullBatch);
    }

    /** How long it has been watched. Never 0, so that it can divide. */
    double seconds() {
        return Math.max(1, readings.getLast().nanos - readings.getFirst().nanos) / 1e9;
    }
}
