package dev.allot.cluster.scale;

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

    private static final int WINDOWS_BETWEEN_RAISES = 6;

    private final Deque<Double> measured = new ArrayDeque<>();
    private long measuredAt;
    private double proven;

    /** The size of the group, and the limit, when the present overload was first measured at that size. */
    private int overloadedMembers;

    private double overloadedLimit;
    private boolean isShared;

    /** Whether the group has been seen with traffic and without a backlog. One that never was may wait on purpose. */
    private boolean canCatchUp;

    /** The most that a member has been seen to read, and whether that was its limit. */
    private double best;

    private boolean bestWasMeasured;

    /** When the rate was last raised towards the best without a measurement. */
    private long raisedAt;

    private final long window;

    Capacity(long window) {
        this.window = window;
    }

    /** The peer group's figures cover so many seconds. */
    void learn(PeerGroup peerGroup, double seconds, long now) {
        List<Reader> saturated = peerGroup.saturated();
        if (saturated.isEmpty()
                && !peerGroup.losesGround()
                && peerGroup.inDoubt.isEmpty()
                && peerGroup.provenPace() > 0) {
            canCatchUp = true;
            overloadedMembers = 0;
            isShared = false;
        }
        double[] paces = saturated.stream()
                .filter(reader -> !peerGroup.slow.contains(reader))
                .filter(reader ->
                        canCatchUp || peerGroup.overloaded.contains(reader) || peerGroup.catchingUp.contains(reader))
                .mapToDouble(reader -> reader.pace() / seconds)
                .sorted()
                .toArray();
        // A member that reads less than others are seen to is slow, and says nothing about them.
        if (paces.length > 0 && paces[paces.length / 2] >= 0.85 * peerGroup.provenPace() / seconds) {
            measure(paces[paces.length / 2], now);
            if (peerGroup.catchingUp.isEmpty()) {
                compareWithFewer(peerGroup.readers.size(), paces[paces.length / 2]);
            }
        } else if (isMeasured()
                && (peerGroup.provenPace() / seconds > 1.25 * rate() || now - measuredAt > MEASUREMENT_LIFETIME)) {
            proven = rate();
            measured.clear();
        }
        if (!isMeasured()) {
            proven = Math.max(proven, peerGroup.provenPace() / seconds);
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

    boolean isMeasured() {
        return !measured.isEmpty();
    }

    boolean isShared() {
        return isShared;
    }

    /** 0 where nothing is known. */
    double rate() {
        return isMeasured() ? measured.stream().sorted().toList().get(measured.size() / 2) : proven;
    }
}
