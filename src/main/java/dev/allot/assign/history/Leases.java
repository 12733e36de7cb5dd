package dev.allot.assign.history;

import java.time.Duration;
import java.util.Set;

/**
 * Which replica may steer a group, and whether an operator has paused that. Replicas that share a history share these.
 */
public interface Leases {

    enum Grant {
        GRANTED,
        /** Another replica holds it. */
        TAKEN,
        PAUSED
    }

    /** Takes or renews the lease, unless the group is paused. */
    Grant claim(String groupId, String holder, Duration time);

    /** The groups that are paused. */
    Set<String> paused();

    void setPaused(String groupId, boolean paused);
}
