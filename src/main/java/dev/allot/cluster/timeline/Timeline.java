package dev.allot.cluster.timeline;

import dev.allot.api.contract.LeftTopic;
import dev.allot.cluster.kafka.Snapshot;
import dev.allot.cluster.kafka.Snapshot.Shape;
import dev.allot.cluster.kafka.Snapshot.TopicRange;
import dev.allot.diagnose.evidence.PaceVerdict;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * One group over its recent readings. It has a series for each partition, so neither a rebalance nor a change of topics
 * erases anything. Partitions go by their index in the latest {@link #shape()}. Only one thread may use it.
 */
public final class Timeline {
    public final Periods periods;

    final LogHistory logs;
    final Rhythm rhythm;
    final Attendance attendance;

    final Standing standing;
    final Moments moments = new Moments();

    Progress[] progress = {};

    final LeftTopics leftTopics;

    /** What an earlier Allot learnt, if this timeline began from that. */
    private final @Nullable Habits habits;

    long activeAt;
    private final long beganAt;
    private Snapshot latest;
    private Paces paces;

    /** For a group that is read on its own. */
    public Timeline(Snapshot first, Periods periods) {
        this(first, periods, new LogHistory(), null);
    }

    Timeline(Snapshot first, Periods periods, LogHistory logs, @Nullable Habits habits) {
        this.habits = habits;
        this.periods = periods;
        this.logs = logs;
        rhythm = new Rhythm(periods, habits == null ? null : habits.rhythm());
        attendance = new Attendance(periods, habits == null ? null : habits.attendance());
        leftTopics = new LeftTopics(habits);
        activeAt = habits == null ? Progress.NEVER : habits.activeAt();
        logs.transactional.addAll(habits == null ? Set.of() : habits.transactional());
        beganAt = first.millis();
        standing = new Standing(beganAt);
        latest = first.with(List.of());
        paces = new Paces(PaceVerdict.KEEPS_UP, false, List.of());
        add(first);
    }

    public void add(Snapshot whole) {
        Snapshot before = latest;
        long waited = longestWait();
        latest = leftTopics.without(whole);
        logs.add(latest);
        alignTo(before.shape());
        if (age() > 0) {
            standing.see(before.shape(), shape(), now());
        }
        long gap = now() - before.askedAt();
        record(Math.min(periods.window(), gap));

        boolean hasCommitted = hasCommitted();

        activeAt = hasCommitted || hasArrivals() || !shape().members().isEmpty() ? now() : activeAt;
        attendance.see(
                latest,
                gap,
                hasCommitted,
                waited,
                all().mapToLong(this::lag).sum(),
                all().allMatch(at -> progress[at].isUpToDate(now(), gap + periods.shortest() / 2)));
        if (hasCommitted && gap <= periods.window()) {
            rhythm.learn(this);
        }
        rhythm.hasBacklog = all().anyMatch(at ->
                progress[at].lateness > periods.shortest() && now() - progress[at].lateAt <= periods.window());
        paces = Paces.of(this);
        rhythm.seeDelay(standing.see(paces, now(), periods.hold()) ? oldestAge() : paces.commonDelay(), now());
        if (presence() == Presence.ASSIGNING) {
            leftTopics.findUnread(this, latest);
        }
        moments.prune(periods.window(), horizon());
    }

    /** Carries each partition's series over to the latest partitions.  */
    private void alignTo(Shape before) {
        if (before.partitions().equals(shape().partitions()) && ids(before).equals(ids(shape()))) {
            return;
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
                // All the records of a partition that is made during the watch are meant for the group.
                long place = old != null
                        ? 0
                        : habits != null && age() == 0
                                ? habits.placeIn(shape().partitions().get(at))
                                : -1;
                aligned[at] = indexes[at] < 0 ? new Progress(now(), place) : progress[indexes[at]];
            }
        }
        progress = aligned;
        moments.alignTo(indexes);
    }

    private static List<Uuid> ids(Shape shape) {
        return shape.topics().stream().map(Snapshot.LiveTopic::id).toList();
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
        moments.add(new Moment(latest.askedAt(), now(), shape(), committed, ends, delays));
    }

    /** How far back the moments reach. A slow trend takes longer to show than a window, and so does one in rare commits. */
    long horizon() {
        long windows = now() - standing.keptUpAt > periods.shortest() ? 3 : 1;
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
        return moments.before(millis);
    }

    /** The readings from the given time on. */
    public Stretch stretch(int[] partitions, long since) {
        return new Stretch(this, partitions, since);
    }

    /** Since when the partitions have had their present owners, as far back as the window. */
    public long settledSince() {
        return Math.max(standing.rebalancedAt, before(periods.window()).millis());
    }

    public boolean hasRebalanced() {
        return standing.rebalancedAt > Progress.NEVER;
    }

    boolean keepsRebalancing() {
        return now() - standing.earlierRebalanceAt <= horizon();
    }

    /** Whether any moment since the given time had other members. */
    public boolean membersChangedSince(long time) {
        return moments.all.stream()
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

    /** Whether records have come since the reading before. */
    public boolean hasArrivals() {
        return all().anyMatch(at -> progress[at].arrivedAt == now());
    }

    /** Whether the latest reading shows a commit. */
    public boolean hasCommitted() {
        return all().anyMatch(at -> progress[at].ended != null);
    }

    /** Whether some reader has reached an open transaction. */
    public boolean standsAtATransaction() {
        return all().anyMatch(at -> progress[at].unread.isAtATransaction());
    }

    /** Whether records wait, and all are known to have come within the given time. */
    public boolean waitsOnlyFor(long millis) {
        return recordsWait()
                && oldestAge() < millis
                && all().filter(at -> progress[at].unread.waits())
                        .allMatch(at -> logs.knowsAge(shape().partitions().get(at), progress[at].unread.firstSure));
    }

    /** A number that changes when records arrive. */
    public long endSum() {
        return all().mapToLong(at -> progress[at].unread.end).sum();
    }

    public Habits habits() {
        return Habits.of(this);
    }

    /** The longest time for which some partition's committed offset has not been seen to move. */
    public long longestWithoutCommit() {
        return all().filter(this::hasCommit)
                .mapToLong(at -> now() - progress[at].committedAt)
                .max()
                .orElse(0);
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

    public long ageOf(int partition) {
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
