package dev.allot.imports;

import dev.allot.contract.GroupTopic;
import dev.allot.core.Cancellation;
import dev.allot.core.report.Warning;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Lag from the latest reading, and from two readings what arrived and what was consumed in between. */
final class Traffic {
    private final Reading before;
    private final Reading now;
    private final boolean hasTwoReadings;
    private final boolean anyArrived;
    private final boolean hasConsumed;

    Traffic(@Nullable Reading earlier, Reading latest) {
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

    /** Without two commits to compare it is taken to keep up, since 0 would say that it is stuck. */
    private double consumed(TopicPartition partition) {
        return hasCommits(partition)
                ? (double) (now.at(partition).committed() - before.at(partition).committed())
                : arrived(partition);
    }

    GroupTopic describe(TopicDraft topic) {
        Cancellation.check();
        return new GroupTopic(
                topic.name(),
                topic.size(),
                topic.replicaRacks(),
                figures(topic, anyArrived, this::arrived),
                figures(topic, now.showsOffsets, partition ->
                        (double) Math.max(0, now.at(partition).lag())),
                figures(topic, hasConsumed, this::consumed));
    }

    private static double @Nullable [] figures(
            TopicDraft topic, boolean known, ToDoubleFunction<TopicPartition> figure) {
        return known ? topic.partitions().mapToDouble(figure).toArray() : null;
    }

    void warn(Collection<TopicDraft> topics, List<Warning> warnings) {
        warn(
                topics,
                warnings,
                "missing-lag",
                "Partitions whose lag is missing or negative, and is given as 0",
                partition -> now.showsOffsets && now.at(partition).lag() < 0);
        warn(
                topics,
                warnings,
                "missing-traffic",
                "Partitions whose log end is missing from a reading or went back, which weigh 0",
                partition -> anyArrived && !hasEnds(partition));
        warn(
                topics,
                warnings,
                "missing-consumption",
                "Partitions whose committed offset is missing from a reading or went back, which are taken to keep up",
                partition -> hasConsumed && !hasCommits(partition));
        warn(
                topics,
                warnings,
                "changed-owners",
                "Partitions that changed hands between the readings, so that their new owners may look slow",
                partition -> hasConsumed && changedHands(partition));
        if (hasTwoReadings && !anyArrived) {
            warnings.add(
                    new Warning(
                            "no-traffic",
                            "No log end grew between the readings, so there are no weights. Take them further apart, while records arrive."));
        }
    }

    private static void warn(
            Collection<TopicDraft> topics,
            List<Warning> warnings,
            String code,
            String subject,
            Predicate<TopicPartition> test) {
        long count =
                topics.stream().flatMap(TopicDraft::partitions).filter(test).count();
        if (count > 0) {
            warnings.add(Warning.about(
                    code,
                    subject,
                    topics.stream().flatMap(TopicDraft::partitions).filter(test).map(TopicPartition::toString),
                    count));
        }
    }
}
