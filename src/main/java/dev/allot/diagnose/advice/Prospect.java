package dev.allot.diagnose.advice;

import dev.allot.api.contract.Assignor;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Topics;
import java.util.Optional;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * What a switch to an assignor would give.
 *
 * @param peak the load that must be reckoned with, which is above the preview's where the assignor picks blindly
 * @param troubles those of the assignment that the group would then have
 */
record Prospect(Assignor assignor, double peak, Set<Trouble> troubles) {
    /** Nothing if it cannot keep the group's rules. */
    static Optional<Prospect> of(Assignor assignor, Situation situation) {
        return situation.preview(assignor).map(preview -> {
            double peak = preview.metrics().load() == null
                    ? 0
                    : preview.metrics().load().max();
            if (picksBlindly(assignor) && situation.evidence.knowsLoad()) {
                peak = Math.max(
                        peak,
                        worstPeak(
                                situation, assignor, preview.metrics().balance().max()));
            }
            Set<Trouble> troubles =
                    new Imbalance(situation).troubles(preview, peak, assignor == Assignor.ALLOT_WEIGHTED);
            if (!situation.platform.runsInConsumers(assignor)
                    && assignor != Assignor.RANGE
                    && !situation.group.joins().isEmpty()) {
                troubles.add(Trouble.BROKEN_RULE);
            }
            return new Prospect(assignor, peak, troubles);
        });
    }

    /** Range and round robin deal the same hands every time. What a sticky assignor keeps depends on the order of the restarts. */
    private static boolean picksBlindly(Assignor assignor) {
        return assignor != Assignor.RANGE && assignor != Assignor.ROUND_ROBIN && assignor != Assignor.ALLOT_WEIGHTED;
    }

    /** The weakest member gets the heaviest partitions. */
    private static double worstPeak(Situation situation, Assignor assignor, int most) {
        Group group = situation.group;
        Topics topics = group.topics();
        DoubleStream candidates = assignor != Assignor.ALLOT_SPREAD
                ? situation.evidence.partitions().mapToDouble(situation.evidence::arrived)
                : IntStream.range(0, topics.count())
                        .boxed()
                        .flatMapToDouble(topic -> heaviest(
                                IntStream.range(topics.first(topic), topics.end(topic))
                                        .mapToDouble(situation.evidence::arrived),
                                (topics.size(topic) - 1)
                                                / Math.max(1, group.cohorts().subscriberCount(topic))
                                        + 1));
        return heaviest(candidates, most).sum()
                / group.members().stream().mapToDouble(Member::capacity).min().orElse(1);
    }

    private static DoubleStream heaviest(DoubleStream weights, int count) {
        return weights.map(weight -> -weight).sorted().limit(count).map(weight -> -weight);
    }
}
