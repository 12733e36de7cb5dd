package dev.allot.cluster.steer;

import dev.allot.api.contract.GroupDescription;
import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import dev.allot.assign.history.Leases;
import dev.allot.cluster.steer.StepAnalyzer.Opinion;
import dev.allot.cluster.timeline.Timeline;
import dev.allot.core.Budget;
import dev.allot.diagnose.advice.Words;
import dev.allot.diagnose.imports.MemberIndex;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The control loop of one group. At each reading it follows the step that is under way, or else makes the next one if
 * it may. Only the cluster's thread calls it.
 */
public final class GroupSteering implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(GroupSteering.class);
    private static final int MOST_STEPS = 10;
    private static final String PAUSED = "An operator has paused it.";

    private final ClusterSteering cluster;
    private final String groupId;
    private final String historyId;
    private final boolean isListed;
    private final String holder = UUID.randomUUID().toString();
    private final StepAnalyzer analyzer;
    private final StepBackoff backoff;
    private final StepDelivery delivery;
    private final Deque<SteeringStep> steps = new ArrayDeque<>();
    private final Map<String, Long> outcomes = new HashMap<>();

    /** The owners before the last step, until that step has been measured. */
    private int @Nullable [] unmeasured;

    private long madeAt;
    private boolean isPaused;
    private Opinion previewed = StepAnalyzer.KEEPS_UP;

    private String logged = "";

    public GroupSteering(ClusterSteering cluster, String groupId) {
        this.cluster = cluster;
        this.groupId = groupId;
        historyId = cluster.historyId(groupId);
        isListed = cluster.rules().lists(groupId);
        analyzer = new StepAnalyzer(
                cluster.window(),
                new Proposer(
                        cluster.assigner(),
                        isListed ? historyId : null,
                        cluster.rules().maxMoves()));
        backoff = new StepBackoff(cluster.window());
        delivery = new StepDelivery(cluster, groupId);
    }

    /** For a group that has no members, or has not been read yet. */
    public Steering rest() {
        withdraw();
        if (!isListed) {
            return Steering.NOT_LISTED;
        }
        try {
            claim(Duration.ofMillis(1));
        } catch (Refusal unreachable) {
            // The last that is known of a pause stands.
        }
        return isPaused
                ? state(Steering.PAUSED, PAUSED, null)
                : state(Steering.ACT, "The group has no members to steer.", null);
    }

    /** The description tells who is taken to read which topics. */
    public Steering see(Timeline timeline, GroupDescription group) {
        try {
            if (isListed) {
                return steer(timeline, group);
            }
            Opinion opinion =
                    timeline.paces().overall().losesGround() ? preview(timeline, group) : StepAnalyzer.KEEPS_UP;
            return opinion.step() == null
                    ? Steering.NOT_LISTED
                    : state(Steering.OFF, Steering.NOT_LISTED.reason() + " " + opinion.reason(), opinion.step());
        } catch (Refusal refusal) {
            // The visit is not renewed, so the steering member leaves when the lease would end.
            String why = refusal.reason == Reason.HISTORY_UNAVAILABLE ? "History cannot be reached." : refusal.detail();
            return isListed
                    ? state(isPaused ? Steering.PAUSED : Steering.ACT, "It holds still. " + why, null)
                    : Steering.NOT_LISTED;
        }
    }

    private Opinion preview(Timeline timeline, GroupDescription group) {
        previewed = cluster.previews()
                .ifThereIsTime(() -> analyzer.of(timeline, group, false))
                .orElse(previewed);
        return previewed.estimate() == null || previewed.estimate().shape().equals(timeline.shape())
                ? previewed
                : StepAnalyzer.KEEPS_UP;
    }

    /**
     * Takes or renews the lease, and learns whether the group is paused. A claim for a millisecond gives the lease up.
     */
    private Leases.Grant claim(Duration time) {
        Leases.Grant grant = cluster.leases().claim(historyId, holder, time);
        if (isPaused && grant != Leases.Grant.PAUSED) {
            delivery.forgetObstacle();
        }
        isPaused = grant == Leases.Grant.PAUSED;
        return grant;
    }

    private Steering steer(Timeline timeline, GroupDescription group) {

        delivery.follow(timeline).ifPresent(this::ended);
        Optional<String> obstacle = delivery.obstacle(timeline);
        // A replica that cannot steer must not keep another from it.
        Leases.Grant grant = claim(obstacle.isPresent() ? Duration.ofMillis(1) : cluster.lease());
        if (grant != Leases.Grant.GRANTED || obstacle.isPresent()) {
            withdraw();
            obstacle.filter(why -> !why.equals(logged)).ifPresent(this::logUnable);
            return state(
                    isPaused ? Steering.PAUSED : obstacle.isPresent() ? Steering.UNABLE : Steering.ACT,
                    isPaused ? PAUSED : obstacle.orElse("Another replica of Allot steers this group."),
                    preview(timeline, group).step());
        }
        logged = "";
        delivery.stay();
        if (delivery.isUnderWay()) {
            madeAt = timeline.now();
            return state(Steering.ACT, "A step is under way.", null);
        }
        delivery.remindCoordinator(timeline);
        if (timeline.membersChangedSince(timeline.now() - cluster.window())
                || timeline.now() - madeAt > 2 * cluster.window()) {
            unmeasured = null;
        }
        Opinion opinion = analyzer.of(timeline, group, unmeasured != null);
        measure(opinion, timeline.now());
        long wait = backoff.waitLeft(timeline.now());
        if (opinion.step() == null) {
            return state(Steering.ACT, opinion.reason(), null);
        } else if (wait > 0) {
            return state(
                    Steering.ACT,
                    "Its last steps did not help, so it waits for %s.".formatted(Words.time(wait / 1e3)),
                    opinion.step());
        }
        // The search may have outlasted the lease, or a pause may have come meanwhile.
        if (claim(cluster.lease()) == Leases.Grant.GRANTED) {
            begin(opinion.step(), opinion.reason(), timeline);
        }
        return state(Steering.ACT, opinion.reason(), opinion.step());
    }

    private void begin(Proposal step, String reason, Timeline timeline) {
        LOG.info("Steering the group {} in {}. {}", MemberIndex.fit(groupId), cluster.cluster(), reason);
        delivery.send(step, timeline);
        backoff.begin(timeline.now());
        unmeasured = step.estimate().owners();
        madeAt = timeline.now();
        steps.addFirst(SteeringStep.of(step, timeline.now()));
        if (steps.size() > MOST_STEPS) {
            steps.removeLast();
        }
    }

    /** Only a step that the broker has made goes into history. */
    private void ended(StepDelivery.StepResult result) {
        Long generation = null;
        if (result.isMade()) {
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
        outcomes.merge(result.outcome(), 1L, Long::sum);
        steps.addFirst(steps.removeFirst().ended(result.outcome(), generation));
    }

    /** Both the old owners and the new are judged by what is known now. */
    private void measure(Opinion opinion, long now) {
        Estimate estimate = opinion.estimate();
        if (unmeasured != null && estimate != null && estimate.rates().length == unmeasured.length) {
            double before = estimate.strain(unmeasured);
            double after = estimate.strain(estimate.owners());
            backoff.judge(after, now);
            steps.addFirst(steps.removeFirst().measured(after < before, estimate.peak(estimate.owners())));
            unmeasured = null;
        }
    }

    private void withdraw() {
        delivery.withdraw().ifPresent(this::ended);
        unmeasured = null;
    }

    private void logUnable(String why) {
        logged = why;
        LOG.warn("The group {} in {} cannot be steered. {}", MemberIndex.fit(groupId), cluster.cluster(), why);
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

    @Override
    public void close() {
        // That also gives up the lease.
        rest();
    }
}
