package dev.allot.steer;

import dev.allot.imports.Snapshot;
import dev.allot.load.SteeringNote;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The way to a group's coordinator. Tests of the control loop put a simulated one here. */
public interface Coordinator extends AutoCloseable {

    /** Allot's member in a group. */
    interface Visit {
        /** It leaves by itself unless it is told this now and then, so that it cannot outlast a watch that is cut off. */
        void stay();

        /** Why the broker will not have it. A visit that ends for a passing fault has no such reason. */
        Optional<String> refusal();

        boolean hasJoined();

        boolean hasEnded();

        void leave();
    }

    /** Why a visit would fail, as far as can be told without one. */
    Optional<String> obstacle(String groupId, Snapshot.Shape group);

    /** Returns at once. The visit that it replaces ends when this one has joined, so that a classic group stays converted. */
    Visit visit(String groupId, SteeringNote note, @Nullable Visit replaced);

    /** Ends every visit. */
    @Override
    void close();
}
