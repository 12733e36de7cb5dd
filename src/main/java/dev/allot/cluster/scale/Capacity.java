package dev.allot.cluster.scale;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.cluster.timeline.Stretch;
import dev.allot.cluster.timeline.Timeline;
import dev.allot.diagnose.evidence.Evidence;
import dev.allot.diagnose.evidence.PeerGroup;
import dev.allot.diagnose.evidence.Reader;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * What one member of a group can read, in records a second.
 *
 * <p>Only a member with a backlog reads as fast as it can, so only such a member gives a measurement. One that keeps up
 * with 500 records a second proves just that it can read at least 500. That lower bound is enough to scale in, but is
 * never a reason to scale out.
 */
final class Capacity {
    /** The median of so many measurements counts. */
    private static final int MEASUREMENTS = 7;

    /** A limit is forgotten after this time, as the code may have become faster since. */
    private static final long MEASUREMENT_LIFETIME = Duration.ofDays(7).toMillis();

    /** Two commits in a row say little about a pace, since each may have come a whole reading earlier. */
    private static final double MOST_ERROR = 0.35;

    private static final int WINDOWS_BETWEEN_RAISES = 6;

    /**
     * What is known so far. It is stored, so never rename a field.
     *
     * @param measured the last measurements, oldest first
     * @param proven the lower bound, which counts while there are none
     * @param overloadedMembers the size of the group when the present overload was first measured at that size
     * @param overloadedLimit the limit that was measured then
     * @param isShared whether the members share their limit
     * @param canCatchUp whether the group has been seen with traffic and without a backlog. One that never was may wait on purpose.
     * @param best the most that a member has been seen to read
     * @param raisedAt when the rate was last raised towards the best without a measurement
     */
    record Knowledge(
            List<Double> measured,
            long measuredAt,
            double proven,
            int overloadedMembers,
            double overloadedLimit,
            boolean isShared,
            boolean canCatchUp,
            double best,
            boolean bestWasMeasured,
            long raisedAt) {
        static final Knowledge NONE = new Knowledge(List.of(), 0, 0, 0, 0, false, false, 0, false, 0);

        boolean isMeasured() {
            return !measured.isEmpty();
        }

        /** 0 where nothing is known. */
        double rate() {
            return isMeasured() ? measured.stream().sorted().toList().get(measured.size() / 2) : proven;
        }
    }

    private final long window;
    private final Deque<Double> measured;
    private long measuredAt;
    private double proven;
    private int overloadedMembers;
    private double overloadedLimit;
    private boolean isShared;
    private boolean canCatchUp;
    private double best;
    private boolean bestWasMeasured;
    private long raisedAt;

    Capacity(Knowledge known, long window) {
        this.window = window;
        measured = new ArrayDeque<>(known.measured);
        measuredAt = known.measuredAt;
        proven = known.proven;
        overloadedMembers = known.overloadedMembers;
        overloadedLimit = known.overloadedLimit;
        isShared = known.isShared;
        canCatchUp = known.canCatchUp;
        best = known.best;
        bestWasMeasured = known.bestWasMeasured;
        raisedAt = known.raisedAt;
    }

    Knowledge knowledge() {
        return new Knowledge(
                List.copyOf(measured),
                measuredAt,
                proven,
                overloadedMembers,
                overloadedLimit,
                isShared,
                canCatchUp,
                best,
                bestWasMeasured,
                raisedAt);
    }

    /** For a group whose members are alike. */
    void learn(Timeline timeline, Evidence evidence) {
        // A quick measure that is below what members have kept up with comes from a hiccup, and not from their limit.
        if (!isMeasured()) {
            FirstOverload.pace(timeline).stream()
                    .filter(pace -> pace >= 0.85 * proven)
                    .forEach(pace -> measure(pace, timeline.now()));
        }
        Double seconds = evidence.seconds;
        if (seconds != null && 1000 * seconds >= 0.9 * timeline.periods.shortest()) {
            evidence.peerGroups().forEach(peers -> learn(peers, seconds, provenPace(timeline), timeline.now()));
        }
    }

    /**
     * What members have surely read, whenever their commits came. It is the 90th percentile, because the very best of a
     * large group may have a faster machine.
     */
    private static double provenPace(Timeline timeline) {
        double[] paces = timeline.paces().readers().stream()
                .filter(reader -> !timeline.paces().isUnsettled())
                .map(reader -> timeline.stretch(reader.partitions(), timeline.settledSince()))
                .mapToDouble(Stretch::provenPace)
                .sorted()
                .toArray();
        return paces.length == 0 ? 0 : paces[paces.length * 9 / 10];
    }

    /** The peer group's figures cover so many seconds. */
    private void learn(PeerGroup peerGroup, double seconds, double provenPace, long now) {
        List<Reader> saturated = peerGroup.saturated();
        if (saturated.isEmpty() && !peerGroup.losesGround() && peerGroup.inDoubt.isEmpty() && provenPace > 0) {
            canCatchUp = true;
            overloadedMembers = 0;
            isShared = false;
        }
        double[] paces = saturated.stream()
                .filter(reader -> !peerGroup.slow.contains(reader)
                        && requireNonNullElse(requireNonNull(reader.timing()).error(), 1.0) <= MOST_ERROR)
                .filter(reader ->
                        canCatchUp || peerGroup.overloaded.contains(reader) || peerGroup.catchingUp.contains(reader))
                .mapToDouble(reader -> reader.pace() / seconds)
                .sorted()
                .toArray();
        // A member that reads less than others are seen to is slow, and says nothing about them.
        if (paces.length > 0 && paces[paces.length / 2] >= 0.85 * provenPace) {
            measure(paces[paces.length / 2], now);
            if (peerGroup.catchingUp.isEmpty()) {
                compareWithFewer(peerGroup.readers.size(), paces[paces.length / 2]);
            }
        } else if (isMeasured() && (provenPace > 1.25 * rate() || now - measuredAt > MEASUREMENT_LIFETIME)) {
            proven = rate();
            measured.clear();
        }
        if (!isMeasured()) {
            proven = Math.max(proven, provenPace);
        }
        if (rate() > best) {
            best = rate();
            bestWasMeasured = isMeasured();
        } else if (rate() < 0.7 * best && now - Math.max(measuredAt, raisedAt) > WINDOWS_BETWEEN_RAISES * window) {
            tryAHigherRate(now);
        }
    }

    /**
     * Doubles the rate, up to the best that was ever seen. A limit far below the best may have come from a slow
     * database that has since recovered. A group that was scaled out for it has no backlog, and so would never be
     * measured again. The higher rate lets it shrink until a backlog gives a new measurement.
     */
    private void tryAHigherRate(long now) {
        proven = Math.min(best, 2 * rate());
        raisedAt = now;
        measured.clear();
        if (bestWasMeasured) {
            measured.add(proven);
        }
    }

    private void measure(double limit, long now) {
        // If raising the rate has just led to a backlog, the members really have become slower.
        if (raisedAt > measuredAt && now - raisedAt < 2 * WINDOWS_BETWEEN_RAISES * window && limit < 0.7 * rate()) {
            best = limit;
            measured.clear();
        }
        measured.addLast(limit);
        if (measured.size() > MEASUREMENTS) {
            measured.removeFirst();
        }
        measuredAt = now;
    }

    /**
     * Detects a limit that the members share, such as a database: the added members brought under a third of what they
     * should have. If 4 members read 100 records a second each and 8 read 55 each, the group gained 40 of an expected
     * 400.
     */
    private void compareWithFewer(int members, double limit) {
        if (overloadedMembers > 0 && members >= 1.2 * overloadedMembers) {
            isShared = members * limit - overloadedMembers * overloadedLimit
                    < (members - overloadedMembers) * overloadedLimit / 3;
            if (isShared) {
                return;
            }
        } else if (overloadedMembers > 0 && members > overloadedMembers) {
            return;
        }
        overloadedMembers = members;
        overloadedLimit = limit;
    }

    private boolean isMeasured() {
        return !measured.isEmpty();
    }

    private double rate() {
        return knowledge().rate();
    }
}
