package dev.allot.diagnose.evidence;

import dev.allot.api.contract.Condition;
import dev.allot.core.IntList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Finds stuck partitions: those whose committed offsets stood still, or nearly, while their member committed others.
 *
 * <p>Standing still is not enough. A consumer with a backlog hands out all that it fetched of one partition before it
 * turns to the next, so its other partitions stand still meanwhile. A partition is therefore stuck only if its member
 * has nothing else waiting, or if it has waited far longer than the member's other partitions.
 *
 * <p>That is for two readings. A watch has timed each wait, and names the stuck partitions itself.
 */
final class Standstills {
    private static final double LEAST_LAG = 100;

    /** What the default fetch of 1 MB holds of records of 200 bytes. */
    private static final double ONE_FETCH = 5000;

    private final Evidence evidence;
    private final double usualTraffic;
    private final IntList stuck = new IntList();
    private final List<Reader> rest = new ArrayList<>();

    Standstills(Evidence evidence, List<Reader> readers) {
        this.evidence = evidence;
        double[] traffic = readers.stream()
                .flatMapToInt(reader -> Arrays.stream(reader.partitions()))
                .mapToDouble(evidence::arrived)
                .sorted()
                .toArray();
        usualTraffic = traffic.length == 0 ? 0 : traffic[traffic.length / 2];
        List<Reader> moving = readers.stream()
                .map(reader -> without(partition -> standsStill(partition, reader), reader))
                .toList();
        PaceBounds bounds = new PaceBounds(evidence, moving);
        for (int at = 0; at < readers.size(); at++) {
            Reader reader = readers.get(at);
            IntPredicate isStuck = evidence.watched != null
                    ? partition -> evidence.is(Condition.STANDING_STILL, partition)
                    : stuckByCounts(reader, moving.get(at), bounds);
            Arrays.stream(reader.partitions()).filter(isStuck).forEach(stuck::add);
            rest.add(without(isStuck, reader));
        }
    }

    private IntPredicate stuckByCounts(Reader reader, Reader moving, PaceBounds bounds) {
        if (reader.records().consumed() <= 0) {
            return partition -> false;
        }
        return hadTime(reader, moving, bounds) ? partition -> standsStill(partition, reader) : missedItsTurn(reader);
    }

    /**
     * Whether the member had time for the partitions that stand still. One that has just worked off a backlog in the
     * others may only now be turning to them, unless their lag is far greater than what it read.
     */
    private static boolean hadTime(Reader whole, Reader moving, PaceBounds bounds) {
        RecordCounts read = moving.records();
        boolean caughtUp = read.lagBefore() > read.arrived() / 3 + LEAST_LAG && read.consumed() > read.arrived();
        double stillLag = whole.records().lagBefore() - read.lagBefore();
        return read.consumed() > 0 && bounds.mayBeUncommitted(moving) && (!caughtUp || stillLag > 10 * read.consumed());
    }

    /** Partitions that take turns wait about equally long, give or take one fetch. */
    private IntPredicate missedItsTurn(Reader reader) {
        int[] byAge = Arrays.stream(reader.partitions())
                .filter(partition -> evidence.arrived(partition) > 0)
                .boxed()
                .sorted(Comparator.comparingDouble(this::age).reversed())
                .mapToInt(partition -> partition)
                .toArray();
        long still = Arrays.stream(reader.partitions())
                .filter(partition -> standsStill(partition, reader))
                .count();
        return partition -> byAge.length > 2
                && partition == byAge[0]
                && standsStill(partition, reader)
                && age(partition) >= 1.5 * age(byAge[1])
                && (still == 1 || (age(partition) - age(byAge[1])) * evidence.arrived(partition) >= ONE_FETCH);
    }

    /** Its lag, in samples of its own traffic. */
    private double age(int partition) {
        return evidence.lag(partition) / evidence.arrived(partition);
    }

    private Reader without(IntPredicate leftOut, Reader reader) {
        int[] moving =
                Arrays.stream(reader.partitions()).filter(leftOut.negate()).toArray();
        return new Reader(
                reader.member(), moving, evidence.recordsOf(moving), reader.speed(), reader.timing(), reader.watched());
    }

    /**
     * Records from a burst just before the second reading are not committed yet. So a partition counts only if older
     * records wait in it too, or if its traffic is usual.
     */
    private boolean standsStill(int partition, Reader reader) {
        RecordCounts records = evidence.recordsOf(partition);
        if ((reader.gotABurst() && records.lag() <= records.arrived()) || evidence.mayBeInOpenFiles(partition)) {
            return false;
        }
        boolean trickles = records.consumed() <= records.arrived() / 4 && records.arrived() <= 2 * usualTraffic;
        return (records.consumed() <= 0 || trickles)
                && (records.lagBefore() >= LEAST_LAG / 10
                        ? records.lag() >= LEAST_LAG
                        : records.lag() >= (reader.timedError() == null ? 10 * LEAST_LAG : LEAST_LAG / 2)
                                && records.arrived() <= 2 * usualTraffic);
    }

    int[] stuck() {
        return stuck.toArray();
    }

    /** The readers without their stuck partitions. */
    List<Reader> rest() {
        return rest;
    }
}
