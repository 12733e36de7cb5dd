package dev.allot.cluster.steer;

import static java.util.Objects.requireNonNull;

import dev.allot.api.contract.GroupDescription;
import dev.allot.api.limits.Limits;
import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import dev.allot.assign.assignments.Assigner;
import dev.allot.cluster.imports.LiveRequests;
import dev.allot.cluster.kafka.KafkaCluster;
import dev.allot.cluster.timeline.Periods;
import dev.allot.cluster.timeline.Rates;
import dev.allot.cluster.timeline.Timeline;
import dev.allot.core.Budget;
import dev.allot.diagnose.advice.Words;
import dev.allot.diagnose.evidence.Evidence;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import org.apache.kafka.common.GroupType;
import org.jspecify.annotations.Nullable;

/** One step for a KIP-848 group, from a sample taken now. It is what the command {@code rebalance} runs. */
public final class SingleStep implements AutoCloseable {
    /** Where nobody is behind, the busiest member's traffic must fall to this share. */
    private static final double WORTH_IT = 0.8;

    private static final String CHANGED = "The group changed before the moves were made. Try again when it is stable.";
    private static final long PAUSE_MILLIS = 1000;
    private static final Duration TIME_LIMIT = Duration.ofMinutes(6);

    /** What the sample shows, and the moves that follow from it. */
    public record StepPlan(String reason, List<SteeringMove> moves) {}

    private final KafkaCluster cluster;
    private final String groupId;
    private final Limits limits;
    private final Assigner assigner;
    private final Coordinator coordinator;
    private final StepDelivery delivery;
    private final Proposer proposer;
    private @Nullable Proposal step;

    public SingleStep(KafkaCluster cluster, String groupId, int maxMoves, Assigner assigner, Limits limits) {
        this.cluster = cluster;
        this.groupId = groupId;
        this.limits = limits;
        this.assigner = assigner;
        coordinator = new KafkaCoordinator(cluster, TIME_LIMIT);
        delivery = new StepDelivery(coordinator, groupId, TIME_LIMIT.toMillis());
        proposer = new Proposer(assigner, null, maxMoves);
    }

    /** It changes nothing, and throws a {@link Refusal} for a group that cannot be steered. */
    public StepPlan plan(Duration sample) {
        Timeline timeline = cluster.ask(reader -> {
            Timeline read = new Timeline(reader.snapshot(groupId), Periods.of(sample.plusSeconds(5)));
            refuseIfUnable(read);
            while (read.age() < sample.toMillis()) {
                Thread.sleep(Math.max(PAUSE_MILLIS / 2, sample.toMillis() / 120));
                read.add(reader.snapshot(groupId));
            }
            return read;
        });
        if (timeline.shape().rebalancing() || timeline.hasRebalanced()) {
            return new StepPlan("The group rebalanced during the sample. Try again when it is stable.", List.of());
        }
        GroupDescription imported = new LiveRequests(groupId, false, limits, Budget.UNLIMITED)
                .ofSample(timeline)
                .request()
                .group();
        Evidence evidence = new Evidence(imported, assigner.resolve(imported, Budget.UNLIMITED));
        Sight sight = Sight.of(timeline, imported, sample.toMillis());
        StepAnalyzer.Opinion opinion = new StepAnalyzer(sample.toMillis(), proposer).of(sight, false);
        step = opinion.step();
        if (opinion.reason().equals(StepAnalyzer.KEEPS_UP.reason()) && evidence.knowsLoad()) {
            return byTraffic(timeline, sight);
        }
        return new StepPlan(opinion.reason(), step == null ? List.of() : step.moves());
    }

    private void refuseIfUnable(Timeline now) {
        if (now.shape().members().isEmpty() || now.shape().protocol() != GroupType.CONSUMER) {
            throw Refusal.invalid(
                    "",
                    "This needs a running group whose members all use KIP-848 (group.protocol=consumer). The service can also steer classic groups.");
        }
        Obstacles.ofSetup(groupId, now.shape(), false, null)
                .or(() -> delivery.obstacle(now.shape(), now.now()))
                .ifPresent(why -> {
                    throw Refusal.invalid("", why);
                });
    }

    private StepPlan byTraffic(Timeline timeline, Sight sight) {
        double[] rates = new Rates(timeline).evenArrivals(timeline.before(Long.MAX_VALUE), timeline.before(0));
        Estimate alike = new Estimate(
                timeline.shape(),
                rates,
                List.of(new CostHypotheses.Explanation(
                        ones(rates.length), ones(timeline.shape().members().size()))));
        Proposal even = proposer.propose(alike, sight.group(), proposer.maxMoves());
        double before = alike.peak(alike.owners());
        double after = alike.peak(even.owners());
        if (after > WORTH_IT * before || !even.movesOnlyCommitted(sight)) {
            return new StepPlan(
                    "No member is falling behind, and no move would make the traffic markedly more even.", List.of());
        }
        step = even;
        return new StepPlan(
                "No member is falling behind, so this takes members and records to be alike. The busiest member would go from %s to %s records a second. If the service steers this group around a slow member or costly records, these moves would undo that."
                        .formatted(Words.figure(before), Words.figure(after)),
                even.moves());
    }

    private static double[] ones(int count) {
        return DoubleStream.generate(() -> 1).limit(count).toArray();
    }

    /** Makes the moves of the plan, which must have some. It throws a {@link Refusal} if they are not made. */
    public void execute() {
        cluster.ask(reader -> {
            Timeline now = new Timeline(reader.snapshot(groupId), Periods.of(TIME_LIMIT));
            refuseIfUnable(now);
            if (!requireNonNull(step).isMeantFor(now.shape())) {
                throw Reason.CLUSTER_UNAVAILABLE.refusal(CHANGED);
            }
            delivery.send(step, step.note(now.now()));
            for (; now.age() < TIME_LIMIT.toMillis(); now.add(reader.snapshot(groupId))) {
                Optional<Outcome> outcome =
                        delivery.follow(now.shape(), now.now()).map(StepDelivery.StepResult::outcome);
                if (outcome.equals(Optional.of(Outcome.MADE))) {
                    return outcome;
                } else if (outcome.isPresent()) {
                    throw Reason.CLUSTER_UNAVAILABLE.refusal(
                            delivery.obstacle(now.shape(), now.now()).orElse(CHANGED));
                }
                Thread.sleep(PAUSE_MILLIS);
            }
            throw Reason.CLUSTER_UNAVAILABLE.refusal(
                    "The members have not finished the moves yet. The broker goes on with them.");
        });
    }

    @Override
    public void close() {
        coordinator.close();
    }
}
