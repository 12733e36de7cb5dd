package dev.allot.diagnose.advice;

import static java.util.Objects.requireNonNull;

import dev.allot.api.contract.AssignmentResponse;
import dev.allot.api.contract.Assignor;
import dev.allot.core.group.Topics;
import dev.allot.core.report.Load;
import dev.allot.core.report.Metrics;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which assignor mends which trouble of a group. */
record Cures(Situation situation) {
    /**
     * The assignor to switch to, or nothing if none mends any trouble. The troubles come worst first, and each in turn
     * narrows the choice to the assignors that mend it, if there are any. The first that is left wins.
     */
    Optional<Assignor> choose(List<Trouble> troubles) {
        List<Assignor> left = offers().filter(offer -> troubles.stream().anyMatch(trouble -> mends(offer, trouble)))
                .toList();
        // A cure for something else should not cost the locality that the group has.
        for (Trouble trouble : Stream.concat(
                        troubles.stream(), Stream.of(Trouble.CROSS_RACK).filter(last -> racksMatter()))
                .toList()) {
            List<Assignor> mending =
                    left.stream().filter(offer -> mends(offer, trouble)).toList();
            left = mending.isEmpty() ? left : mending;
        }
        return left.stream().findFirst();
    }

    /** The assignors that the group could switch to, that were compared, and that keep its joined topics together. */
    Stream<Assignor> offers() {
        return situation.platform.offers().stream()
                .filter(offer -> offer != situation.platform.assignor() && situation.mayRecommend(offer.strategy))
                .filter(offer -> situation.group.joins().isEmpty() || runsInConsumers(offer));
    }

    boolean mends(Assignor offer, Trouble trouble) {
        boolean sharesTopics = offer == Assignor.ALLOT_SPREAD || offer == Assignor.ROUND_ROBIN;
        boolean weighted = offer == Assignor.ALLOT_WEIGHTED;
        if (trouble != Trouble.BROKEN_RULE && spoilsLoad(offer)) {
            return false;
        }
        return switch (trouble) {
            case BROKEN_RULE -> offer.isOurs() && (!weighted || situation.evidence.knowsLoad());
            case UNEVEN_LOAD -> weighted || evensLoadByCounting(offer, sharesTopics);
            case UNEVEN_COUNTS ->
                weighted ? situation.evidence.knowsLoad() : !runsAnEvenAssignor() && evensCounts(offer);
            case UNEVEN_TOPICS -> weighted ? situation.evidence.knowsLoad() : sharesTopics && evensCounts(offer);
            case UNEVEN_HOSTS -> runsInConsumers(offer) && (!weighted || situation.evidence.knowsLoad());
            case CROSS_RACK -> !weighted && (offer.isOurs() || offer == Assignor.COOPERATIVE_STICKY);
            default -> false;
        };
    }

    /** Whether it would leave the load uneven, and worse than it is. In a broker, weighted knows no capacities. */
    private boolean spoilsLoad(Assignor offer) {
        if (offer == Assignor.ALLOT_WEIGHTED) {
            return situation.group.hasCapacities() && !runsInConsumers(offer);
        }
        double then = peak(situation.result(offer.strategy));
        return situation.evidence.knowsLoad()
                && then > peak(Optional.ofNullable(situation.now))
                && situation.evidence.exceeds(
                        then, peak(situation.best(Assignor.ALLOT_WEIGHTED)), BalanceFindings.MARKED_LOAD);
    }

    private static double peak(Optional<Metrics> metrics) {
        return metrics.map(Metrics::load).map(Load::max).orElse(Double.NaN);
    }

    /**
     * Whether the group's assignor is there to keep a worse trouble away, which every cure for this one would bring
     * back.
     */
    boolean isTradeOff(Trouble trouble) {
        Assignor running = situation.platform.assignor();
        boolean sharesTopics = (running == Assignor.ALLOT_SPREAD || running == Assignor.ROUND_ROBIN)
                && situation.group.topics().count() > 1;
        Trouble keptAway =
                situation.isBalancedByLoad() ? Trouble.UNEVEN_LOAD : sharesTopics ? Trouble.UNEVEN_TOPICS : null;
        return keptAway != null
                && (offers().anyMatch(offer -> mends(offer, trouble)) || running == null || running.isOurs())
                && offers().noneMatch(offer -> mends(offer, trouble) && mends(offer, keptAway));
    }

    /** Whether an assignor that is blind to racks would read markedly more across them than the group does now. */
    boolean racksMatter() {
        return situation.now != null
                && situation.now.locality() != null
                && situation
                        .result(Assignor.ROUND_ROBIN.strategy)
                        .filter(blind -> BalanceFindings.crossesMore(blind, situation.now))
                        .isPresent();
    }

    private boolean runsInConsumers(Assignor offer) {
        return offer.isOurs() && !situation.platform.needsBrokerPlugIn();
    }

    /** With equal subscriptions these give even counts, so uneven ones have a cause that no switch removes. */
    boolean runsAnEvenAssignor() {
        Assignor running = situation.platform.assignor();
        return running != null
                && running != Assignor.RANGE
                && situation.platform.kind() != Platform.Kind.NO_CHOICE
                && situation.group.cohorts().count() == 1;
    }

    private boolean evensCounts(Assignor offer) {
        int most = situation.result(offer.strategy).orElseThrow().balance().max();
        boolean capped = situation.group.options().maxMoves() != null;
        return capped
                || situation
                        .best(Assignor.ALLOT_STICKY)
                        .filter(even -> most <= even.balance().max())
                        .isPresent();
    }

    /**
     * Whether an assignor that only counts partitions would even the load. It may pick other partitions than our
     * preview does, so it is judged by its worst case, in which one member gets the heaviest ones. Even then its peak
     * must be near that of weighted, or have 95% of the gain.
     */
    private boolean evensLoadByCounting(Assignor offer, boolean sharesTopics) {
        Load lowest = situation.best(Assignor.ALLOT_WEIGHTED).map(Metrics::load).orElse(null);
        if (lowest == null
                || situation.group.hasCapacities()
                || !situation.group.joins().isEmpty()) {
            return false;
        }
        Topics topics = situation.group.topics();
        DoubleStream candidates = !sharesTopics
                ? situation.evidence.partitions().mapToDouble(situation.evidence::arrived)
                : IntStream.range(0, topics.count())
                        .boxed()
                        .flatMapToDouble(topic -> heaviest(
                                IntStream.range(topics.first(topic), topics.end(topic))
                                        .mapToDouble(situation.evidence::arrived),
                                (topics.size(topic) - 1)
                                                / Math.max(
                                                        1,
                                                        situation
                                                                .group
                                                                .cohorts()
                                                                .subscriberCount(topic))
                                        + 1));
        double worst = heaviest(
                        candidates,
                        situation.result(offer.strategy).orElseThrow().balance().max())
                .sum();
        double now = requireNonNull(requireNonNull(situation.now).load()).max();
        // A group that is balanced by load can gain nothing, and needs only not to lose.
        boolean isCloseAlready = now <= Situation.MARKED * lowest.max() && situation.isBalancedByLoad();
        return (worst < now || isCloseAlready)
                && (worst <= Situation.MARKED * lowest.max() || now - worst >= 0.95 * (now - lowest.max()));
    }

    private static DoubleStream heaviest(DoubleStream weights, int count) {
        return weights.map(weight -> -weight).sorted().limit(count).map(weight -> -weight);
    }

    /** The best of the results by their figures alone: balance, then locality, then pauses. */
    static AssignmentResponse bestFit(List<AssignmentResponse> results, boolean byLoad) {
        List<AssignmentResponse> counting = results.stream()
                .filter(result -> !result.strategy().equals(Assignor.ALLOT_WEIGHTED.strategy))
                .toList();
        ToDoubleFunction<AssignmentResponse> imbalance = result -> byLoad
                ? requireNonNull(result.metrics().load()).max()
                : result.metrics().balance().stdDev();
        List<AssignmentResponse> eligible = byLoad || counting.isEmpty() ? results : counting;
        double goodEnough =
                eligible.stream().mapToDouble(imbalance).min().orElseThrow() * (byLoad ? Situation.MARKED : 1 + 1e-9);
        return eligible.stream()
                .filter(result -> imbalance.applyAsDouble(result) <= goodEnough)
                .min(Comparator.comparing((AssignmentResponse result) -> !counting.contains(result))
                        .thenComparingInt(result -> result.metrics().locality() == null
                                ? 0
                                : result.metrics().locality().crossRack())
                        .thenComparingInt(result -> result.metrics().migration().paused())
                        .thenComparing(result -> result.plan() == null)
                        .thenComparingInt(result -> result.metrics().balance().topicSkew())
                        .thenComparing(AssignmentResponse::strategy))
                .orElseThrow();
    }
}
