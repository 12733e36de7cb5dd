package dev.allot.diagnose.evidence;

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

    /** Each bound includes this share as a margin. With many records, that is enough to cover chance. */
    private static final double SPARE = 0.2;

    /** So few records prove nothing. */
    private static final double FEW = 50;

    private final Evidence evidence;
    private final List<Reader> readers;
    private final double sample;

    /** A lag that changes by less is level: 5% of the sample, and of a minute at most. */
    private final double level;

    /**
     * The commit interval, estimated from the lags of the readers that keep level and were not timed. NaN if there are
     * no such readers.
     */
    private final double shownInterval;

    PaceBounds(Evidence evidence, List<Reader> readers) {
        this.evidence = evidence;
        this.readers = readers;
        sample = requireNonNullElse(evidence.seconds, MINUTE);
        level = 0.05 * Math.min(sample, MINUTE);
        double least = DEFAULT_COMMIT * Math.min(1, sample / MINUTE);
        DoubleSummaryStatistics lags = readers.stream()
                .filter(reader -> reader.timing() == null)
                .map(Reader::records)
                .filter(records -> records.arrived() > FEW && records.growth() <= records.arrived() * least / sample)
                .mapToDouble(records -> sample * Math.max(records.lag(), records.lagBefore()) / records.arrived())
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
        RecordCounts records = reader.records();
        PaceVerdict watched = reader.watched();
        if (watched != null) {
            // A caller may have changed the figures since.
            boolean fits = watched == PaceVerdict.BEHIND
                    ? records.growth() > 0
                    : watched != PaceVerdict.CATCHES_UP || records.growth() < 0;
            return fits ? watched : PaceVerdict.IN_DOUBT;
        }
        if (evidence.mayBeInOpenFiles(reader.partitions()) || standsOut(reader)) {
            return keepsUp(reader) && !standsOut(reader) ? PaceVerdict.KEEPS_UP : PaceVerdict.IN_DOUBT;
        }
        if (records.consumed() <= 0 && records.lag() > FEW) {
            boolean commitWasDue = records.lagBefore() > mostArrivingIn(reader, RAREST_COMMIT)
                    || (grew(reader) && (sample > RAREST_COMMIT || sample > shownInterval));
            return commitWasDue ? PaceVerdict.SILENT : keepsUp(reader) ? PaceVerdict.KEEPS_UP : PaceVerdict.IN_DOUBT;
        }
        if (grew(reader) || (isOld(reader) && records.growth() > records.arrived() * level / sample)) {
            return PaceVerdict.BEHIND;
        }
        if (keepsUp(reader)) {
            return PaceVerdict.KEEPS_UP;
        }
        if (-records.growth() > records.arrived() * worstError(reader) / sample
                && sample * records.lag() / -records.growth() < DAY) {
            return PaceVerdict.CATCHES_UP;
        }
        return isOld(reader) ? PaceVerdict.LEVEL_BACKLOG : PaceVerdict.IN_DOUBT;
    }

    /**
     * Where the time between the readings is not given, a lag that would be small for a minute may be a steady loss over
     * ten. So one that seems to keep up is in doubt if its lag is far above every other that the readings show.
     */
    private boolean standsOut(Reader reader) {
        RecordCounts own = reader.records();
        if (evidence.seconds != null
                || own.lag() < Math.max(10 * FEW, own.arrived() / 50)
                || own.lag() < 5 * own.lagBefore()
                || !keepsUp(reader)) {
            return false;
        }
        return readers.size() > 1
                && readers.stream()
                        .filter(other -> !other.equals(reader))
                        .map(Reader::records)
                        .allMatch(other -> 5 * Math.max(other.lag(), other.lagBefore()) * own.arrived()
                                <= own.lag() * other.arrived());
    }

    /** Whether the lag grew by more than late commits explain. If all of it may have arrived during the sample, the
     * growth is the only evidence, so the margin is doubled.
     */
    private boolean grew(Reader reader) {
        RecordCounts records = reader.records();
        double margin = records.lag() > records.arrived()
                ? likelyError(reader)
                : Math.min(RAREST_COMMIT, 2 * likelyError(reader));
        return Math.min(records.growth(), records.lag()) > mostArrivingIn(reader, margin);
    }

    private boolean isOld(Reader reader) {
        return reader.records().lagBefore() > mostArrivingIn(reader, OLD);
    }

    /** One partition that has just stopped would hide in the sum of many, so each is held to the bound too. */
    private boolean keepsUp(Reader reader) {
        boolean timed = reader.timedError() != null;
        // A timed reader's lag is taken just after its commit, and holds little more than the batch in hand.
        double bound = timed
                ? timedBound(reader)
                : sample >= LONG_SAMPLE && shownInterval > DEFAULT_COMMIT ? shownInterval : DEFAULT_COMMIT;
        double boundOfOne = timed ? bound : 3 * bound;
        return reader.records().lag() <= mostArrivingIn(reader, bound)
                && (timed || reader.records().growth() <= mostArrivingIn(reader, sample / 8))
                && Arrays.stream(reader.partitions())
                        .allMatch(partition -> evidence.lag(partition)
                                <= withChance(evidence.arrived(partition) * boundOfOne / sample, FEW / 2));
    }

    /**
     * The lag, in seconds of traffic, that a timed reader may have and still keep up. It allows for commits that were
     * seen late. Over a long sample it is more generous with a lag that stays level, which comes from long batches.
     */
    private double timedBound(Reader reader) {
        double error = likelyError(reader);
        return sample >= LONG_SAMPLE && reader.records().growth() <= mostArrivingIn(reader, error)
                ? RAREST_COMMIT + error
                : Math.min(Math.max(DEFAULT_COMMIT, sample / 5), error + 2);
    }

    /** Whether it is not behind, and its lag is no more than its peers' commits explain. That is no proof of health. */
    boolean seemsToKeepUp(Reader reader) {
        PaceVerdict verdict = of(reader);
        return verdict == PaceVerdict.KEEPS_UP
                || verdict == PaceVerdict.CATCHES_UP
                || (verdict == PaceVerdict.IN_DOUBT
                        && reader.records().lag() <= mostArrivingIn(reader, likelyError(reader)));
    }

    /** Whether a reader that is behind has been so for longer than one burst can explain. */
    boolean isLasting(Reader reader) {
        RecordCounts records = reader.records();
        if (reader.watched() != null) {
            return true;
        } else if (reader.gotABurst()) {
            return records.lag() > Math.max(records.arrived(), records.consumed() * 2 * MINUTE / sample);
        }
        boolean seenThroughout = reader.timing() != null
                && (sample >= MINUTE || records.lagBefore() > mostArrivingIn(reader, likelyError(reader)));
        // Figures without lag are taken for steady rates.
        return seenThroughout || records.lag() > records.arrived() || isOld(reader) || !evidence.knowsLag();
    }

    /**
     * Whether little more waits than arrives between two looks. A reader may be in this state and yet never have been
     * seen to catch up, if one of its partitions is stuck.
     */
    boolean hasNoBacklog(Reader reader) {
        return reader.records().lag()
                <= reader.records().arrived() * requireNonNullElse(reader.timedError(), 0.0) + FEW;
    }

    /** Whether its lag could be records that it has read and not yet committed. */
    boolean mayBeUncommitted(Reader reader) {
        return reader.records().lag() <= mostArrivingIn(reader, Math.max(2 * level, worstError(reader)));
    }

    /** What it has surely read, scaled to the usual member. */
    double leastPace(Reader reader) {
        return reader.pace() / (1 + worstError(reader) / sample);
    }

    /** What a reader that is behind can read at best. That is less than its traffic in any case. */
    double mostPace(Reader reader) {
        return Math.min(reader.traffic(), reader.pace() / Math.max(0.1, 1 - likelyError(reader) / sample));
    }

    /**
     * The seconds by which its commits may trail. A series that could not time a reader has shown that it commits
     * rarely.
     */
    private double likelyError(Reader reader) {
        Double timed = reader.timedError();
        if (reader.timing() != null) {
            return timed == null ? RAREST_COMMIT : Math.max(level, timed * sample);
        }
        return Double.isNaN(shownInterval) ? DEFAULT_COMMIT : shownInterval;
    }

    /**
     * The same, except that the rarest commits are assumed, and not Kafka's default, if no reader shows the interval.
     */
    private double worstError(Reader reader) {
        return reader.timing() == null && Double.isNaN(shownInterval) ? RAREST_COMMIT : likelyError(reader);
    }

    /**
     * The most records that arrive for it in so many seconds. One more is allowed for each partition, because a
     * transactional log ends with a marker that takes an offset (KIP-98).
     */
    private double mostArrivingIn(Reader reader, double seconds) {
        return withChance(reader.records().arrived() * seconds / sample, FEW + reader.partitions().length);
    }

    private double withChance(double expected, double few) {
        return Math.max(expected, (1 - SPARE) * expected + 3 * evidence.chance.deviation(expected) + few);
    }
}
