package dev.allot.cluster.steer;

import dev.allot.cluster.kafka.Snapshot;
import dev.allot.traffic.load.SteeringNote;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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

    record StepResult(Proposal step, String outcome) {

        boolean isMade() {
            return outcome.equals("made");
        }
    }

    private final ClusterSteering cluster;
    private final String groupId;

    private Coordinator.@Nullable Visit visit;
    private @Nullable Proposal underWay;
    private long stableSince;

    /** The last note that was sent, with the coordinator that got it and the group's members at that time. */
    private @Nullable SteeringNote lastNote;

    private int lastCoordinator;
    private Set<String> lastMembers = Set.of();
    private long sentAt;

    private @Nullable String classicAssignor;
    private Set<String> classicMembers = Set.of();

    private Optional<String> obstacle = Optional.empty();
    private long checkAt;
    private List<?> checkedFor = List.of();

    StepDelivery(ClusterSteering cluster, String groupId) {
        this.cluster = cluster;
        this.groupId = groupId;
    }

    boolean isUnderWay() {
        return underWay != null;
    }

    Optional<String> obstacle(Snapshot now) {
        Snapshot.Shape group = now.shape();
        // A classic group shows no assignor while it rebalances.
        if (group.rebalancing() && group.protocol() == GroupType.CLASSIC) {
            return obstacle;
        }
        if (group.protocol() == GroupType.CLASSIC) {
            classicAssignor = group.assignor();
            classicMembers = Set.copyOf(Proposal.ids(group));
        } else if (Collections.disjoint(classicMembers, Proposal.ids(group))) {
            // A deploy may have changed it, and a converted group does not show that.
            classicAssignor = null;
        }
        Optional<String> ofSetup = Obstacles.ofSetup(group, cluster.rules().convertClassic(), classicAssignor);
        if (ofSetup.isEmpty() && visit == null && (now.millis() >= checkAt || !checkedFor.equals(setup(group)))) {
            Optional<String> found = cluster.coordinator().obstacle(groupId, group);
            recordObstacle(found, now, found.isPresent() ? FAULT_WINDOWS : CLEAR_WINDOWS);
        }
        return ofSetup.or(() -> obstacle);
    }

    /** A refusal is not tried again soon, unless one of these changes. */
    private List<?> setup(Snapshot.Shape group) {
        return Arrays.asList(group.coordinator(), group.protocol() == GroupType.CONSUMER, classicAssignor);
    }

    private void recordObstacle(Optional<String> why, Snapshot now, int windows) {
        obstacle = why;
        checkAt = now.millis() + windows * cluster.window();
        checkedFor = setup(now.shape());
    }

    void send(Proposal step, Snapshot now) {
        underWay = step;
        bring(step.note(now.millis()), now);
    }

    private void bring(SteeringNote note, Snapshot now) {
        lastNote = note;
        lastCoordinator = now.shape().coordinator();
        lastMembers = Set.copyOf(Proposal.ids(now.shape()));
        sentAt = now.millis();
        stableSince = now.millis();
        visit = cluster.coordinator().visit(groupId, note, visit);
    }

    /**
     * Sends the learnt costs and speeds again, without moves, if the coordinator has lost them. A broker keeps notes
     * only in memory, by member id. So after a change of coordinator, or of all members, the next rebalance would undo
     * the steps.
     */
    void remindCoordinator(Snapshot now) {
        Snapshot.Shape group = now.shape();
        if (lastNote != null
                && visit == null
                && (group.coordinator() != lastCoordinator || Collections.disjoint(lastMembers, Proposal.ids(group)))
                && group.protocol() == GroupType.CONSUMER
                && !group.rebalancing()) {
            bring(
                    new SteeringNote(
                            now.millis(),
                            Arrays.stream(Proposal.keys(group)).sum(),
                            List.of(),
                            lastNote.costs(),
                            lastNote.speeds()),
                    now);
        }
    }

    /** Tells of a step that has ended. */
    Optional<StepResult> follow(Snapshot now) {
        if (visit == null) {
            return Optional.empty();
        }
        Snapshot.Shape group = now.shape();
        stableSince = group.rebalancing() || !visit.hasJoined() ? now.millis() : stableSince;
        boolean isOverdue = now.millis() - stableSince > IGNORED_AFTER;
        boolean stays = group.protocol() != GroupType.CONSUMER;
        if (underWay != null && !group.rebalancing() && underWay.isMeantFor(group) && underWay.isMadeIn(group)) {
            return end("made", stays);
        } else if (visit.refusal().isPresent()) {
            recordObstacle(visit.refusal(), now, underWay != null ? REFUSED_WINDOWS : FAULT_WINDOWS);
            return end("refused", false);
        } else if (!visit.hasJoined() && (visit.hasEnded() || now.millis() - sentAt > JOIN_MILLIS)) {
            recordObstacle(
                    Optional.of("Allot's member could not join the group. It will try again."), now, FAULT_WINDOWS);
            return end("refused", false);
        } else if (visit.hasEnded() || (underWay != null && !group.rebalancing() && !underWay.isMeantFor(group))) {
            return end("overtaken", stays && !visit.hasEnded());
        } else if (underWay != null && isOverdue) {
            recordObstacle(
                    Optional.of(
                            "The broker did not make the last step. Its plug-in may be older than steering, or the members may subscribe to different topics."),
                    now,
                    IGNORED_WINDOWS);
            return end("ignored", false);
        }
        return underWay == null && !stays && isOverdue ? end("made", false) : Optional.empty();
    }

    private Optional<StepResult> end(String outcome, boolean stays) {
        if (visit != null && !stays) {
            visit.leave();
            visit = null;
        }
        Optional<StepResult> result = Optional.ofNullable(underWay).map(step -> new StepResult(step, outcome));
        underWay = null;
        return result;
    }

    /** The next look checks anew, whatever was refused. */
    void forgetObstacle() {
        checkAt = 0;
    }

    void stay() {
        if (visit != null) {
            visit.stay();
        }
    }

    /** Leaves the group. The broker finishes a step that it has taken up. */
    Optional<StepResult> withdraw() {
        return end("overtaken", false);
    }
}
