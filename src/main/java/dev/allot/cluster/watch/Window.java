package dev.allot.cluster.watch;

import dev.allot.api.contract.Condition;
import dev.allot.cluster.kafka.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One group's recent snapshots, which all have the same partitions, and what it has left to read. */
final class Window {
    /** From this share of its topic's retention on, an unread record will soon be deleted. */
    private static final double NEAR_RETENTION = 0.8;

    private final Periods periods;
    private final List<Snapshot> snapshots = new ArrayList<>();
    private List<UnreadRecords> unread = List.of();

    /** The topics that the group has been seen to read to their very end. */
    private final Set<String> readToTheEnd = new HashSet<>();

    Window(Periods periods) {
        this.periods = periods;
    }

    void add(Snapshot fresh, Ages ages) {
        Snapshot now = snapshots.isEmpty() ? fresh : fresh.sharing(latest());
        if (snapshots.isEmpty() || !hasTheSameLogs(now.shape(), latest().shape())) {
            startAgain(now);
        }
        snapshots.add(now);
        snapshots.removeIf(old -> old.millis() < now.millis() - periods.window() * 1.01);
        List<TopicPartition> partitions = now.shape().partitions();
        for (int at = 0; at < now.size(); at++) {
            if (!now.shape().members().isEmpty() && unread.get(at).reachesTheEnd(now, at)) {
                readToTheEnd.add(partitions.get(at).topic());
            }
        }
        ages.add(now);
        for (int at = 0; at < now.size(); at++) {
            unread.get(at).see(now, at, readToTheEnd.contains(partitions.get(at).topic()));
            if (unread.get(at).lag() > 0) {
                ages.expect(partitions.get(at), unread.get(at).firstUnread);
            }
        }
    }

    private static boolean hasTheSameLogs(Snapshot.Shape one, Snapshot.Shape other) {
        return one.partitions().equals(other.partitions())
                && IntStream.range(0, one.topics().size())
                        .allMatch(at -> one.topics()
                                .get(at)
                                .id()
                                .equals(other.topics().get(at).id()));
    }

    /** A topic came, went or grew. The others' partitions keep their progress. */
    private void startAgain(Snapshot now) {
        Map<TopicPartition, UnreadRecords> known = new HashMap<>();
        for (int at = 0; at < unread.size(); at++) {
            known.put(latest().shape().partitions().get(at), unread.get(at));
        }
        unread = now.shape().partitions().stream()
                .map(partition -> known.getOrDefault(partition, new UnreadRecords(now.millis())))
                .toList();
        readToTheEnd.retainAll(
                now.shape().topics().stream().map(Snapshot.LiveTopic::name).collect(Collectors.toSet()));
        snapshots.clear();
    }

    Snapshot latest() {
        return snapshots.get(snapshots.size() - 1);
    }

    List<Snapshot> all() {
        return List.copyOf(snapshots);
    }

    boolean isLongEnough(List<Snapshot> stretch) {
        return !stretch.isEmpty() && latest().millis() - stretch.get(0).millis() >= 0.98 * periods.shortest();
    }

    /** The snapshots since the last rebalance. Only these show each member's pace. */
    List<Snapshot> settled() {
        int first = snapshots.size() - 1;
        while (first > 0 && snapshots.get(first - 1).shape().equals(latest().shape())) {
            first--;
        }
        return List.copyOf(snapshots.subList(first, snapshots.size()));
    }

    /** The latest time since which every partition has been seen caught up. */
    long caughtUpAt() {
        return unread.stream().mapToLong(each -> each.caughtUpAt).min().orElse(latest().millis());
    }

    /**
     * The part of a stretch since things last changed: since the lag peaked, if it has been falling for long enough, or
     * else since the group fell behind. Figures from before would water down a trouble, or hide its cure.
     */
    List<Snapshot> sinceLagTurned(List<Snapshot> stretch) {
        long caughtUpAt = caughtUpAt();
        List<Snapshot> behind =
                stretch.stream().filter(each -> each.millis() > caughtUpAt).toList();
        int peak = IntStream.range(0, behind.size())
                .boxed()
                .max(Comparator.comparingLong(at -> lagIn(behind.get(at))))
                .orElse(0);
        List<Snapshot> falling = behind.subList(peak, behind.size());
        return isLongEnough(falling) ? falling : behind;
    }

    private static long lagIn(Snapshot snapshot) {
        return IntStream.range(0, snapshot.size()).mapToLong(snapshot::lag).sum();
    }

    boolean lagHasGrown() {
        return lagIn(latest()) > lagIn(snapshots.get(0));
    }

    long lag() {
        return unread.stream().mapToLong(UnreadRecords::lag).sum();
    }

    /** The age of the oldest unread record. */
    double lagSeconds(Ages ages) {
        return IntStream.range(0, unread.size())
                        .mapToLong(at -> age(at, ages))
                        .max()
                        .orElse(0)
                / 1e3;
    }

    private long age(int at, Ages ages) {
        return unread.get(at).lag() == 0
                ? 0
                : ages.of(latest().shape().partitions().get(at), unread.get(at).firstUnread, latest().millis());
    }

    /** How fast some offsets have lately grown, in records a second. Null after only one reading. */
    @Nullable
    Double rate(Function<Snapshot, long[]> offsets) {
        Snapshot from = Snapshot.before(snapshots, periods.shortest());
        return snapshots.size() < 2 ? null : grown(from, offsets) * 1e3 / (latest().millis() - from.millis());
    }

    /** Whether nothing arrived and nothing was read. That is not known while a partition has no leader. */
    boolean isStill() {
        return Arrays.stream(latest().ends()).allMatch(end -> end >= 0)
                && grown(snapshots.get(0), Snapshot::ends) == 0
                && grown(snapshots.get(0), Snapshot::committed) == 0;
    }

    /** A partition without an owner or a commit is none of the group's business. */
    private long grown(Snapshot from, Function<Snapshot, long[]> offsets) {
        Snapshot now = latest();
        return IntStream.range(0, now.size())
                .filter(at -> now.committed()[at] >= 0 || now.shape().owners().get(at) >= 0)
                .mapToLong(at -> Snapshot.growth(offsets.apply(from)[at], offsets.apply(now)[at]))
                .sum();
    }

    /** What the diagnosis cannot see in two readings. */
    Map<Condition, Set<TopicPartition>> conditions(Ages ages) {
        Snapshot now = latest();
        Set<TopicPartition> still = new HashSet<>();
        Set<TopicPartition> expiring = new HashSet<>();
        for (int at = 0; at < now.size(); at++) {
            TopicPartition partition = now.shape().partitions().get(at);
            if (now.committed()[at] < 0 || unread.get(at).lag() == 0) {
                continue;
            }
            // One offset may be a marker whatever the group has been seen to do.
            if (now.lag(at) > 1 && now.millis() - unread.get(at).stillSince >= periods.window() / 2) {
                still.add(partition);
            }
            if (now.lag(at) >= snapshots.get(0).lag(at)
                    && age(at, ages) >= NEAR_RETENTION * ages.retention(partition.topic())) {
                expiring.add(partition);
            }
        }
        return Map.of(Condition.STANDING_STILL, still, Condition.NEAR_RETENTION, expiring);
    }
}
