package dev.allot.diagnose.imports;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.Condition;
import dev.allot.core.Cancellation;
import dev.allot.core.group.Holdings;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** What the readings show of each partition, beside its traffic. */
public final class Conditions {
    /** A partition that has no commit and no traffic is reported only if it holds so many records. */
    private static final int MANY = 1000;

    private static final int FEW = 100;

    private final Reading before;
    private final Reading now;
    private final boolean isWhole;

    /** The topics that two readings show without any commit or traffic. */
    private final Set<String> unused = new HashSet<>();

    /** A table is known to be whole if it comes from a cluster, or if a members view stands beside it. */
    Conditions(@Nullable Reading earlier, Reading latest, boolean isWhole) {
        before = requireNonNullElse(earlier, latest);
        now = latest;
        this.isWhole = isWhole;
        if (earlier != null) {
            latest.marks.keySet().forEach(partition -> unused.add(partition.topic()));
            latest.marks.keySet().stream()
                    .filter(partition -> now.at(partition).committed() >= 0 || arrived(partition) > 0)
                    .forEach(partition -> unused.remove(partition.topic()));
        }
    }

    Holdings of(Collection<TopicDraft> topics) {
        Holdings.Builder found = new Holdings.Builder();
        List<TopicPartition> all =
                topics.stream().flatMap(TopicDraft::partitions).toList();
        for (Condition condition : Condition.values()) {
            List<TopicPartition> partitions = find(condition, all, topics).toList();
            if (!partitions.isEmpty()) {
                found.holder(condition.code());
                partitions.forEach(partition -> found.add(found.topic(partition.topic()), partition.partition()));
            }
        }
        return found.build();
    }

    private Stream<TopicPartition> find(Condition condition, List<TopicPartition> all, Collection<TopicDraft> topics) {
        Cancellation.check();
        return switch (condition) {
            case NOT_COMMITTED -> all.stream().filter(this::isUncommitted);
            case PAST_END -> all.stream().filter(this::isPastEnd);
            // Only a cluster shows these.
            case OFFLINE, OPEN_TRANSACTION, NEAR_RETENTION, STANDING_STILL, PERHAPS_ABORTED -> Stream.empty();
            case UNMEASURED -> all.stream().filter(this::isUnmeasured);
            case NOT_SHOWN -> all.stream().filter(partition -> !isWhole && !now.marks.containsKey(partition));
            case MOST_WRITTEN ->
                topics.stream()
                        .filter(topic -> topic.size() > 1)
                        .flatMap(topic -> topic.partitions().filter(mostWritten(topic)));
        };
    }

    boolean isUncommitted(TopicPartition partition) {
        Reading.Mark mark = now.at(partition);
        return mark.owner() != Reading.NOBODY
                && mark.committed() < 0
                && (arrived(partition) > 0 || (mark.end() >= MANY && !unused.contains(partition.topic())));
    }

    private boolean isUnmeasured(TopicPartition partition) {
        Reading.Mark first = before.at(partition);
        Reading.Mark last = now.at(partition);
        return last.committed() >= 0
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

    private Predicate<TopicPartition> mostWritten(TopicDraft topic) {
        int most = mostWritten(topic.partitions()
                .mapToLong(partition -> now.at(partition).end())
                .toArray());
        return partition -> partition.partition() == most;
    }

    /** Of one topic's log ends, the index of the one that has had nearly all its records, or -1. */
    public static int mostWritten(long[] ends) {
        double all = Arrays.stream(ends).asDoubleStream().sum();
        boolean isKnown = ends.length > 1 && all >= MANY && Arrays.stream(ends).allMatch(end -> end >= 0);
        return IntStream.range(0, ends.length)
                .filter(at -> isKnown && ends[at] >= 0.9 * all)
                .findFirst()
                .orElse(-1);
    }
}
