package dev.allot.cluster.steer;

import dev.allot.cluster.kafka.Snapshot;
import dev.allot.cluster.timeline.Timeline;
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

    Optional<String> obstacle(Timeline timeline) {
        Snapshot.Shape group = timeline.shape();
        // A classic group shows no assignor while it rebalances.
        if (group.rebalancing() && group.protocol() == GroupType.CLASSIC) {
            return obstacle;
        }
        if (group.protocol() == GroupType.CLASSIC) {
            classicAssignor = group.assignor();
            classicMembers = Set.copyOf(group.memberIds());
        } else if (Collections.disjoint(classicMembers, group.memberIds())) {
            // A deploy may have changed it, and a converted group does not show that.
            classicAssignor = null;
        }
        Optional<String> ofSetup = Obstacles.ofSetup(group, cluster.rules().convertClassic(), classicAssignor);
        if (ofSetup.isEmpty() && visit == null && (timeline.now() >= checkAt || !checkedFor.equals(setup(group)))) {
            Optional<String> found = cluster.coordinator().obstacle(groupId, group);
            recordObstacle(found, timeline, found.isPresent() ? FAULT_WINDOWS : CLEAR_WINDOWS);
        }
        return ofSetup.or(() -> obstacle);
    }

    /** A refusal is not tried again soon, unless one of these changes. */
    private List<?> setup(Snapshot.Shape group) {
        return Arrays.asList(group.coordinator(), group.protocol() == GroupType.CONSUMER, classicAssignor);
    }

    private void recordObstacle(Optional<String> why, Timeline timeline, int windows) {
        obstacle = why;
        checkAt = timeline.now() + windows * cluster.window();
        checkedFor = setup(timeline.shape());
    }

    void send(Proposal step, Timeline timeline) {
        underWay = step;
        bring(step.note(timeline.now()), timeline);
    }

    private void bring(SteeringNote note, Timeline timeline) {
        lastNote = note;
        lastCoordinator = timeline.shape().coordinator();
        lastMembers = Set.copyOf(timeline.shape().memberIds());
        sentAt = timeline.now();
        stableSince = timeline.now();
        visit = cluster.coordinator().visit(groupId, note, visit);
    }

    /**
     * Sends the learnt costs and speeds again, without moves, if the coordinator has lost them. A broker keeps notes
     * only in memory, by member id. So after a change of coordinator, or of all members, the next rebalance would undo
     * the steps.
     */
    void remindCoordinator(Timeline timeline) {
        Snapshot.Shape group = timeline.shape();
        if (lastNote != null
                && visit == null
                && (group.coordinator() != lastCoordinator || Collections.disjoint(lastMembers, group.memberIds()))
                && group.protocol() == GroupType.CONSUMER
                && !group.rebalancing()) {
            bring(
                    new SteeringNote(
                            timeline.now(),
                            Arrays.stream(Proposal.keys(group)).sum(),
                            List.of(),
                            lastNote.costs(),
                            lastNote.speeds()),
                    timeline);
        }
    }

    /** Tells of a step that has ended. */
    Optional<StepResult> follow(Timeline timeline) {
        if (visit == null) {
            return Optional.empty();
        }
        Snapshot.Shape group = timeline.shape();
        stableSince = group.rebalancing() || !visit.hasJoined() ? timeline.now() : stableSince;
        boolean isOverdue = timeline.now() - stableSince > IGNORED_AFTER;
        boolean stays = group.protocol() != GroupType.CONSUMER;
        if (underWay != null && !group.rebalancing() && underWay.isMeantFor(group) && underWay.isMadeIn(group)) {
            return end("made", stays);
        } else if (visit.refusal().isPresent()) {
            recordObstacle(visit.refusal(), timeline, underWay != null ? REFUSED_WINDOWS : FAULT_WINDOWS);
            return end("refused", false);
        } else if (!visit.hasJoined() && (visit.hasEnded() || timeline.now() - sentAt > JOIN_MILLIS)) {
            recordObstacle(
                    Optional.of("Allot's member could not join the group. It will try again."),
                    timeline,
                    FAULT_WINDOWS);
            return end("refused", false);
        } else if (visit.hasEnded() || (underWay != null && !group.rebalancing() && !underWay.isMeantFor(group))) {
            return end("overtaken", stays && !visit.hasEnded());
        } else if (underWay != null && isOverdue) {
            recordObstacle(
                    Optional.of(
                            "The broker did not make the last step. Its plug-in may be older than steering, or the members may subscribe to different topics."),
                    timeline,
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
