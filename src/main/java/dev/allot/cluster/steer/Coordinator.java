package dev.allot.cluster.steer;

import dev.allot.cluster.kafka.Snapshot;
import dev.allot.traffic.load.SteeringNote;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The way to a group's coordinator. Tests of the control loop put a simulated one here. */
public interface Coordinator extends AutoCloseable {

    /** The stay of one steering member in a group, from its joining until it leaves. */
    interface Visit {
        /**
         * Renews the visit. Without this the member leaves when the lease ends, so that it cannot outlast a watch that
         * is cut off.
         */
        void stay();

        /** Why the broker refused the member. Empty if the visit ended for a fault that may pass. */
        Optional<String> refusal();

        boolean hasJoined();

        boolean hasEnded();

        void leave();
    }

    /** Why a visit would fail, as far as can be told without one. */
    Optional<String> obstacle(String groupId, Snapshot.Shape group);

    /**
     * Returns at once. The visit that it replaces ends when this one has joined, so that a classic group stays
     * converted.
     */
    Visit visit(String groupId, SteeringNote note, @Nullable Visit replaced);

    /** Ends every visit. */
    @Override
    void close();
}
