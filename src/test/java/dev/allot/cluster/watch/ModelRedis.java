package dev.allot.cluster.watch;

import dev.allot.api.refusal.Reason;
import dev.allot.assign.history.Leases;
import dev.allot.assign.history.Shelves;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The store that the replicas of a model share. It keeps bytes, so what is stored goes through the real format. */
final class ModelRedis implements Shelves, Leases {
    private record Lease(String holder, long ends) {}

    final Map<String, Map<String, byte[]>> shelves = new TreeMap<>();
    boolean isDown;

    private final ModelCluster clock;
    private final Map<List<String>, Lease> leases = new HashMap<>();
    private final Set<String> paused = new HashSet<>();

    ModelRedis(ModelCluster clock) {
        this.clock = clock;
    }

    private Map<String, byte[]> shelf(String name) {
        if (isDown) {
            throw Reason.HISTORY_UNAVAILABLE.refusal("It is down.");
        }
        return shelves.computeIfAbsent(name, first -> new TreeMap<>());
    }

    private boolean take(List<String> key, String holder, Duration time) {
        Lease lease = leases.get(key);
        if (lease != null && !lease.holder.equals(holder) && lease.ends > clock.now()) {
            return false;
        }
        leases.put(key, new Lease(holder, clock.now() + time.toMillis()));
        return true;
    }

    /** As after a restart without persistence. */
    void loseEverything() {
        shelves.clear();
        leases.clear();
    }

    @Override
    public Map<String, byte[]> all(String shelf) {
        return Map.copyOf(shelf(shelf));
    }

    @Override
    public Map<String, byte[]> exchange(String shelf, Map<String, byte[]> values, String author, Duration lease) {
        Map<String, byte[]> stored = shelf(shelf);
        Map<String, byte[]> theirs = new HashMap<>();
        values.forEach((key, value) -> {
            if (take(List.of(shelf, key), author, lease) || !stored.containsKey(key)) {
                stored.put(key, value);
            } else {
                theirs.put(key, stored.get(key));
            }
        });
        return theirs;
    }

    @Override
    public void remove(String shelf, Collection<String> keys) {
        keys.forEach(shelf(shelf)::remove);
    }

    @Override
    public Grant claim(String groupId, String holder, Duration time) {
        return paused().contains(groupId)
                ? Grant.PAUSED
                : take(List.of(groupId), holder, time) ? Grant.GRANTED : Grant.TAKEN;
    }

    @Override
    public Set<String> paused() {
        shelf("");
        return Set.copyOf(paused);
    }

    @Override
    public void setPaused(String groupId, boolean isPaused) {
        shelf("");
        if (isPaused) {
            paused.add(groupId);
        } else {
            paused.remove(groupId);
        }
    }
}
