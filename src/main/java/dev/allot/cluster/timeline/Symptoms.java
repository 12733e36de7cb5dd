package dev.allot.cluster.timeline;

import dev.allot.api.contract.Condition;
import dev.allot.diagnose.evidence.PaceVerdict;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * The {@link Condition conditions} of a live group's partitions. A watch reports most of them only once the group's
 * rhythm rules out that they will pass. A short sample has no time for that, and reports what it sees.
 */
public final class Symptoms {
    /** From this share of its topic's retention on, an unread record will soon be deleted. */
    private static final double NEAR_RETENTION = 0.8;

    /** Without any other sign, a partition is reported only if so many records are at stake. */
    private static final int MANY = 1000;

    private final Timeline timeline;
    private final boolean isWatched;

    /** The partitions whose reader does not work off what waits. */
    private final BitSet neglected = new BitSet();

    private final BitSet stuck = new BitSet();

    private Symptoms(Timeline timeline, boolean isWatched) {
        this.timeline = timeline;
        this.isWatched = isWatched;
        Paces paces = timeline.paces();
        if (!paces.isUnsettled()) {
            paces.stuck().forEach(stuck::set);
        }
        neglected.or(stuck);
        paces.readers().stream()
                .filter(reader -> reader.verdict().losesGround())
                .flatMapToInt(reader -> Arrays.stream(reader.partitions()))
                .forEach(neglected::set);
        if (paces.readers().isEmpty() && paces.overall() == PaceVerdict.SILENT) {
            neglected.set(0, timeline.progress.length);
        }
    }

    public static Symptoms ofWatch(Timeline timeline) {
        return new Symptoms(timeline, true);
    }

    public static Symptoms ofSample(Timeline timeline) {
        return new Symptoms(timeline, false);
    }

    public IntStream where(Condition condition) {
        return timeline.all().filter(at -> has(condition, at));
    }

    private boolean has(Condition condition, int at) {
        Progress progress = timeline.progress[at];
        Unread unread = progress.unread;
        return switch (condition) {
            case NOT_COMMITTED -> isUncommitted(at);
            case PAST_END -> unread.isPastEnd && (isWatched ? timeline.isOverdue(at) : unread.isKnown);
            case OFFLINE -> isOffline(at);
            case OPEN_TRANSACTION -> waitsForATransaction(progress);
            case NEAR_RETENTION ->
                (!isWatched || neglected.get(at)) ? isNearRetention(at) : (progress.isLate() && hasLostRecords(at));
            case STANDING_STILL ->
                isWatched && (stuck.get(at) || (!isOwned(at) && hasMembers() && timeline.isOverdue(at)));
            case PERHAPS_ABORTED ->
                isWatched && hasReaders() && progress.showsPace() && timeline.isOverdue(at) && progress.mayBeAborted();
            case UNMEASURED -> unread.isKnown ? !isWatched && wentBack(at) : !isOffline(at);
            case NOT_SHOWN, MOST_WRITTEN -> false;
        };
    }

    private boolean isOwned(int at) {
        return timeline.shape().owners().get(at) >= 0;
    }

    private boolean hasMembers() {
        return timeline.presence() == Presence.MEMBERS;
    }

    private boolean hasReaders() {
        return hasMembers() || timeline.presence() == Presence.ASSIGNING;
    }

    private boolean isOffline(int at) {
        return !timeline.hasLeader(at) && (!isWatched || hasReaders());
    }

    private boolean isUncommitted(int at) {
        Unread unread = timeline.progress[at].unread;
        if (unread.committed >= 0 || unread.isPastEnd || !hasReaders() || (hasMembers() && !isOwned(at))) {
            return false;
        }
        return unread.waits() ? !isWatched || timeline.isOverdue(at) : isOwned(at) && unread.lag() >= MANY;
    }

    private boolean wentBack(int at) {
        Moment first = timeline.moments.all.get(0);
        Unread unread = timeline.progress[at].unread;
        return unread.committed >= 0
                && (unread.committed < first.committed()[at] - 100 || unread.end < first.ends()[at]);
    }

    /**
     * Some transaction is open at most moments, and Flink keeps one open from checkpoint to checkpoint. A broker aborts
     * each after 15 minutes by default, so a watch waits about that long.
     */
    private boolean waitsForATransaction(Progress progress) {
        long held = timeline.now() - progress.heldSince;
        if (!progress.unread.isAtATransaction()) {
            return false;
        } else if (isWatched) {
            return held > timeline.periods.firstPatience();
        }
        return held >= timeline.age() && progress.unread.undecided() >= (timeline.age() == 0 ? MANY : 10);
    }

    /** Whether some have been deleted unread, or are old, or lie in the oldest tenth of the log under a large lag. */
    private boolean isNearRetention(int at) {
        Unread unread = timeline.progress[at].unread;
        if (!mayLoseRecords(at)) {
            return false;
        }
        Moment first = timeline.moments.all.get(0);
        boolean shrinks = unread.end - unread.committed < first.ends()[at] - first.committed()[at];
        boolean isAtTheStart = unread.start > 0
                && unread.lag() >= 10 * MANY
                && unread.committed - unread.start < (unread.end - unread.start) / 10;
        return hasLostRecords(at)
                || (!shrinks
                        && (isAtTheStart || timeline.ageOf(at) >= NEAR_RETENTION * timeline.logs.retention(topic(at))));
    }

    private boolean hasLostRecords(int at) {
        Unread unread = timeline.progress[at].unread;
        return mayLoseRecords(at) && unread.committed < unread.start - 2;
    }

    /** Kafka Streams' TaskManager deletes what has been read of a repartition topic, so its commits are near the start. */
    private boolean mayLoseRecords(int at) {
        return timeline.progress[at].unread.waits()
                && timeline.hasCommit(at)
                && !topic(at).endsWith("-repartition");
    }

    private String topic(int at) {
        return timeline.shape().partitions().get(at).topic();
    }
}
