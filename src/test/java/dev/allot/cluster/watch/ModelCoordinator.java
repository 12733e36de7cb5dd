package dev.allot.cluster.watch;

import dev.allot.cluster.kafka.Snapshot;
import dev.allot.cluster.steer.Coordinator;
import dev.allot.traffic.load.SteeringNote;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The broker's side of steering, for one {@link ModelGroup}. */
final class ModelCoordinator {
    private static final int SESSION_SECONDS = 45;

    /** Every note that it was brought. */
    final List<SteeringNote> notes = new ArrayList<>();

    int broker = 1;
    long offsetsRetention = Duration.ofDays(7).toMillis();

    /** Off for a broker whose plug-in takes no notes. */
    boolean followsNotes = true;

    private final List<Visitor> visitors = new ArrayList<>();
    private SteeringNote pending;
    private int now;

    private final class Visitor implements Coordinator.Visit {
        int leavesAt = Integer.MAX_VALUE;
        boolean keepsConverted;

        @Override
        public void stay(boolean keepsConverted) {
            this.keepsConverted = keepsConverted;
        }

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
            return now >= leavesAt;
        }

        @Override
        public void leave() {
            leavesAt = now;
        }
    }

    static int secondOf(SteeringNote note) {
        return (int) ((note.madeAt() - ModelCluster.EPOCH) / 1000);
    }

    /** How many of Allot's members are there. */
    int visitors() {
        return (int) visitors.stream().filter(visitor -> !visitor.hasEnded()).count();
    }

    List<SteeringNote> steps() {
        return notes.stream().filter(note -> !note.moves().isEmpty()).toList();
    }

    /** The step that has reached the assignor by now, once. */
    Optional<SteeringNote> take(int second) {
        now = second;
        Optional<SteeringNote> due = Optional.ofNullable(pending).filter(note -> now >= secondOf(note) + 3);
        pending = due.isPresent() ? null : pending;
        return due;
    }

    /** One replica's way here. */
    Coordinator connect() {
        List<Visitor> own = new ArrayList<>();
        return new Coordinator() {
            @Override
            public Optional<String> obstacle(String groupId, Snapshot.Shape group) {
                return Optional.empty();
            }

            @Override
            public long offsetsRetention() {
                return offsetsRetention;
            }

            @Override
            public Visit visit(String groupId, String rack, Visit replaced) {
                SteeringNote.read(rack).ifPresent(note -> {
                    notes.add(note);
                    pending = followsNotes && !note.moves().isEmpty() ? note : pending;
                });
                Optional.ofNullable(replaced).ifPresent(Visit::leave);
                Visitor visitor = new Visitor();
                own.add(visitor);
                visitors.add(visitor);
                return visitor;
            }

            @Override
            public void close() {
                own.forEach(visitor -> visitor.leavesAt =
                        Math.min(visitor.leavesAt, now + (visitor.keepsConverted ? SESSION_SECONDS : 0)));
            }
        };
    }
}
