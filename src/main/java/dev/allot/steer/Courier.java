package dev.allot.steer;

import dev.allot.imports.Snapshot;
import dev.allot.load.SteeringNote;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.GroupType;
import org.jspecify.annotations.Nullable;

/**
 * Gets steps to one group's coordinator, and sees what becomes of them. In a KIP-848 group its member leaves after each
 * step. In a classic group it stays, because the broker assigns there only while a KIP-848 member is present.
 */
final class Courier {
    /** A group that has been stable for so long without the moves will not make them. It is three of Kafka's heartbeats and more. */
    private static final long IGNORED_AFTER = 20_000;

    /** Access is checked again after so many windows, and a group whose broker refused or ignored a step is left alone for so many. */
    private static final int CHECK_WINDOWS = 2;

    private static final int REFUSED_WINDOWS = 300;

    record Result(Proposal step, String outcome) {

        boolean isMade() {
            return outcome.equals("made");
        }
    }

    private final ClusterSteering cluster;
    private final String groupId;

    private Coordinator.@Nullable Visit visit;
    private @Nullable Proposal underWay;
    private long stableSince;

    /** The last note that a coordinator was given, and which one that was. */
    private @Nullable SteeringNote taught;

    private int taughtTo;
    private @Nullable String classicAssignor;

    private Optional<String> obstacle = Optional.empty();
    private long checkAt;
    private List<?> checkedFor = List.of();

    Courier(ClusterSteering cluster, String groupId) {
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
        classicAssignor = group.protocol() == GroupType.CLASSIC ? group.assignor() : classicAssignor;
        Optional<String> ofSetup = Obstacles.ofSetup(group, cluster.rules().convertClassic(), classicAssignor);
        if (ofSetup.isEmpty() && visit == null && (now.millis() >= checkAt || !checkedFor.equals(setup(group)))) {
            note(cluster.coordinator().obstacle(groupId, group), now, CHECK_WINDOWS);
        }
        return ofSetup.or(() -> obstacle);
    }

    /** A refusal is not tried again soon, unless one of these changes. */
    private List<?> setup(Snapshot.Shape group) {
        return Arrays.asList(group.coordinator(), group.protocol() == GroupType.CONSUMER, classicAssignor);
    }

    private void note(Optional<String> why, Snapshot now, int windows) {
        obstacle = why;
        checkAt = now.millis() + windows * cluster.window();
        checkedFor = setup(now.shape());
    }

    void send(Proposal step, Snapshot now) {
        underWay = step;
        bring(step.note(now.millis()), now);
    }

    private void bring(SteeringNote note, Snapshot now) {
        taught = note;
        taughtTo = now.shape().coordinator();
        stableSince = now.millis();
        visit = cluster.coordinator().visit(groupId, note, visit);
    }

    /** A broker keeps its notes in memory, so one that takes the group over would undo the steps at its next rebalance. */
    void remindNewCoordinator(Snapshot now) {
        Snapshot.Shape group = now.shape();
        if (taught != null
                && visit == null
                && group.coordinator() != taughtTo
                && group.protocol() == GroupType.CONSUMER
                && !group.rebalancing()) {
            bring(
                    new SteeringNote(
                            now.millis(),
                            Arrays.stream(Proposal.keys(group)).sum(),
                            List.of(),
                            taught.costs(),
                            taught.speeds()),
                    now);
        }
    }

    /** Tells of a step that has ended. */
    Optional<Result> follow(Snapshot now) {
        if (visit == null) {
            return Optional.empty();
        }
        Snapshot.Shape group = now.shape();
        stableSince = group.rebalancing() ? now.millis() : stableSince;
        boolean isOverdue = now.millis() - stableSince > IGNORED_AFTER;
        boolean stays = group.protocol() != GroupType.CONSUMER;
        if (underWay != null && !group.rebalancing() && underWay.isMeantFor(group) && underWay.isMadeIn(group)) {
            return end("made", stays);
        } else if (visit.refusal().isPresent()) {
            note(visit.refusal(), now, underWay != null ? REFUSED_WINDOWS : CHECK_WINDOWS);
            return end("refused", false);
        } else if (visit.hasEnded() || (underWay != null && !group.rebalancing() && !underWay.isMeantFor(group))) {
            return end("overtaken", stays && !visit.hasEnded());
        } else if (underWay != null && isOverdue) {
            note(
                    Optional.of(
                            "The broker did not make the last step. Its plug-in may be older than steering, or the members may subscribe to different topics."),
                    now,
                    REFUSED_WINDOWS / 10);
            return end("ignored", false);
        }
        return underWay == null && !stays && isOverdue ? end("made", false) : Optional.empty();
    }

    private Optional<Result> end(String outcome, boolean stays) {
        if (visit != null && !stays) {
            visit.leave();
            visit = null;
        }
        Optional<Result> result = Optional.ofNullable(underWay).map(step -> new Result(step, outcome));
        underWay = null;
        return result;
    }

    void stay() {
        if (visit != null) {
            visit.stay();
        }
    }

    /** Leaves the group. The broker finishes a step that it has taken up. */
    Optional<Result> withdraw() {
        return end("overtaken", false);
    }
}
