package dev.allot.cluster.steer;

import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import dev.allot.assign.history.Leases;
import dev.allot.cluster.kafka.Snapshot;
import dev.allot.cluster.steer.StepAnalyzer.Opinion;
import dev.allot.core.Budget;
import dev.allot.diagnose.advice.Words;
import dev.allot.diagnose.imports.MemberIndex;
import dev.allot.traffic.load.SteeringNote;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.GroupType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The control loop of one group. At each reading it follows the step that is under way, or else makes the next one if it
 * may. Only the replica that holds the lease makes steps, but every replica keeps a member in a converted group. So that
 * stays converted while any replica runs, with or without Redis.
 */
final class GroupSteering {
    private static final Logger LOG = LoggerFactory.getLogger(GroupSteering.class);
    private static final int MOST_STEPS = 10;
    private static final Duration NO_TIME = Duration.ofMillis(1);

    final String groupId;
    final boolean isListed;
    private final SteeringContext cluster;
    private final String historyId;
    private final BooleanSupplier hasTurn;
    private final String holder = UUID.randomUUID().toString();
    private final StepAnalyzer analyzer;
    private final StepDelivery delivery;
    private final Map<String, Long> outcomes = new HashMap<>();

    // What replicas share, as of the reading at this time.
    private long at;
    private final Deque<SteeringStep> steps = new ArrayDeque<>();
    private StepBackoff backoff = StepBackoff.NONE;
    private Conversion conversion = Conversion.UNSEEN;
    private @Nullable LastNote lastNote;

    /** The owners before the last step, until that step has been measured. */
    private int @Nullable [] unmeasured;

    private long madeAt;
    private boolean isPaused;
    private boolean holdsLease;
    private boolean wasConverted;
    private String logged = "";

    GroupSteering(SteeringContext cluster, String groupId, BooleanSupplier hasTurn) {
        this.cluster = cluster;
        this.groupId = groupId;
        this.hasTurn = hasTurn;
        historyId = cluster.historyId(groupId);
        isListed = cluster.rules().lists(groupId);
        analyzer = new StepAnalyzer(
                cluster.window(),
                new Proposer(
                        cluster.assigner(),
                        isListed ? historyId : null,
                        cluster.rules().maxMoves()));
        delivery = new StepDelivery(cluster.coordinator(), groupId, cluster.window());
    }

    boolean needsEachReading(@Nullable Sight sight) {
        return delivery.hasMember()
                || (isListed && sight != null && sight.shape().isConverted());
    }

    boolean isDelivering() {
        return delivery.isDelivering();
    }

    /** What the other replicas should know, if this one steers the group. */
    Optional<SteeringMemory> news() {
        return holdsLease
                ? Optional.of(new SteeringMemory(at, List.copyOf(steps), backoff, conversion, lastNote))
                : Optional.empty();
    }

    void adopt(SteeringMemory memory) {
        if (memory.at() > at && !delivery.isUnderWay()) {
            at = memory.at();
            steps.clear();
            steps.addAll(memory.steps());
            backoff = memory.backoff();
            conversion = memory.conversion();
            lastNote = memory.note();
            unmeasured = null;
        }
    }

    void setPaused(boolean paused) {
        if (paused) {
            withdraw("an operator has paused its steering");
        } else if (isPaused) {
            delivery.forgetObstacle();
        }
        isPaused = paused;
    }

    Steering see(Sight sight) {
        try {
            if (isListed) {
                return steer(sight);
            }
            Opinion opinion = analyzer.of(sight, false);
            return opinion.step() == null
                    ? Steering.NOT_LISTED
                    : state(Steering.OFF, Steering.NOT_LISTED.reason() + " " + opinion.reason(), opinion.step());
        } catch (Refusal refusal) {
            String why = refusal.reason == Reason.HISTORY_UNAVAILABLE ? "Redis cannot be reached." : refusal.detail();
            return isListed ? state(Steering.ACT, "It makes no new step. " + why, null) : Steering.NOT_LISTED;
        }
    }

    private Steering steer(Sight sight) {
        delivery.follow(sight.shape(), sight.now()).ifPresent(this::ended);
        logReversion(sight);
        backoff = backoff.after(sight, cluster.window());
        if (sight.phase() == Sight.Phase.EMPTY) {
            withdraw("its consumers have stopped");
        }
        Optional<String> obstacle = sight.phase() == Sight.Phase.EMPTY || isPaused ? Optional.empty() : attend(sight);
        obstacle.filter(why -> !why.equals(logged))
                .ifPresent(why -> LOG.warn(
                        "The group {} in {} cannot be steered. {}", MemberIndex.fit(groupId), cluster.cluster(), why));
        logged = obstacle.orElse("");
        // A replica that cannot steer must not keep another from it. But it may have a step's outcome to store.
        boolean isGranted = claim(obstacle.isPresent() ? NO_TIME : cluster.lease());
        if (isGranted) {
            at = Math.max(at + 1, sight.now());
        }
        if (!isGranted || obstacle.isPresent()) {
            return state(
                    obstacle.isPresent() ? Steering.UNABLE : Steering.ACT,
                    obstacle.orElse(
                            isPaused
                                    ? "It goes on at the next reading."
                                    : "Another replica of Allot steers this group."),
                    sight.losesGround() ? analyzer.of(sight, false).step() : null);
        } else if (delivery.isUnderWay()) {
            madeAt = sight.now();
            return state(Steering.ACT, "A step is under way.", null);
        }
        if (!steps.isEmpty() && steps.getFirst().outcome().equals(SteeringStep.UNDER_WAY)) {
            // The replica that began it has gone.
            steps.addFirst(steps.removeFirst().ended(Outcome.OVERTAKEN, null));
        }
        remindCoordinator(sight);
        return stepIfItHelps(sight);
    }

    /** Stays in a converted group, or leaves it if that is not safe. Returns why no step may be made. */
    private Optional<String> attend(Sight sight) {
        Snapshot.Shape group = sight.shape();
        conversion = conversion.after(sight, cluster.coordinator().offsetsRetention());
        Optional<String> ofSetup =
                Obstacles.ofSetup(groupId, group, cluster.rules().convertClassic(), conversion.assignor());
        // It takes a while to see every partition commit.
        Optional<String> ofOffsets = Optional.of(Obstacles.OLD_COMMITS)
                .filter(why -> !conversion.keepsOffsetsOf(sight) && sight.age() >= cluster.window());
        if (ofSetup.isPresent() || ofOffsets.isPresent()) {
            withdraw("it can no longer be steered");
        } else if (group.isConverted()
                && !delivery.hasMember()
                && !delivery.isUnwelcome(sight.now())
                && !group.rebalancing()) {
            delivery.bring(
                    lastNote == null
                            ? SteeringNote.BLANK
                            : lastNote.reminder(group, sight.now()).asRack(),
                    sight.now());
        }
        return ofSetup.or(() -> delivery.obstacle(group, sight.now())).or(() -> ofOffsets);
    }

    /** In a converted group, the members that stay bring their notes to a new coordinator. */
    private void remindCoordinator(Sight sight) {
        Snapshot.Shape group = sight.shape();
        if (lastNote != null
                && lastNote.isLostTo(group)
                && group.protocol() == GroupType.CONSUMER
                && !group.rebalancing()
                && !delivery.isDelivering()
                && hasTurn.getAsBoolean()) {
            delivery.bring(lastNote.reminder(group, sight.now()).asRack(), sight.now());
            lastNote = lastNote.sentTo(group);
        }
    }

    private Steering stepIfItHelps(Sight sight) {
        if (sight.phase() == Sight.Phase.CHANGING || sight.now() - madeAt > 2 * cluster.window()) {
            unmeasured = null;
        }
        Opinion opinion = analyzer.of(sight, unmeasured != null);
        measure(opinion);
        Proposal step = opinion.step();
        long wait = backoff.waitLeft(sight.now(), cluster.window());
        if (step == null) {
            return state(Steering.ACT, opinion.reason(), null);
        } else if (wait > 0) {
            return state(
                    Steering.ACT,
                    "Its last steps did not help, so it waits for %s.".formatted(Words.time(wait / 1e3)),
                    step);
        } else if (!hasTurn.getAsBoolean()) {
            return state(Steering.ACT, opinion.reason() + " The step waits for those of other groups.", step);
        }
        // The search may have outlasted the lease, and a pause or a broker without the plug-in may have come meanwhile.
        delivery.forgetObstacle();
        if (conversion.keepsOffsetsOf(sight)
                && delivery.obstacle(sight.shape(), sight.now()).isEmpty()
                && claim(cluster.lease())) {
            begin(step, opinion.reason(), sight);
        }
        return state(Steering.ACT, opinion.reason(), step);
    }

    /** Takes or renews the lease. */
    private boolean claim(Duration time) {
        holdsLease = false;
        holdsLease = cluster.leases().claim(historyId, holder, time) == Leases.Grant.GRANTED;
        return holdsLease;
    }

    void giveUpLease() {
        try {
            holdsLease = holdsLease && !claim(NO_TIME);
        } catch (Refusal unreachable) {
            // It runs out by itself.
        }
    }

    private void begin(Proposal step, String reason, Sight sight) {
        LOG.info("Steering the group {} in {}. {}", MemberIndex.fit(groupId), cluster.cluster(), reason);
        SteeringNote note = step.note(sight.now());
        delivery.send(step, note);
        lastNote = LastNote.of(note, sight.shape());
        unmeasured = step.estimate().owners();
        backoff = backoff.begun(step.estimate().strain(unmeasured), sight.now());
        madeAt = sight.now();
        steps.addFirst(SteeringStep.of(step, sight.now()));
        if (steps.size() > MOST_STEPS) {
            steps.removeLast();
        }
    }

    /** Only a step that the broker has made goes into history. */
    private void ended(StepDelivery.StepResult result) {
        Long generation = null;
        if (result.outcome() == Outcome.MADE) {
            try {
                generation = cluster.assigner()
                        .assign(result.step().request(), Budget.UNLIMITED)
                        .response()
                        .generation();
            } catch (Refusal refusal) {
                LOG.warn(
                        "A step of the group {} could not be recorded. {}", MemberIndex.fit(groupId), refusal.detail());
            }
        } else {
            unmeasured = null;
        }
        outcomes.merge(result.outcome().code, 1L, Long::sum);
        steps.addFirst(steps.removeFirst().ended(result.outcome(), generation));
    }

    /** Both the old owners and the new are judged by what is known now. */
    private void measure(Opinion opinion) {
        Estimate estimate = opinion.estimate();
        if (unmeasured != null && estimate != null && estimate.rates().length == unmeasured.length) {
            double after = estimate.strain(estimate.owners());
            backoff = backoff.measured(after);
            steps.addFirst(steps.removeFirst()
                    .measured(after < estimate.strain(unmeasured), estimate.peak(estimate.owners())));
            unmeasured = null;
        }
    }

    /** The reason completes the log's words "Allot leaves the group, because". */
    void withdraw(String why) {
        if (delivery.hasMember() && wasConverted) {
            LOG.info(
                    "Allot leaves the converted group {} in {}, because {}.",
                    MemberIndex.fit(groupId),
                    cluster.cluster(),
                    why);
        }
        delivery.withdraw().ifPresent(this::ended);
        unmeasured = null;
    }

    private void logReversion(Sight sight) {
        if (wasConverted && sight.shape().protocol() == GroupType.CLASSIC && sight.phase() != Sight.Phase.EMPTY) {
            LOG.warn(
                    "The group {} in {} is classic again, so its own assignor may undo the steps.",
                    MemberIndex.fit(groupId),
                    cluster.cluster());
        }
        wasConverted = sight.shape().isConverted() || (wasConverted && sight.phase() == Sight.Phase.EMPTY);
    }

    private Steering state(String mode, String reason, @Nullable Proposal step) {
        return new Steering(
                mode,
                reason,
                step == null ? List.of() : step.moves(),
                List.copyOf(steps),
                Map.copyOf(outcomes),
                isListed ? historyId : null);
    }
}
