package dev.allot.cluster.timeline;

import dev.allot.api.contract.LeftTopic;
import dev.allot.cluster.kafka.Snapshot;
import dev.allot.cluster.kafka.Snapshot.Shape;
import dev.allot.cluster.kafka.Snapshot.TopicRange;
import dev.allot.diagnose.evidence.PaceVerdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;

/**
 * One group over its recent readings. It has a series for each partition, so neither a rebalance nor a change of topics
 * erases anything. Partitions go by their index in the latest {@link #shape()}. Only one thread may use it.
 */
public final class Timeline {
    public final Periods periods;

    final LogHistory logs;
    final Rhythm rhythm;
    final Attendance attendance;

    /** Oldest first. */
    final List<Moment> moments = new ArrayList<>();

    Progress[] progress = {};

    /** The last reading that showed a rebalance, or other owners than the one before. */
    long rebalancedAt = Progress.NEVER;

    /** The last reading at which the group kept up, or worked off its backlog. */
    private long keptUpAt;

    /** The same, where a backlog that stays level is enough. */
    long heldItsGroundAt;

    private long levelSince;

    private final LeftTopics leftTopics = new LeftTopics();
    private long earlierRebalanceAt = Progress.NEVER;
    private long activeAt = Progress.NEVER;
    private final long beganAt;
    private Snapshot latest;
    private Paces paces;

    /** For a group that is read on its own. */
    public Timeline(Snapshot first, Periods periods) {
        this(first, periods, new LogHistory());
    }

    Timeline(Snapshot first, Periods periods, LogHistory logs) {
        this.periods = periods;
        this.logs = logs;
        rhythm = new Rhythm(periods);
        attendance = new Attendance(periods);
        beganAt = first.millis();
        keptUpAt = beganAt;
        levelSince = beganAt;
        latest = first.with(List.of());
        paces = new Paces(PaceVerdict.KEEPS_UP, false, List.of());
        add(first);
    }

    public void add(Snapshot whole) {
        Snapshot before = latest;
        long waited = longestWait();
        latest = leftTopics.without(whole);
        logs.add(latest);
        boolean hasSameLogs = alignTo(before.shape());
        if (!moments.isEmpty()) {
            noteRebalance(before.shape(), hasSameLogs);
        }
        long gap = now() - before.askedAt();
        record(Math.min(periods.window(), gap));

        boolean hasCommitted = all().anyMatch(at -> progress[at].ended != null);
        boolean hasArrivals = all().anyMatch(at -> progress[at].arrivedAt == now());
        activeAt = hasCommitted || hasArrivals || !shape().members().isEmpty() ? now() : activeAt;
        attendance.see(
                latest,
                gap,
                hasCommitted,
                waited,
                all().mapToLong(this::lag).sum(),
                all().allMatch(at -> progress[at].isUpToDate(now(), gap + periods.shortest() / 2)));
        if (hasCommitted) {
            learnRhythm();
        }
        rhythm.hasBacklog = all().anyMatch(at ->
                progress[at].lateness > periods.shortest() && now() - progress[at].lateAt <= periods.window());
        paces = Paces.of(this);
        noteCourse();
        if (presence() == Presence.ASSIGNING) {
            findLeftTopics();
        }
        prune();
    }

    /** Carries each partition's series over to the latest partitions. Returns whether those are the same as before. */
    private boolean alignTo(Shape before) {
        if (before.partitions().equals(shape().partitions()) && ids(before).equals(ids(shape()))) {
            return true;
        }
        Map<String, TopicRange> known = before.ranges().stream()
                .collect(Collectors.toMap(range -> range.topic().name(), range -> range));
        int[] indexes = new int[latest.size()];
        Progress[] aligned = new Progress[latest.size()];
        for (TopicRange range : shape().ranges()) {
            TopicRange old = known.get(range.topic().name());
            boolean isSameLog =
                    old != null && old.topic().id().equals(range.topic().id());
            for (int at = range.first(); at < range.end(); at++) {
                int index = old != null && isSameLog ? old.first() + at - range.first() : -1;
                indexes[at] = old != null && index < old.end() ? index : -1;
                aligned[at] = indexes[at] < 0 ? new Progress(now(), old != null) : progress[indexes[at]];
            }
        }
        progress = aligned;
        moments.replaceAll(moment -> moment.alignedTo(indexes));
        return false;
    }

    private static List<Uuid> ids(Shape shape) {
        return shape.topics().stream().map(Snapshot.LiveTopic::id).toList();
    }

    private void noteRebalance(Shape before, boolean hasSameLogs) {
        Shape shape = shape();
        if (shape.rebalancing()
                || before.rebalancing()
                || !shape.members().equals(before.members())
                || (hasSameLogs && !shape.owners().equals(before.owners()))) {
            earlierRebalanceAt = before.rebalancing() ? earlierRebalanceAt : rebalancedAt;
            rebalancedAt = now();
        }
    }

    private void record(long gap) {
        long[] committed = new long[progress.length];
        float[] delays = new float[progress.length];
        for (int at = 0; at < progress.length; at++) {
            delays[at] = (float) progress[at].see(latest, at, gap, this);
            committed[at] = progress[at].unread.committed;
        }
        // Groups share the array of a topic's ends, so it is copied only to take out one that is not believed.
        long[] ends = all().allMatch(at -> progress[at].unread.isKnown || latest.ends()[at] < 0)
                ? latest.ends()
                : all().mapToLong(at -> progress[at].unread.isKnown ? latest.ends()[at] : Snapshot.UNKNOWN)
                        .toArray();
        Moment moment = new Moment(latest.askedAt(), now(), shape(), committed, ends, delays);
        moments.add(moments.isEmpty() ? moment : moment.sharing(moments.get(moments.size() - 1)));
    }

    /**
     * A wait shows the rhythm only if nothing else explains it. A rebalance does, and so does a reader that was busy
     * with a backlog in its other partitions.
     */
    private void learnRhythm() {
        for (int[] held : presence() == Presence.MEMBERS ? shape().held() : new int[][] {all().toArray()}) {
            boolean isLate = Arrays.stream(held).anyMatch(at -> progress[at].isLate());
            long otherCommit = Arrays.stream(held)
                    .mapToLong(
                            at -> progress[at].ended == null ? progress[at].committedAt : progress[at].committedBefore)
                    .reduce(Progress.NEVER, Math::max);
            for (int at : held) {
                Progress.Wait wait = progress[at].ended;
                if (wait != null
                        && wait.from() > rebalancedAt
                        && (!isLate || otherCommit <= wait.from())
                        && now() - moments.get(moments.size() - 2).millis() <= periods.window()) {
                    rhythm.learn(progress[at], wait, now());
                }
            }
        }
    }

    private void noteCourse() {
        boolean isUnstuck = paces.stuck().findAny().isEmpty();
        levelSince = paces.overall() == PaceVerdict.LEVEL_BACKLOG ? levelSince : now();
        boolean staysLevel = now() - levelSince >= periods.hold();
        rhythm.seeDelay(staysLevel ? oldestAge() : 0, now());
        keptUpAt = isUnstuck && paces.overall().copes() ? now() : keptUpAt;
        heldItsGroundAt = isUnstuck && staysLevel ? now() : Math.max(keptUpAt, heldItsGroundAt);
    }

    /**
     * Readers without members have left a topic if they read others and none of it. If they were seen to read it, and records
     * wait in only one partition, that is taken to be stuck.
     */
    private void findLeftTopics() {
        BitSet stuck = paces.stuck().collect(BitSet::new, BitSet::set, BitSet::or);
        for (TopicRange range : stuck.isEmpty() ? List.<TopicRange>of() : shape().ranges()) {
            boolean wasRead = range.indexes().anyMatch(at -> progress[at].committedAt > Progress.NEVER);
            long unreadFor = lastCommit(all().toArray())
                    - Math.max(beganAt, lastCommit(range.indexes().toArray()));
            if (range.indexes().anyMatch(stuck::get)
                    && unreadFor > patience(range.first()) / 3
                    && (!wasRead || range.indexes().filter(at -> lag(at) > 0).count() > 1)) {
                leftTopics.leave(latest, range, wasRead);
            }
        }
    }

    /** Beyond the window it keeps only what a group that commits rarely needs: each commit, and the reading before it. */
    private void prune() {
        moments.removeIf(moment -> moment.millis() < now() - horizon());
        for (int at = moments.size() - 2; at > 0; at--) {
            if (moments.get(at).millis() < now() - 1.01 * periods.window()
                    && !moments.get(at).hasCommitsSince(moments.get(at - 1))
                    && !moments.get(at + 1).hasCommitsSince(moments.get(at))) {
                moments.remove(at);
            }
        }
    }

    /** How far back the moments reach. A slow trend takes longer to show than a window, and so does one in rare commits. */
    long horizon() {
        long windows = now() - keptUpAt > periods.shortest() ? 3 : 1;
        return Math.min(periods.longTime(), Math.max(windows * periods.window() * 101 / 100, 4 * rhythm.usual()));
    }

    public long now() {
        return latest.millis();
    }

    /** For how long it has followed the group. */
    public long age() {
        return now() - beganAt;
    }

    public Shape shape() {
        return latest.shape();
    }

    public Presence presence() {
        return attendance.presence;
    }

    public Paces paces() {
        return paces;
    }

    public List<LeftTopic> leftTopics() {
        return leftTopics.found;
    }

    public IntStream all() {
        return IntStream.range(0, progress.length);
    }

    /** The latest moment that is at least so much older than the last, or else the first. */
    public Moment before(long millis) {
        int at = moments.size() - 1;
        // Readings are never quite on time.
        while (at > 0 && moments.get(at).millis() > now() - 0.98 * millis) {
            at--;
        }
        return moments.get(at);
    }

    /** The readings from the given time on. */
    public Stretch stretch(int[] partitions, long since) {
        return new Stretch(this, partitions, since);
    }

    /** Since when the partitions have had their present owners, as far back as the window. */
    public long settledSince() {
        return Math.max(rebalancedAt, before(periods.window()).millis());
    }

    public boolean hasRebalanced() {
        return rebalancedAt > Progress.NEVER;
    }

    boolean keepsRebalancing() {
        return now() - earlierRebalanceAt <= horizon();
    }

    /** Whether any moment since the given time had other members. */
    public boolean membersChangedSince(long time) {
        return moments.stream()
                .anyMatch(moment ->
                        moment.millis() >= time && !moment.shape().members().equals(shape().members()));
    }

    /** Whether nothing has arrived or been committed, and no member has been there, for the given time. */
    public boolean isQuietFor(long millis) {
        return now() - activeAt > millis;
    }

    /** Whether it has lately lost its offsets, and records wait for it. */
    public boolean hasVanishedWithALag() {
        return presence() == Presence.GONE && recordsWait() && now() - attendance.since <= periods.longTime();
    }

    /** Whether the latest reading gave every log's end. */
    public boolean knowsAllEnds() {
        return all().allMatch(at -> progress[at].unread.isKnown);
    }

    /** With the offsets that are in doubt, and as of the last end that is known. */
    public long lag(int partition) {
        return progress[partition].unread.lag();
    }

    public boolean hasCommit(int partition) {
        return progress[partition].unread.committed >= 0;
    }

    /** Whether the partition has a commit, and its log end is known. */
    public boolean showsPace(int partition) {
        return progress[partition].showsPace();
    }

    /** Whether records surely wait. */
    public boolean recordsWait() {
        return all().anyMatch(at -> progress[at].unread.waits());
    }

    /** Of the oldest record that surely waits, in milliseconds. While lookups go on, that is the least that it can be. */
    public long oldestAge() {
        return all().mapToLong(this::ageOf).max().orElse(0);
    }

    long ageOf(int partition) {
        Unread unread = progress[partition].unread;
        return unread.waits() ? logs.age(shape().partitions().get(partition), unread.firstSure, now()) : 0;
    }

    /** Tells the log history what this group still needs, at a reading that lacks it. */
    void keepAges() {
        shape().topics().forEach(topic -> logs.keep(topic.name()));
        all().forEach(this::ageOf);
    }

    boolean hasLeader(int partition) {
        return latest.ends()[partition] != Snapshot.NO_LEADER;
    }

    long longestWait() {
        return all().filter(at -> !progress[at].mayBeAborted())
                .mapToLong(at -> progress[at].waited(now()))
                .max()
                .orElse(0);
    }

    long lastCommit(int[] partitions) {
        return Arrays.stream(partitions)
                .mapToLong(at -> progress[at].committedAt)
                .reduce(Progress.NEVER, Math::max);
    }

    /** A partition that has neither a commit nor an owner may be new, and readers look for those only now and then. */
    long patience(int partition) {
        return hasCommit(partition) || shape().owners().get(partition) >= 0
                ? rhythm.patience(progress[partition])
                : Math.max(periods.firstPatience(), rhythm.patience(progress[partition]));
    }

    /** Whether records have waited in a partition for so long that its commit is not coming. */
    boolean isOverdue(int partition) {
        return progress[partition].waited(now()) > patience(partition);
    }

    /** Whether records wait in a partition that has no commit, or that stands at an open transaction. */
    public boolean isUnread(int partition) {
        Progress own = progress[partition];
        return hasCommit(partition)
                ? now() - own.heldSince > periods.shortest()
                : own.waited(now()) > periods.shortest();
    }

    /** Whether they have waited for longer than any that were seen to be committed. */
    boolean isUnusuallyLate(int partition) {
        return progress[partition].waited(now()) > 1.25 * rhythm.usual(progress[partition]) + periods.shortest() / 4.0;
    }
}
