package dev.allot.cluster.steer;

import static java.util.Objects.requireNonNull;

import dev.allot.api.contract.GroupDescription;
import dev.allot.api.limits.Limits;
import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import dev.allot.assign.assignments.Assigner;
import dev.allot.assign.history.MemoryLeases;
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
    private final ClusterSteering steering;
    private final StepDelivery delivery;
    private final Proposer proposer;
    private @Nullable Proposal step;

    public SingleStep(KafkaCluster cluster, String groupId, int maxMoves, Assigner assigner, Limits limits) {
        this.cluster = cluster;
        this.groupId = groupId;
        this.limits = limits;
        steering = ClusterSteering.of(
                cluster,
                new SteeringRules(null, false, maxMoves),
                new MemoryLeases(),
                assigner,
                TIME_LIMIT.toMillis(),
                limits.clusterTimeout());
        delivery = new StepDelivery(steering, groupId);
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
        GroupDescription imported = new LiveRequests(groupId, limits, Budget.UNLIMITED)
                .ofSample(timeline)
                .request()
                .group();
        Evidence evidence = new Evidence(imported, steering.assigner().resolve(imported, Budget.UNLIMITED));
        StepAnalyzer.Opinion opinion = new StepAnalyzer(sample.toMillis(), proposer).of(timeline, imported, false);
        step = opinion.step();
        if (opinion.reason().equals(StepAnalyzer.KEEPS_UP.reason()) && evidence.knowsLoad()) {
            return byTraffic(timeline, imported);
        }
        return new StepPlan(opinion.reason(), step == null ? List.of() : step.moves());
    }

    private void refuseIfUnable(Timeline now) {
        if (now.shape().members().isEmpty() || now.shape().protocol() != GroupType.CONSUMER) {
            throw Refusal.invalid(
                    "",
                    "This needs a running group whose members all use KIP-848 (group.protocol=consumer). The service can also steer classic groups.");
        }
        delivery.obstacle(now).ifPresent(why -> {
            throw Refusal.invalid("", why);
        });
    }

    private StepPlan byTraffic(Timeline timeline, GroupDescription imported) {
        double[] rates = new Rates(timeline).evenArrivals(timeline.before(Long.MAX_VALUE), timeline.before(0));
        Estimate alike = new Estimate(
                timeline.shape(),
                rates,
                List.of(new CostHypotheses.Explanation(
                        ones(rates.length), ones(timeline.shape().members().size()))));
        Proposal even = proposer.propose(alike, imported, proposer.maxMoves());
        double before = alike.peak(alike.owners());
        double after = alike.peak(even.owners());
        if (after > WORTH_IT * before || !even.movesOnlyCommitted(timeline)) {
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
        String failure = cluster.ask(reader -> {
            Timeline now = new Timeline(reader.snapshot(groupId), Periods.of(TIME_LIMIT));
            refuseIfUnable(now);
            if (!requireNonNull(step).isMeantFor(now.shape())) {
                return CHANGED;
            }
            delivery.send(step, now);
            for (; now.age() < TIME_LIMIT.toMillis(); now.add(reader.snapshot(groupId))) {
                Optional<StepDelivery.StepResult> result = delivery.follow(now);
                if (result.isPresent()) {
                    return result.get().isMade() ? "" : delivery.obstacle(now).orElse(CHANGED);
                }
                delivery.stay();
                Thread.sleep(PAUSE_MILLIS);
            }
            return "The members have not finished the moves yet. The broker goes on with them.";
        });
        if (!failure.isEmpty()) {
            throw Reason.CLUSTER_UNAVAILABLE.refusal(failure);
        }
    }

    @Override
    public void close() {
        steering.coordinator().close();
    }
}
