package dev.allot.cluster.steer;

import dev.allot.cluster.kafka.Snapshot;
import dev.allot.traffic.load.SteeringNote;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.GroupType;
import org.jspecify.annotations.Nullable;

/**
 * Gets steps to one group's coordinator, and sees what becomes of them. In a KIP-848 group the steering member leaves
 * after each step. In a classic group it stays, because Kafka's {@code GroupMetadataManager} converts the group back,
 * and stops assigning it, when its last KIP-848 member leaves.
 */
final class StepDelivery {
    /**
     * A group that has been stable for so many milliseconds without the moves will not make them. That is four of
     * Kafka's default heartbeat intervals under KIP-848.
     */
    private static final long IGNORED_AFTER = 20_000;

    /** A member that has not joined in this time is given up. */
    private static final long JOIN_MILLIS = 60_000;

    // How many windows pass before it checks for obstacles again: after a fault that may pass, after finding none,
    // after an ignored step, and after a refused one.
    private static final int FAULT_WINDOWS = 2;
    private static final int CLEAR_WINDOWS = 12;
    private static final int IGNORED_WINDOWS = 30;
    private static final int REFUSED_WINDOWS = 300;

    record StepResult(Proposal step, Outcome outcome) {}

    private final Coordinator coordinator;
    private final String groupId;
    private final long window;

    private Coordinator.@Nullable Visit visit;
    private @Nullable Proposal underWay;
    private long sentAt;
    private long stableSince;

    /** Whether the member has done its errand, and now only keeps the group converted. */
    private boolean isResident;

    private Optional<String> obstacle = Optional.empty();
    private long checkAt;
    private long unwelcomeUntil;
    private List<?> checkedFor = List.of();

    StepDelivery(Coordinator coordinator, String groupId, long window) {
        this.coordinator = coordinator;
        this.groupId = groupId;
        this.window = window;
    }

    boolean hasMember() {
        return visit != null;
    }

    /** Whether the broker has lately turned the member away, or ignored it. */
    boolean isUnwelcome(long now) {
        return now < unwelcomeUntil;
    }

    /** Whether a note is on its way, with or without moves. */
    boolean isDelivering() {
        return visit != null && !isResident;
    }

    boolean isUnderWay() {
        return underWay != null;
    }

    /** What the brokers have against a step. */
    Optional<String> obstacle(Snapshot.Shape group, long now) {
        if (!isDelivering() && (now >= checkAt || !checkedFor.equals(setup(group)))) {
            Optional<String> found = coordinator.obstacle(groupId, group);
            recordObstacle(found, group, now + (found.isPresent() ? FAULT_WINDOWS : CLEAR_WINDOWS) * window);
        }
        return obstacle;
    }

    /** A refusal is not tried again soon, unless one of these changes. */
    private static List<?> setup(Snapshot.Shape group) {
        return List.of(group.coordinator(), group.protocol() == GroupType.CONSUMER);
    }

    private void recordObstacle(Optional<String> why, Snapshot.Shape group, long until) {
        obstacle = why;
        checkAt = until;
        checkedFor = setup(group);
    }

    void send(Proposal step, SteeringNote note) {
        underWay = step;
        bring(note.asRack(), note.madeAt());
    }

    /** Sends a note without moves. */
    void bring(String rack, long now) {
        sentAt = now;
        stableSince = now;
        isResident = false;
        visit = coordinator.visit(groupId, rack, visit);
    }

    /** Renews the visit, and tells of a step that has ended. */
    Optional<StepResult> follow(Snapshot.Shape group, long now) {
        if (visit == null) {
            return Optional.empty();
        }
        boolean stays = group.protocol() != GroupType.CONSUMER;
        visit.stay(stays);
        stableSince = group.rebalancing() || !visit.hasJoined() ? now : stableSince;
        boolean isOverdue = now - stableSince > IGNORED_AFTER;
        if (underWay != null && !group.rebalancing() && underWay.isMeantFor(group) && underWay.isMadeIn(group)) {
            return end(Outcome.MADE, stays);
        } else if (visit.refusal().isPresent()) {
            recordObstacle(visit.refusal(), group, now + (underWay != null ? REFUSED_WINDOWS : FAULT_WINDOWS) * window);
            return end(Outcome.REFUSED, false);
        } else if (!visit.hasJoined() && (visit.hasEnded() || now - sentAt > JOIN_MILLIS)) {
            recordObstacle(
                    Optional.of("Allot's member could not join the group. It will try again."),
                    group,
                    now + FAULT_WINDOWS * window);
            return end(Outcome.REFUSED, false);
        } else if (visit.hasEnded() || (underWay != null && !group.rebalancing() && !underWay.isMeantFor(group))) {
            return end(Outcome.OVERTAKEN, stays && !visit.hasEnded());
        } else if (underWay != null && isOverdue) {
            recordObstacle(
                    Optional.of(
                            "The broker did not make the last step. Its plug-in may be older than steering, or the members may subscribe to different topics."),
                    group,
                    now + IGNORED_WINDOWS * window);
            return end(Outcome.IGNORED, false);
        }
        return underWay == null && isOverdue ? end(Outcome.MADE, stays) : Optional.empty();
    }

    private Optional<StepResult> end(Outcome outcome, boolean stays) {
        if (visit != null && !stays) {
            visit.leave();
            visit = null;
        }
        isResident = stays;
        unwelcomeUntil = outcome == Outcome.REFUSED || outcome == Outcome.IGNORED ? checkAt : unwelcomeUntil;
        Optional<StepResult> result = Optional.ofNullable(underWay).map(step -> new StepResult(step, outcome));
        underWay = null;
        return result;
    }

    /** The next look checks anew, whatever was refused. */
    void forgetObstacle() {
        checkAt = 0;
        unwelcomeUntil = 0;
    }

    /** Leaves the group. The broker finishes a step that it has taken up. */
    Optional<StepResult> withdraw() {
        return end(Outcome.OVERTAKEN, false);
    }
}
