package dev.allot.cluster.steer;

import dev.allot.cluster.kafka.Snapshot;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The way to a group's coordinator. Tests of the control loop put a simulated one here. */
public interface Coordinator extends AutoCloseable {

    /** The stay of one steering member in a group, from its joining until it leaves. */
    interface Visit {
        /**
         * Renews the visit. Without this the member leaves after a while, so that it cannot outlast a watch that is cut
         * off.
         *
         * @param keepsConverted whether the group would turn classic without Allot's members
         */
        void stay(boolean keepsConverted);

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
    Visit visit(String groupId, String rack, @Nullable Visit replaced);

    /** The least {@code offsets.retention.minutes} of the brokers, in milliseconds, or 0 while that is not known. */
    long offsetsRetention();

    /** Ends every visit. Members that keep a group converted stay for their session, until another Allot takes over. */
    @Override
    void close();
}
