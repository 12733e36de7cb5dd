package dev.allot.cluster.watch;

import static java.util.Objects.requireNonNull;

import dev.allot.api.refusal.Refusal;
import dev.allot.assign.history.Shelf;
import dev.allot.assign.history.Shelves;
import dev.allot.cluster.timeline.Habits;
import dev.allot.cluster.timeline.Periods;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Shares what is learnt about one cluster's groups through Redis, where there is one.
 *
 * <p>Every replica reads the cluster and judges each group. But only one is the author of a group's record, and the
 * others adopt that at each reading, so their alerts and replica counts agree. When the author stops or cannot read the
 * group, another carries on from its last record. Only the cluster's thread calls this, except to note a question.
 */
final class SharedMemory {
    // Anybody may ask about any id, so the questions that are kept have bounds.
    private static final int MOST_SCALED = 10_000;
    private static final int LONGEST_ID = 1000;

    private final Shelf<Learnt> learnt;
    private final Shelf<Trend.Memory> trends;

    /** By group: when an autoscaler last asked any replica. */
    private final Shelf<Long> questions;

    private final Periods periods;
    private final Duration lease;
    private final Map<String, Long> askedAt = new ConcurrentHashMap<>();

    // What was stored before this replica began, until a group takes it up.
    private final Map<String, Learnt> inherited = new HashMap<>();
    private final Map<String, Trend.Memory> inheritedTrends = new HashMap<>();
    /** These wait for the group's first good reading, which may come long after its findings were taken up. */
    private final Map<String, Habits> inheritedHabits = new HashMap<>();

    private final Set<String> authored = new HashSet<>();
    private final Set<String> dropped = new HashSet<>();

    /** Null until the store has been read. Nothing is written before that. */
    private @Nullable Long loadedAt;

    private long trendsAt;
    private volatile boolean isCutOff;

    SharedMemory(Shelves shelves, String cluster, Periods periods, Duration interval) {
        this.periods = periods;
        learnt = new Shelf<>(shelves, "learnt:" + cluster, Learnt.class);
        trends = new Shelf<>(shelves, "trends:" + cluster, Trend.Memory.class);
        questions = new Shelf<>(shelves, "asked:" + cluster, Long.class);
        lease = interval.multipliedBy(3);
    }

    /** Whether there is a store, and it did not answer at the last reading. */
    boolean isCutOff() {
        return isCutOff;
    }

    void noteQuestion(String groupId, long now) {
        if (askedAt.containsKey(groupId) || (askedAt.size() < MOST_SCALED && groupId.length() <= LONGEST_ID)) {
            askedAt.put(groupId, now);
        }
    }

    /** Whether an autoscaler has asked for the group within the last long time. */
    boolean isScaled(String groupId) {
        return askedAt.containsKey(groupId);
    }

    /** Reads what is stored, once. It comes before a reading, so that new timelines can begin from it. */
    void load(long now) {
        askedAt.values().removeIf(time -> now - time > periods.longTime());
        if (loadedAt == null && learnt.exists()) {
            reach(() -> {
                inherited.putAll(learnt.all());
                inherited.forEach((id, record) -> inheritedHabits.put(id, record.habits()));
                inheritedTrends.putAll(trends.all());
                hearQuestions(now);
                loadedAt = now;
            });
        }
    }

    /** By group. */
    Map<String, Habits> inheritedHabits() {
        return Map.copyOf(inheritedHabits);
    }

    /** Hands a group what was stored for it, if it has not had that yet. */
    void bequeath(String id, WatchedGroup group) {
        Optional.ofNullable(inherited.remove(id)).ifPresent(group::inherit);
        Optional.ofNullable(inheritedTrends.remove(id)).ifPresent(group::inherit);
    }

    /** Stores the records of the groups that have just been read, or adopts those of their authors. */
    void exchange(Map<String, WatchedGroup> read, long now) {
        inheritedHabits.keySet().removeAll(read.keySet());
        Long since = loadedAt;
        if (since == null) {
            return;
        }
        reach(() -> {
            Map<String, Learnt> mine = records(read);
            // A replica that cannot reach some broker leaves the group to any that can.
            Map<Boolean, Map<String, Learnt>> bySight = mine.entrySet().stream()
                    .collect(Collectors.partitioningBy(
                            entry -> requireNonNull(read.get(entry.getKey())).seesAll(),
                            Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
            Map<String, Learnt> theirs = new HashMap<>();
            bySight.forEach(
                    (seesAll, records) -> theirs.putAll(learnt.exchange(records, seesAll ? lease : Duration.ZERO)));
            theirs.forEach((id, record) -> requireNonNull(read.get(id)).adopt(record));
            authored.addAll(mine.keySet());
            authored.removeAll(theirs.keySet());
            dropped.removeAll(read.keySet());
            hearQuestions(now);
            if (now - trendsAt >= periods.shortest()) {
                trendsAt = now;
                storeTrends(read);
            }
            if (!inherited.isEmpty() && now - since >= periods.longTime()) {
                dropOrphans(now);
            }
            Stream.of(learnt, trends).forEach(shelf -> shelf.remove(dropped));
            dropped.clear();
        });
    }

    private static Map<String, Learnt> records(Map<String, WatchedGroup> groups) {
        Map<String, Learnt> records = new HashMap<>();
        groups.forEach((id, group) -> group.learnt().ifPresent(record -> records.put(id, record)));
        return records;
    }

    private void storeTrends(Map<String, WatchedGroup> groups) {
        trends.put(authored.stream()
                .filter(id -> groups.containsKey(id)
                        && !requireNonNull(groups.get(id)).isIdle())
                .collect(Collectors.toMap(
                        id -> id, id -> requireNonNull(groups.get(id)).trend())));
    }

    private void hearQuestions(long now) {
        Map<String, Long> stored = questions.all();
        Map<String, Long> news = new HashMap<>(askedAt);
        news.entrySet()
                .removeIf(asked -> asked.getValue() - stored.getOrDefault(asked.getKey(), 0L) < periods.shortest());
        questions.put(news);
        questions.remove(stored.keySet().stream()
                .filter(id -> now - requireNonNull(stored.get(id)) > Shelves.LIFETIME.toMillis())
                .toList());
        // A replica that starts after a long stop has not been asked yet, but its groups are still scaled.
        stored.forEach((id, time) -> askedAt.merge(id, loadedAt == null ? now : time, Math::max));
    }

    /** The groups that went while no replica ran. Those that only other replicas watch have fresh records. */
    private void dropOrphans(long now) {
        Map<String, Learnt> stored = learnt.all();
        inherited.keySet().stream()
                .filter(id -> stored.containsKey(id)
                        && now - requireNonNull(stored.get(id)).at() >= periods.longTime())
                .forEach(dropped::add);
        inheritedHabits.keySet().removeAll(inherited.keySet());
        inherited.clear();
        inheritedTrends.clear();
    }

    /** A group's record goes with the group. */
    void forget(String id) {
        inheritedHabits.remove(id);
        if (authored.remove(id)) {
            dropped.add(id);
        }
    }

    /** Lets another replica carry on at once. */
    void handOver(Map<String, WatchedGroup> groups) {
        Map<String, WatchedGroup> own = new HashMap<>(groups);
        own.keySet().retainAll(authored);
        reach(() -> {
            learnt.put(records(own));
            storeTrends(own);
        });
    }

    private void reach(Runnable calls) {
        try {
            calls.run();
            isCutOff = false;
        } catch (Refusal unreachable) {
            isCutOff = true;
        }
    }
}
