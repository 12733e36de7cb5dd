package dev.allot.cluster.timeline;

import static java.util.Objects.requireNonNull;

import dev.allot.cluster.kafka.ClusterReader;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.common.TopicPartition;

/**
 * Asks the brokers when records from before the watch began were written. On a tiered topic each lookup is a task in
 * the pool that serves consumers' remote fetches, which has 10 threads and a queue of 100. So it asks for few at a time,
 * and pauses when any fails.
 */
final class Lookups {
    static final int MOST_AT_ONCE = 10;
    static final int MOST_IN_A_READING = 500;

    private final Periods periods;

    private Set<TopicPartition> failed = Set.of();
    private long pause;
    private long pausedUntil;

    Lookups(Periods periods) {
        this.periods = periods;
    }

    /** What is not done by the deadline goes on at the next reading. */
    void refine(Map<TopicPartition, LogClock> clocks, ClusterReader cluster, long now, long deadline)
            throws InterruptedException {
        if (now < pausedUntil) {
            return;
        }
        // One partition of each topic tells the most about a group's lag. Those that failed must not block the others.
        Deque<TopicPartition> open = clocks.entrySet().stream()
                .filter(clock -> clock.getValue().nextLookup(now).isPresent())
                .map(Map.Entry::getKey)
                .sorted(Comparator.<TopicPartition, Boolean>comparing(failed::contains)
                        .thenComparingInt(TopicPartition::partition))
                .collect(Collectors.toCollection(ArrayDeque::new));
        for (int made = 0; made < MOST_IN_A_READING && !open.isEmpty(); made += MOST_AT_ONCE) {
            Map<TopicPartition, Long> asked = new HashMap<>();
            while (asked.size() < MOST_AT_ONCE && !open.isEmpty()) {
                TopicPartition partition = open.removeFirst();
                requireNonNull(clocks.get(partition)).nextLookup(now).ifPresent(time -> asked.put(partition, time));
            }
            if (asked.isEmpty() || !ask(asked, clocks, cluster, now) || cluster.brokers.now() >= deadline) {
                return;
            }
            asked.keySet().forEach(open::addFirst);
        }
    }

    /** Returns whether all were answered. */
    private boolean ask(
            Map<TopicPartition, Long> asked, Map<TopicPartition, LogClock> clocks, ClusterReader cluster, long now)
            throws InterruptedException {
        Map<TopicPartition, ListOffsetsResultInfo> answers =
                cluster.brokers.firstFrom(asked, cluster.timeout.dividedBy(4));
        answers.forEach((partition, record) -> requireNonNull(clocks.get(partition))
                .found(requireNonNull(asked.get(partition)), record.offset(), record.timestamp()));
        if (answers.size() == asked.size()) {
            pause = now - pausedUntil > periods.window() ? 0 : pause;
            return true;
        }
        failed = Stream.concat(failed.stream(), asked.keySet().stream())
                .filter(partition -> clocks.containsKey(partition) && !answers.containsKey(partition))
                .collect(Collectors.toSet());
        pause = Math.min(2 * periods.window(), Math.max(periods.shortest() / 2, 2 * pause));
        pausedUntil = now + pause;
        return false;
    }
}
