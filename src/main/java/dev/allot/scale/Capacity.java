package dev.allot.scale;

import dev.allot.evidence.PeerGroup;
import dev.allot.evidence.Reader;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * What one member of a group can read, in records a second. Only a member with a backlog shows that. One that keeps up
 * shows just what it can read at least, which is enough to scale in but never a reason to scale out.
 */
final class Capacity {
    /** The median of so many measurements counts. */
    private static final int MEASUREMENTS = 7;

    /** A limit is forgotten after this time, as the code may have become faster since. */
    private static final long LASTS = Duration.ofDays(7).toMillis();

    private static final int TRUST_WINDOWS = 6;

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

    /** When the rate was last raised towards the best, on trust. */
    private long trustedAt;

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
        } else if (isMeasured() && (peerGroup.provenPace() / seconds > 1.25 * rate() || now - measuredAt > LASTS)) {
            proven = rate();
            measured.clear();
        }
        if (!isMeasured()) {
            proven = Math.max(proven, peerGroup.provenPace() / seconds);
        }
        if (rate() > best) {
            best = rate();
            bestWasMeasured = isMeasured();
        } else if (rate() < 0.7 * best && now - Math.max(measuredAt, trustedAt) > TRUST_WINDOWS * window) {
            trustAgain(now);
        }
    }

    /**
     * A limit far below the best may have come from a slow database that has since recovered. A group that has been scaled
     * out for it never shows that, so the rate is raised step by step until a backlog says otherwise.
     */
    private void trustAgain(long now) {
        proven = Math.min(best, 2 * rate());
        trustedAt = now;
        measured.clear();
        if (bestWasMeasured) {
            measured.add(proven);
        }
    }

    private void measure(double limit, long now) {
        // If trust has just led to a backlog, the members really have become slower.
        if (trustedAt > measuredAt && now - trustedAt < 2 * TRUST_WINDOWS * window && limit < 0.7 * rate()) {
            best = limit;
            measured.clear();
        }
        measured.addLast(limit);
        if (measured.size() > MEASUREMENTS) {
            measured.removeFirst();
        }
        measuredAt = now;
    }

    /** If more members brought under a third of what they should have, they wait for something that they share. */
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
