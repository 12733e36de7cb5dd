package dev.allot.cluster.timeline;

import dev.allot.cluster.kafka.Snapshot;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Follows a group's {@link Presence} from reading to reading. */
final class Attendance {
    private final Periods periods;

    Presence presence = Presence.UNKNOWN;

    /** When the present state began. */
    long since;

    /** How long records had waited when the members last came. */
    long absence;

    /** The lag before the members last came. */
    private long gathered;

    private long lagBefore;

    /** Since when it has been caught up without a break, in its present state. */
    private long caughtUpAt;

    private long committedAt = Progress.NEVER;
    private int shortRuns;
    private boolean hadMembers;
    private boolean hadOffsets;

    /** The fields of the same names. */
    record Memory(Presence presence, long since, long absence, int shortRuns, boolean hadMembers, boolean hadOffsets) {}

    Attendance(Periods periods, @Nullable Memory memory) {
        this.periods = periods;
        if (memory != null) {
            presence = memory.presence;
            since = memory.since;
            absence = memory.absence;
            shortRuns = memory.shortRuns;
            hadMembers = memory.hadMembers;
            hadOffsets = memory.hadOffsets;
        }
    }

    Memory memory() {
        return new Memory(presence, since, absence, shortRuns, hadMembers, hadOffsets);
    }

    /**
     * @param gap the time since the reading before
     * @param waited the longest that records had waited for a commit by the reading before
     * @param isCaughtUp whether no commit has left a backlog, and no record is older than a little while
     */
    void see(Snapshot now, long gap, boolean hasCommitted, long waited, long lag, boolean isCaughtUp) {
        boolean hasOffsets = Arrays.stream(now.committed()).anyMatch(offset -> offset >= 0);
        hadOffsets |= hasOffsets;
        Presence next = !now.shape().members().isEmpty()
                ? Presence.MEMBERS
                : hadOffsets && !hasOffsets
                        ? Presence.GONE
                        : withoutMembers(now.millis(), gap, hasCommitted, isCaughtUp || lag <= gathered / 4);
        if (next == Presence.MEMBERS && presence != next) {
            // Before its first members, it is not known for how long they waited. A run can be missed in part, too.
            absence = !hadMembers ? periods.firstPatience() : shortRuns > 0 && waited < absence / 2 ? absence : waited;
            hadMembers = true;
            gathered = lagBefore;
            committedAt = Progress.NEVER;
        }
        // The members after a long gap may be those of another run.
        boolean isNew = next != presence || (next == Presence.MEMBERS && gap > periods.window());
        since = isNew ? now.millis() : since;
        caughtUpAt = !isCaughtUp ? Long.MAX_VALUE : isNew ? now.millis() : Math.min(caughtUpAt, now.millis());
        presence = next;
        lagBefore = lag;
    }

    private Presence withoutMembers(long now, long gap, boolean hasCommitted, boolean isCaughtUp) {
        return switch (presence) {
            case MEMBERS -> {
                boolean wasShort = (isCaughtUp || gap > periods.window())
                        && now - gap - since <= absence / 2
                        && now - gap - Math.min(now, caughtUpAt) <= periods.shortest();
                shortRuns = wasShort ? shortRuns + 1 : 0;
                yield shortRuns == 0 ? Presence.STOPPED : shortRuns == 1 ? Presence.UNKNOWN : Presence.BETWEEN_RUNS;
            }
            case UNKNOWN, STOPPED, BETWEEN_RUNS, GONE ->
                hasCommitted && commitsOnItsOwn(now) ? Presence.ASSIGNING : presence;
            case ASSIGNING -> presence;
        };
    }

    /** After members, one commit without any may be an operator's reset, or that of a run between two readings. */
    private boolean commitsOnItsOwn(long now) {
        long before = committedAt;
        committedAt = now;
        return !hadMembers || now - before <= periods.window() * 3 / 2;
    }
}
