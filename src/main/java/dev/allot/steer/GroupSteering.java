package dev.allot.steer;

import dev.allot.advice.Words;
import dev.allot.core.Budget;
import dev.allot.evidence.Team;
import dev.allot.history.Leases;
import dev.allot.imports.Roster;
import dev.allot.imports.Snapshot;
import dev.allot.refusal.Refusal;
import dev.allot.steer.Analyst.Opinion;
import java.util.ArrayDeque;
import java.util.Arrays;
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

    private final ClusterSteering cluster;
    private final String groupId;
    private final String historyId;
    private final boolean isListed;
    private final String holder = UUID.randomUUID().toString();
    private final Analyst analyst;
    private final Backoff backoff;
    private final Courier courier;
    private final Deque<SteeringStep> steps = new ArrayDeque<>();
    private final Map<String, Long> outcomes = new HashMap<>();

    /** The overload before the last step, until that step has been measured. */
    private @Nullable Double unmeasured;

    private String logged = "";

    public GroupSteering(ClusterSteering cluster, String groupId) {
        this.cluster = cluster;
        this.groupId = groupId;
        historyId = cluster.historyId(groupId);
        isListed = cluster.rules().lists(groupId);
        analyst = new Analyst(
                cluster.window(),
                new Proposer(
                        cluster.assigner(),
                        isListed ? historyId : null,
                        cluster.rules().maxMoves()));
        backoff = new Backoff(cluster.window());
        courier = new Courier(cluster, groupId);
    }

    /** For a group that has no members, or has not been read yet. */
    public Steering rest() {
        dropStep();
        return isListed ? state(Steering.ACT, "The group has no members to steer.", null) : Steering.NOT_LISTED;
    }

    public Steering see(Sighting group) {
        if (!isListed) {
            Opinion opinion = group.evidence().teams().stream().anyMatch(Team::losesGround)
                    ? analyst.of(group, false)
                    : Analyst.KEEPS_UP;
            return opinion.step() == null
                    ? Steering.NOT_LISTED
                    : state(Steering.OFF, Steering.NOT_LISTED.reason() + " " + opinion.reason(), opinion.step());
        }
        try {
            return steer(group);
        } catch (Refusal refusal) {
            courier.stay();
            return state(Steering.ACT, "It holds still. " + refusal.detail(), null);
        }
    }

    private Steering steer(Sighting group) {
        Snapshot now = group.latest();
        courier.follow(now).ifPresent(this::ended);
        Leases.Grant grant = cluster.leases().claim(historyId, holder, cluster.lease());
        Optional<String> obstacle = courier.obstacle(now);
        if (grant != Leases.Grant.GRANTED || obstacle.isPresent()) {
            dropStep();
            obstacle.filter(why -> !why.equals(logged)).ifPresent(this::logUnable);
            String mode = grant == Leases.Grant.PAUSED
                    ? Steering.PAUSED
                    : obstacle.isPresent() ? Steering.UNABLE : Steering.ACT;
            return state(
                    mode,
                    grant == Leases.Grant.PAUSED
                            ? "An operator has paused it."
                            : obstacle.orElse("Another replica of Allot steers this group."),
                    analyst.of(group, false).step());
        }
        logged = "";
        courier.stay();
        if (courier.isUnderWay()) {
            return state(Steering.ACT, "A step is under way.", null);
        }
        courier.remindNewCoordinator(now);
        Opinion opinion = analyst.of(group, unmeasured != null);
        measure(opinion, now.millis());
        long wait = backoff.waitLeft(now.millis());
        if (opinion.step() == null) {
            return state(Steering.ACT, opinion.reason(), null);
        } else if (wait > 0) {
            return state(
                    Steering.ACT,
                    "Its last steps did not help, so it waits for %s.".formatted(Words.time(wait / 1e3)),
                    opinion.step());
        }
        // The search may have outlasted the lease, or a pause may have come meanwhile.
        if (cluster.leases().claim(historyId, holder, cluster.lease()) == Leases.Grant.GRANTED) {
            begin(opinion.step(), opinion, now);
        }
        return state(Steering.ACT, opinion.reason(), opinion.step());
    }

    private void begin(Proposal step, Opinion opinion, Snapshot now) {
        LOG.info("Steering the group {} in {}. {}", Roster.fit(groupId), cluster.cluster(), opinion.reason());
        courier.send(step, now);
        unmeasured = opinion.overload();
        steps.addFirst(SteeringStep.of(step, now.millis()));
        if (steps.size() > MOST_STEPS) {
            steps.removeLast();
        }
    }

    /** Only a step that the broker has made goes into history. */
    private void ended(Courier.Result result) {
        Long generation = null;
        if (result.isMade()) {
            try {
                generation = cluster.assigner()
                        .assign(result.step().request(), Budget.UNLIMITED)
                        .response()
                        .generation();
            } catch (Refusal refusal) {
                LOG.warn("A step of the group {} could not be recorded. {}", Roster.fit(groupId), refusal.detail());
            }
        } else {
            unmeasured = null;
        }
        outcomes.merge(result.outcome(), 1L, Long::sum);
        steps.addFirst(steps.removeFirst().ended(result.outcome(), generation));
    }

    private void measure(Opinion opinion, long now) {
        if (opinion.overload() > 0) {
            backoff.sawOverload(now);
        }
        Estimate estimate = opinion.estimate();
        if (unmeasured != null && estimate != null) {
            double peak = estimate.peak(estimate.owners());
            double overload = Arrays.stream(estimate.loads(estimate.owners()))
                    .map(load -> Math.max(0, load - 1))
                    .sum();
            backoff.judge(unmeasured, overload, now);
            steps.addFirst(steps.removeFirst().measured(overload < unmeasured, peak));
            unmeasured = null;
        }
    }

    private void dropStep() {
        courier.withdraw().ifPresent(this::ended);
    }

    private void logUnable(String why) {
        logged = why;
        LOG.warn("The group {} in {} cannot be steered. {}", Roster.fit(groupId), cluster.cluster(), why);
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
        dropStep();
    }
}
