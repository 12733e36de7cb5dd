package dev.allot.cluster.steer;

import dev.allot.cluster.kafka.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Finds each member's {@link ReadInterval}s in snapshots that have the same owners, and the traffic that it has to
 * read.
 */
final class ReadIntervals {
    /** Whatever the timing, a member's speed varies by this share. */
    private static final double LEAST_ERROR = 0.02;

    private static final int MOST_PARTS = 4;
    /** So many waiting records are no backlog. */
    private static final int FEW = 50;

    final List<ReadInterval> all = new ArrayList<>();

    /** By index: the members that have had a backlog for long enough, under traffic that is no mere burst. */
    final BitSet behind = new BitSet();

    /** Whether records wait for a member that commits nothing, or in a partition that is stuck. */
    boolean isHeldUp;

    /** By partition: records a second. */
    final double[] rates;

    private final List<Snapshot> snapshots;
    private final Snapshot last;
    /** The mean time between two snapshots, in milliseconds. */
    private final double gap;

    /** A backlog counts once it has lasted for so many milliseconds. */
    ReadIntervals(List<Snapshot> snapshots, long lasting) {
        this.snapshots = snapshots;
        last = snapshots.get(snapshots.size() - 1);
        gap = (last.millis() - snapshots.get(0).millis()) / (snapshots.size() - 1.0);
        int[][] held = last.shape().held();
        double[] overall = Snapshot.arrivalRates(snapshots.get(0), last);
        long since = 0;
        for (int member = 0; member < held.length; member++) {
            String id = last.shape().members().get(member).id();
            int[] own = held[member];
            List<Snapshot> busy = sinceCaughtUp(own);
            List<Snapshot> commits = commits(own, busy);
            boolean hasLasted = last.millis() - busy.get(0).millis() >= lasting;
            if (hasLasted && (commits.isEmpty() || onlyStillPartitionsWait(own, commits))) {
                isHeldUp = true;
            } else if (commits.size() >= 2) {
                addBusy(id, own, commits);
                if (last.millis() - commits.get(0).millis() >= lasting && isSteady(own, commits.get(0))) {
                    behind.set(member);
                    since = Math.max(since, last.millis() - commits.get(0).millis());
                }
            } else if (commits.isEmpty()
                    && busy.get(0).millis() > snapshots.get(0).millis()) {
                // It has read all that came, which log ends show more exactly than commits do.
                double[] arrived =
                        Arrays.stream(own).mapToDouble(at -> overall[at]).toArray();
                all.add(new ReadInterval(id, own, arrived, false, error(snapshots.get(0), busy.get(0))));
            }
        }
        rates = since == 0 ? overall : Snapshot.arrivalRates(Snapshot.before(snapshots, since), last);
    }

    /**
     * The snapshots since the member last was caught up, or all of them if it never was. It is caught up when little
     * more waits than arrives between two snapshots.
     */
    private List<Snapshot> sinceCaughtUp(int[] held) {
        int at = snapshots.size() - 1;
        while (at > 0 && !isCaughtUp(held, snapshots.get(at))) {
            at--;
        }
        return snapshots.subList(at, snapshots.size());
    }

    private boolean isCaughtUp(int[] held, Snapshot now) {
        double perMilli = grown(held, snapshots.get(0), last, Snapshot::ends)
                / (double) (last.millis() - snapshots.get(0).millis());
        return Arrays.stream(held).mapToLong(now::lag).sum() <= 1.25 * gap * perMilli + FEW;
    }

    private static List<Snapshot> commits(int[] held, List<Snapshot> stretch) {
        return IntStream.range(1, stretch.size())
                .filter(at -> grown(held, stretch.get(at - 1), stretch.get(at), Snapshot::committed) > 0)
                .mapToObj(stretch::get)
                .toList();
    }

    /** A stuck partition keeps its member from catching up, though that member has time for all its others. */
    private boolean onlyStillPartitionsWait(int[] held, List<Snapshot> commits) {
        int[] moving = Arrays.stream(held)
                .filter(at -> last.committed()[at] != commits.get(0).committed()[at])
                .toArray();
        return commits.size() >= 2
                && moving.length < held.length
                && commits.stream().allMatch(commit -> isCaughtUp(moving, commit));
    }

    /** A member with a backlog reads its partitions in turns, so the parts of its time tell their costs apart. */
    private void addBusy(String id, int[] held, List<Snapshot> commits) {
        int spans = commits.size() - 1;
        int parts = Math.min(MOST_PARTS, spans);
        addBusy(id, held, commits.get(0), commits.get(spans));
        for (int part = 0; parts > 1 && part < parts; part++) {
            addBusy(id, held, commits.get(part * spans / parts), commits.get((part + 1) * spans / parts));
        }
    }

    private void addBusy(String id, int[] held, Snapshot from, Snapshot to) {
        all.add(new ReadInterval(id, held, rates(held, from, to), true, error(from, to)));
    }

    /** Each commit came at some time since the snapshot before the one that shows it. */
    private double error(Snapshot from, Snapshot to) {
        return Math.hypot(LEAST_ERROR, 0.5 * gap / (to.millis() - from.millis()));
    }

    private boolean isSteady(int[] held, Snapshot from) {
        Snapshot middle = Snapshot.before(snapshots, (last.millis() - from.millis()) / 3);
        double lately = grown(held, middle, last, Snapshot::ends) / (double) (last.millis() - middle.millis());
        double throughout = grown(held, from, last, Snapshot::ends) / (double) (last.millis() - from.millis());
        return lately >= 0.7 * throughout && lately <= 1.5 * throughout;
    }

    private static long grown(int[] held, Snapshot from, Snapshot to, Function<Snapshot, long[]> offsets) {
        return Arrays.stream(held)
                .mapToLong(at -> Snapshot.growth(offsets.apply(from)[at], offsets.apply(to)[at]))
                .sum();
    }

    private static double[] rates(int[] held, Snapshot from, Snapshot to) {
        return Arrays.stream(held)
                .mapToDouble(at ->
                        Snapshot.growth(from.committed()[at], to.committed()[at]) * 1e3 / (to.millis() - from.millis()))
                .toArray();
    }
}
