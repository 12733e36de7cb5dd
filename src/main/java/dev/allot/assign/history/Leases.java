package dev.allot.assign.history;

import java.time.Duration;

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

    void setPaused(String groupId, boolean paused);
}
