package dev.allot.assign.history;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Without Redis there is one replica, which always holds the lease. */
public final class MemoryLeases implements Leases {
    private final Set<String> paused = ConcurrentHashMap.newKeySet();

    @Override
    public Grant claim(String groupId, String holder, Duration time) {
        return paused.contains(groupId) ? Grant.PAUSED : Grant.GRANTED;
    }

    @Override
    public Set<String> paused() {
        return Set.copyOf(paused);
    }

    @Override
    public void setPaused(String groupId, boolean isPaused) {
        if (isPaused) {
            paused.add(groupId);
        } else {
            paused.remove(groupId);
        }
    }
}
