package dev.allot.cluster.watch;

import dev.allot.cluster.kafka.Snapshot;
import dev.allot.cluster.steer.Coordinator;
import dev.allot.traffic.load.SteeringNote;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The broker's side of steering, for one {@link ModelGroup}. */
final class ModelCoordinator implements Coordinator {
    /** Every note that it was brought, and how many of their visitors are still there. */
    final List<SteeringNote> notes = new ArrayList<>();

    int visitors;
    int broker = 1;

    /** Off for a broker whose plug-in takes no notes. */
    boolean followsNotes = true;

    private SteeringNote pending;

    static int secondOf(SteeringNote note) {
        return (int) ((note.madeAt() - ModelCluster.EPOCH) / 1000);
    }

    /** The note that has reached the assignor by now, once. */
    Optional<SteeringNote> take(int now) {
        Optional<SteeringNote> due = Optional.ofNullable(pending).filter(note -> now >= secondOf(note) + 3);
        pending = due.isPresent() ? null : pending;
        return due;
    }

    @Override
    public Optional<String> obstacle(String groupId, Snapshot.Shape group) {
        return Optional.empty();
    }

    @Override
    public Visit visit(String groupId, SteeringNote brought, Visit replaced) {
        notes.add(brought);
        pending = followsNotes ? brought : null;
        visitors++;
        return new Visit() {
            @Override
            public void stay() {}

            @Override
            public Optional<String> refusal() {
                return Optional.empty();
            }

            @Override
            public boolean hasJoined() {
                return true;
            }

            @Override
            public boolean hasEnded() {
                return false;
            }

            @Override
            public void leave() {
                visitors--;
            }
        };
    }

    @Override
    public void close() {}
}
