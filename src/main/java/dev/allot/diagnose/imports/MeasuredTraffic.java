package dev.allot.diagnose.imports;

import dev.allot.api.contract.GroupTopic;
import dev.allot.core.Cancellation;
import dev.allot.core.report.Warning;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Lag from the latest reading, and from two readings what arrived and what was consumed in between. */
final class MeasuredTraffic {
    private final Reading before;
    private final Reading now;
    private final Conditions conditions;
    private final boolean hasTwoReadings;
    private final boolean anyArrived;
    private final boolean hasConsumed;

    MeasuredTraffic(@Nullable Reading earlier, Reading latest, Conditions conditions) {
        this.conditions = conditions;
        hasTwoReadings = earlier != null && earlier.showsOffsets && latest.showsOffsets;
        before = earlier == null ? new Reading(0, false, false) : earlier;
        now = latest;
        anyArrived = now.marks.keySet().stream().anyMatch(partition -> arrived(partition) > 0);
        hasConsumed = anyArrived || now.marks.keySet().stream().anyMatch(this::hasCommits);
    }

    private boolean hasEnds(TopicPartition partition) {
        return before.at(partition).end() >= 0
                && now.at(partition).end() >= before.at(partition).end();
    }

    private boolean hasCommits(TopicPartition partition) {
        return before.at(partition).committed() >= 0
                && now.at(partition).committed() >= before.at(partition).committed();
    }

    private boolean changedHands(TopicPartition partition) {
        int first = before.at(partition).owner();
        int last = now.at(partition).owner();
        return first != last && first != Reading.NOBODY && last != Reading.NOBODY;
    }

    private double arrived(TopicPartition partition) {
        return hasEnds(partition)
                ? (double) (now.at(partition).end() - before.at(partition).end())
                : 0;
    }

    /** Where a commit is missing from the first reading only, or was reset, 0 would say that it is stuck. */
    private double consumed(TopicPartition partition) {
        if (conditions.isUncommitted(partition)) {
            return 0;
        }
        return hasCommits(partition)
                ? (double) (now.at(partition).committed() - before.at(partition).committed())
                : arrived(partition);
    }

    private double lag(TopicPartition partition) {
        return (double) Math.max(0, now.at(partition).lag());
    }

    /** Those that left, or that came and took over partitions. */
    int changedMembers() {
        if (!before.showsOwners || !now.showsOwners) {
            return 0;
        }
        // A table shows no idle member, so one that has only lost its partitions seems to have left.
        long left = before.members.stream()
                .filter(member -> !now.members.contains(member))
                .count();
        long took = now.marks.keySet().stream()
                .filter(this::changedHands)
                .map(partition -> now.at(partition).owner())
                .distinct()
                .count();
        return (int) Math.max(left, before.members.isEmpty() && hasTwoReadings ? now.members.size() : took);
    }

    /** Offsets that advance in a group without members are those of readers that call assign(). */
    boolean isReadWithoutMembers() {
        return now.showsOwners
                && before.members.isEmpty()
                && now.members.isEmpty()
                && now.marks.keySet().stream().anyMatch(partition -> hasCommits(partition) && consumed(partition) > 0);
    }

    GroupTopic describe(TopicDraft topic) {
        Cancellation.check();
        return new GroupTopic(
                topic.name(),
                topic.size(),
                topic.replicaRacks(),
                figures(topic, anyArrived, this::arrived),
                figures(topic, now.showsOffsets, this::lag),
                figures(topic, hasConsumed, this::consumed));
    }

    private static double @Nullable [] figures(
            TopicDraft topic, boolean known, ToDoubleFunction<TopicPartition> figure) {
        return known ? topic.partitions().mapToDouble(figure).toArray() : null;
    }

    void warn(Collection<TopicDraft> topics, List<Warning> warnings) {
        BiConsumer<MissingFigure, Predicate<TopicPartition>> warn = (figure, isMissing) ->
                figure.warn(topics.stream().flatMap(TopicDraft::partitions).filter(isMissing), warnings);
        warn.accept(
                MissingFigure.LAG,
                partition -> now.showsOffsets && now.at(partition).lag() < 0);
        warn.accept(MissingFigure.TRAFFIC, partition -> anyArrived && !hasEnds(partition));
        warn.accept(MissingFigure.CONSUMPTION, partition -> hasConsumed && !hasCommits(partition));
        warn.accept(MissingFigure.OWNER, partition -> hasConsumed && changedHands(partition));
        if (hasTwoReadings && !anyArrived) {
            warnings.add(MissingFigure.NO_TRAFFIC);
        }
    }
}
