package dev.allot.cluster.steer;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step. A load is the share of its time that the busiest member needs, as far as offsets show it. Above 1 it falls
 * behind.
 *
 * @param at When it began.
 * @param outcome `under-way`, then `made`, and once it has been measured `helped` or `did-not-help`. Otherwise
 *     `refused` or `ignored` by the broker, or `overtaken` by a change of the group.
 * @param moves What it moves.
 * @param peakBefore The load before it.
 * @param peakExpected The load that it was meant to give.
 * @param peakAfter The load afterwards.
 * @param generation Its number in history.
 */
public record SteeringStep(
        Instant at,
        String outcome,
        List<SteeringMove> moves,
        double peakBefore,
        double peakExpected,
        @Nullable Double peakAfter,
        @Nullable Long generation) {

    static final String UNDER_WAY = "under-way";

    static SteeringStep of(Proposal step, long now) {
        Estimate estimate = step.estimate();
        return new SteeringStep(
                Instant.ofEpochMilli(now),
                UNDER_WAY,
                step.moves(),
                rounded(estimate.peak(estimate.owners())),
                rounded(estimate.shownPeak(step.owners())),
                null,
                null);
    }

    private static double rounded(double load) {
        return Math.round(100 * load) / 100.0;
    }

    SteeringStep ended(Outcome how, @Nullable Long recordedAs) {
        return new SteeringStep(at, how.code, moves, peakBefore, peakExpected, null, recordedAs);
    }

    SteeringStep measured(boolean helped, double peak) {
        return new SteeringStep(
                at, helped ? "helped" : "did-not-help", moves, peakBefore, peakExpected, rounded(peak), generation);
    }
}
