package dev.allot.diagnose.imports;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.Condition;
import dev.allot.core.Cancellation;
import dev.allot.core.group.Holdings;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** What the readings show of each partition, beside its traffic. */
final class Conditions {
    /** A partition that has no commit and no traffic is reported only if it holds so many records. */
    private static final int MANY = 1000;

    private static final int FEW = 100;

    private final Reading before;
    private final Reading now;
    private final boolean isWhole;

    /** A table is known to be whole if it comes from a cluster, or if a members view stands beside it. */
    Conditions(@Nullable Reading earlier, Reading latest, boolean isWhole) {
        before = requireNonNullElse(earlier, latest);
        now = latest;
        this.isWhole = isWhole;
    }

    Holdings of(Collection<TopicDraft> topics) {
        Holdings.Builder found = new Holdings.Builder();
        for (Condition condition : Condition.values()) {
            List<TopicPartition> partitions =
                    topics.stream().flatMap(topic -> find(condition, topic)).toList();
            if (!partitions.isEmpty()) {
                found.holder(condition.code());
                partitions.forEach(partition -> found.add(found.topic(partition.topic()), partition.partition()));
            }
        }
        return found.build();
    }

    private Stream<TopicPartition> find(Condition condition, TopicDraft topic) {
        Cancellation.check();
        return topic.partitions()
                .filter(
                        switch (condition) {
                            case NOT_COMMITTED -> this::isUncommitted;
                            case PAST_END -> this::isPastEnd;
                            case OFFLINE, STANDING_STILL -> partition -> now.isNoted(condition, partition);
                            case OPEN_TRANSACTION -> this::waitsForATransaction;
                            case NEAR_RETENTION ->
                                partition -> now.isNoted(condition, partition) || isNearRetention(partition);
                            case UNMEASURED -> this::isUnmeasured;
                            case NOT_SHOWN -> partition -> !isWhole && !now.marks.containsKey(partition);
                            case MOST_WRITTEN -> mostWritten(topic);
                        });
    }

    boolean isUncommitted(TopicPartition partition) {
        Reading.Mark mark = now.at(partition);
        return mark.owner() != Reading.NOBODY
                && mark.committed() < 0
                && (arrived(partition) > 0 || mark.end() - now.logStarts.getOrDefault(partition, 0L) >= MANY);
    }

    private boolean isUnmeasured(TopicPartition partition) {
        Reading.Mark first = before.at(partition);
        Reading.Mark last = now.at(partition);
        return last.committed() >= 0
                && !now.isNoted(Condition.OFFLINE, partition)
                && (last.committed() < first.committed() - FEW
                        || last.end() < first.end()
                        || (first.end() < 0 && last.end() >= 0 && first.committed() >= 0));
    }

    private long arrived(TopicPartition partition) {
        return before.at(partition).end() < 0
                ? 0
                : now.at(partition).end() - before.at(partition).end();
    }

    /** A tool reads the two offsets at different moments, so the commit of a busy partition can be a little ahead. */
    private boolean isPastEnd(TopicPartition partition) {
        Reading.Mark mark = now.at(partition);
        long beyond = mark.end() < 0 ? 0 : mark.committed() - mark.end();
        return beyond > Math.max(FEW, arrived(partition) / 4) && (beyond >= 10 * MANY || beyond > mark.end() / 100);
    }

    /**
     * Whether an open transaction blocks the reader, which under read_committed cannot pass the last stable offset
     * (KIP-98). Some transaction is open at most moments. So the reader must have reached that offset, and it must not
     * move.
     */
    private boolean waitsForATransaction(TopicPartition partition) {
        Reading.Mark mark = now.at(partition);
        long stable = now.lastStable.getOrDefault(partition, mark.end());
        long held = mark.end() - stable;
        boolean lasts = before.equals(now)
                ? held >= MANY
                : held >= 10
                        && before.lastStable.getOrDefault(
                                        partition, before.at(partition).end())
                                == stable;
        // Markers and aborted records can lie between a commit and the transaction.
        return lasts
                && mark.committed() >= 0
                && mark.committed() <= stable
                && stable - mark.committed() <= Math.max(2, held / 10);
    }

    /**
     * Whether the commit is before the log's start, or in its oldest tenth with a large lag that does not shrink. A
     * reader that replays a log is there too, but its lag shrinks. Repartition topics are left out, because Kafka
     * Streams' TaskManager deletes what has been read of them, so their commits are always near the start.
     */
    private boolean isNearRetention(TopicPartition partition) {
        Reading.Mark mark = now.at(partition);
        long start = now.logStarts.getOrDefault(partition, 0L);
        return start > 0
                && mark.committed() >= 0
                && !partition.topic().endsWith("-repartition")
                && (mark.committed() < start - 2
                        || (mark.lag()
                                        >= Math.max(
                                                10 * MANY, before.at(partition).lag())
                                && mark.committed() - start < (mark.end() - start) / 10));
    }

    private Predicate<TopicPartition> mostWritten(TopicDraft topic) {
        double all = topic.partitions()
                .mapToDouble(partition -> (double) Math.max(0, now.at(partition).end()))
                .sum();
        boolean isKnown = topic.size() > 1
                && all >= MANY
                && topic.partitions().allMatch(partition -> now.at(partition).end() >= 0);
        return partition -> isKnown && now.at(partition).end() >= 0.9 * all;
    }
}
