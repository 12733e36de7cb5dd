package dev.allot.evidence;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/**
 * What a reader's figures can mean. A committed offset trails the true position by up to one commit interval's traffic.
 * So a reader is behind only if even the most favourable timing of its commits says so, and keeps up only if even the
 * least favourable does.
 *
 * <p>Every bound here is a number of seconds of the reader's own traffic. A member that gets 100 records a second and
 * commits every 5 seconds shows a lag of up to 500 while it keeps up, and may seem to have read 500 too few.
 */
final class PaceBounds {
    /** A sample of unknown length is taken to be the minute that the manual asks for. */
    private static final double MINUTE = 60;

    /** Kafka's default is 5 seconds, and a commit waits for the next poll. */
    private static final double DEFAULT_COMMIT = 7.5;

    private static final double RAREST_COMMIT = 36;

    /** No timing of commits explains a lag of so many seconds. */
    private static final double OLD = 2 * RAREST_COMMIT;

    /** Over a sample of so many seconds, a lag within a rare commit's interval cannot hide much of a shortfall. */
    private static final double LONG_SAMPLE = 240;

    /** A backlog that takes longer to work off is as good as level. */
    private static final double DAY = 86_400;

    /** The share of each bound that is there to spare. Where records are many, it covers chance. */
    private static final double SPARE = 0.2;

    /** So few records prove nothing. */
    private static final double FEW = 50;

    private final Evidence evidence;
    private final double sample;

    /** A lag that changes by less is level: 5% of the sample, and of a minute at most. */
    private final double level;

    /** The commit interval that the untimed readers show whose lag did not grow. NaN if there are none. */
    private final double shownInterval;

    PaceBounds(Evidence evidence, List<Reader> readers) {
        this.evidence = evidence;
        sample = requireNonNullElse(evidence.seconds, MINUTE);
        level = 0.05 * Math.min(sample, MINUTE);
        double least = DEFAULT_COMMIT * Math.min(1, sample / MINUTE);
        DoubleSummaryStatistics lags = readers.stream()
                .filter(reader -> reader.timing() == null)
                .map(Reader::flow)
                .filter(flow -> flow.arrived() > FEW && flow.growth() <= flow.arrived() * least / sample)
                .mapToDouble(flow -> sample * Math.max(flow.lag(), flow.lagBefore()) / flow.arrived())
                .filter(seconds -> seconds <= RAREST_COMMIT)
                .summaryStatistics();
        if (lags.getCount() == 0) {
            shownInterval = Double.NaN;
        } else if (lags.getMax() <= (1 - SPARE) * least) {
            shownInterval = least;
        } else {
            // The fewer they are, the likelier it is that none was caught just before a commit.
            shownInterval = Math.min(RAREST_COMMIT, lags.getMax() * (1 + 3.0 / lags.getCount()));
        }
    }

    PaceVerdict of(Reader reader) {
        RecordCounts flow = reader.flow();
        if (flow.consumed() <= 0 && flow.lag() > FEW) {
            boolean commitWasDue = flow.lagBefore() > records(reader, RAREST_COMMIT)
                    || (grew(reader) && (sample > RAREST_COMMIT || sample > shownInterval));
            return commitWasDue ? PaceVerdict.SILENT : keepsUp(reader) ? PaceVerdict.KEEPS_UP : PaceVerdict.IN_DOUBT;
        }
        if (grew(reader) || (isOld(reader) && flow.growth() > flow.arrived() * level / sample)) {
            return PaceVerdict.BEHIND;
        }
        if (keepsUp(reader)) {
            return PaceVerdict.KEEPS_UP;
        }
        if (-flow.growth() > flow.arrived() * worstError(reader) / sample
                && sample * flow.lag() / -flow.growth() < DAY) {
            return PaceVerdict.CATCHES_UP;
        }
        return isOld(reader) ? PaceVerdict.LEVEL_BACKLOG : PaceVerdict.IN_DOUBT;
    }

    /** A lag that may all be new has only its growth to show, so that must be twice as clear. */
    private boolean grew(Reader reader) {
        RecordCounts flow = reader.flow();
        double margin =
                flow.lag() > flow.arrived() ? likelyError(reader) : Math.min(RAREST_COMMIT, 2 * likelyError(reader));
        return Math.min(flow.growth(), flow.lag()) > records(reader, margin);
    }

    private boolean isOld(Reader reader) {
        return reader.flow().lagBefore() > records(reader, OLD);
    }

    /** One partition that has just stopped would hide in the sum of many, so each is held to the bound too. */
    private boolean keepsUp(Reader reader) {
        boolean timed = reader.timedError() != null;
        // A timed reader's lag is taken just after its commit, and holds little more than the batch in hand.
        double bound = timed
                ? timedBound(reader)
                : sample >= LONG_SAMPLE && shownInterval > DEFAULT_COMMIT ? shownInterval : DEFAULT_COMMIT;
        double boundOfOne = timed ? bound : 3 * bound;
        return reader.flow().lag() <= records(reader, bound)
                && (timed || reader.flow().growth() <= records(reader, sample / 8))
                && Arrays.stream(reader.partitions())
                        .allMatch(partition -> evidence.lag(partition)
                                <= withChance(evidence.arrived(partition) * boundOfOne / sample, FEW / 2));
    }

    /**
     * Looks that are far apart see a commit late, which a longer sample makes up for. Over a long one, a lag that stays
     * level is that of long batches.
     */
    private double timedBound(Reader reader) {
        double error = likelyError(reader);
        return sample >= LONG_SAMPLE && reader.flow().growth() <= records(reader, error)
                ? RAREST_COMMIT + error
                : Math.min(Math.max(DEFAULT_COMMIT, sample / 5), error + 2);
    }

    /** Whether it is not behind, and its lag is no more than its peers' commits explain. That is no proof of health. */
    boolean seemsToKeepUp(Reader reader) {
        PaceVerdict standing = of(reader);
        return standing == PaceVerdict.KEEPS_UP
                || standing == PaceVerdict.CATCHES_UP
                || (standing == PaceVerdict.IN_DOUBT && reader.flow().lag() <= records(reader, likelyError(reader)));
    }

    /** Whether a reader that is behind has been so for longer than one burst can explain. */
    boolean isLasting(Reader reader) {
        RecordCounts flow = reader.flow();
        if (reader.gotABurst()) {
            return flow.lag() > Math.max(flow.arrived(), flow.consumed() * 2 * MINUTE / sample);
        }
        boolean seenThroughout = reader.timing() != null
                && (sample >= MINUTE || flow.lagBefore() > records(reader, likelyError(reader)));
        // Figures without lag are taken for steady rates.
        return seenThroughout || flow.lag() > flow.arrived() || isOld(reader) || !evidence.knowsLag();
    }

    /** Whether it has little more waiting than comes between two looks. That is so where only a stuck partition kept it from catching up. */
    boolean hasNoBacklog(Reader reader) {
        return reader.flow().lag() <= reader.flow().arrived() * requireNonNullElse(reader.timedError(), 0.0) + FEW;
    }

    /** Whether so much can wait in a reader that has time to spare. */
    boolean mayBeUncommitted(Reader reader) {
        return reader.flow().lag() <= records(reader, Math.max(2 * level, worstError(reader)));
    }

    /** What it has surely read, scaled to the usual member. */
    double leastPace(Reader reader) {
        return reader.pace() / (1 + worstError(reader) / sample);
    }

    /** What a reader that is behind can read at best. That is less than its traffic in any case. */
    double mostPace(Reader reader) {
        return Math.min(reader.traffic(), reader.pace() / Math.max(0.1, 1 - likelyError(reader) / sample));
    }

    /** The seconds by which its commits may trail. A series that could not time a reader has shown that it commits rarely. */
    private double likelyError(Reader reader) {
        Double timed = reader.timedError();
        if (reader.timing() != null) {
            return timed == null ? RAREST_COMMIT : Math.max(level, timed * sample);
        }
        return Double.isNaN(shownInterval) ? DEFAULT_COMMIT : shownInterval;
    }

    /** The same, without trust in Kafka's default where nobody shows the interval. */
    private double worstError(Reader reader) {
        return reader.timing() == null && Double.isNaN(shownInterval) ? RAREST_COMMIT : likelyError(reader);
    }

    /** The most that it gets in so many seconds. The last offset of each transactional log is a marker. */
    private double records(Reader reader, double seconds) {
        return withChance(reader.flow().arrived() * seconds / sample, FEW + reader.partitions().length);
    }

    private double withChance(double expected, double few) {
        return Math.max(expected, (1 - SPARE) * expected + 3 * evidence.chance.deviation(expected) + few);
    }
}
