package dev.allot.evidence;

import dev.allot.contract.Condition;
import dev.allot.core.IntList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Finds the partitions whose offsets stood still, or nearly, while their member committed others. A member with a backlog reads one
 * partition at a time, so that is a trouble only where the member has nothing else waiting, or where the partition has
 * waited far longer than its turn.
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
            IntPredicate byFigures = reader.flow().consumed() <= 0
                    ? partition -> false
                    : hadTime(reader, moving.get(at), bounds)
                            ? partition -> standsStill(partition, reader)
                            : missedItsTurn(reader);
            // A watch can tell even from a few records, if the member has no backlog to keep it from them.
            boolean hasFewWaiting = bounds.mayBeUncommitted(reader);
            IntPredicate isStuck = byFigures.or(partition -> hasFewWaiting
                    && evidence.is(Condition.STANDING_STILL, partition)
                    && (reader.flow().consumed() > 0 || reader.flow().lag() < LEAST_LAG));
            Arrays.stream(reader.partitions()).filter(isStuck).forEach(stuck::add);
            rest.add(without(isStuck, reader));
        }
    }

    /** One that has just emptied some partitions may only now be turning to the others, unless those are far older. */
    private static boolean hadTime(Reader whole, Reader moving, PaceBounds bounds) {
        RecordCounts read = moving.flow();
        boolean caughtUp = read.lagBefore() > read.arrived() / 3 + LEAST_LAG && read.consumed() > read.arrived();
        double stillLag = whole.flow().lagBefore() - read.lagBefore();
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

    private double age(int partition) {
        return evidence.lag(partition) / evidence.arrived(partition);
    }

    private Reader without(IntPredicate leftOut, Reader reader) {
        int[] moving =
                Arrays.stream(reader.partitions()).filter(leftOut.negate()).toArray();
        return new Reader(reader.member(), moving, evidence.flow(moving), reader.speed(), reader.timing());
    }

    /** A burst just before the second reading is not yet committed. So older records must wait too, or the traffic be usual. */
    private boolean standsStill(int partition, Reader reader) {
        RecordCounts flow = evidence.flow(partition);
        if (reader.gotABurst() && flow.lag() <= flow.arrived()) {
            return false;
        }
        boolean trickles = flow.consumed() <= flow.arrived() / 4 && flow.arrived() <= 2 * usualTraffic;
        return (flow.consumed() <= 0 || trickles)
                && (flow.lagBefore() >= LEAST_LAG / 10
                        ? flow.lag() >= LEAST_LAG
                        : flow.lag() >= (reader.timedError() == null ? 10 * LEAST_LAG : LEAST_LAG / 2)
                                && flow.arrived() <= 2 * usualTraffic);
    }

    int[] stuck() {
        return stuck.toArray();
    }

    /** The readers without their stuck partitions. */
    List<Reader> rest() {
        return rest;
    }
}
