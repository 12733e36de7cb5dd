package dev.allot.diagnose.imports;

import dev.allot.api.limits.Limit;
import dev.allot.api.limits.Limits;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The partition counts in what kafka-topics.sh --describe prints. */
final class TopicCounts {
    /** Before Kafka 2.4 no space follows the colons, and before 2.8 there is no TopicId. */
    static final Pattern TOPIC = Pattern.compile(
            "Topic:\\s*(" + Column.Shapes.NAME + ")\\s+(?:TopicId:\\s*\\S+\\s+)?PartitionCount:\\s*([1-9]\\d{0,8})\\s");

    private static final Pattern PARTITION =
            Pattern.compile("Topic:\\s*(" + Column.Shapes.NAME + ")\\s+Partition:\\s*(\\d{1,9})\\s");

    private record Count(int partitions, int line) {}

    private final Limits limits;
    private final Map<String, Count> exact = new HashMap<>();
    private final Map<String, Integer> atLeast = new HashMap<>();

    TopicCounts(Limits limits) {
        this.limits = limits;
    }

    /** Takes a line that begins with {@code Topic:}. */
    void read(String text, Line line) {
        Matcher topic = TOPIC.matcher(text);
        Matcher partition = PARTITION.matcher(text);
        if (topic.lookingAt()) {
            Count count = new Count(Integer.parseInt(topic.group(2)), line.number());
            Count before = exact.putIfAbsent(topic.group(1), count);
            if (before != null && before.partitions != count.partitions) {
                throw line.fault("Line %d gives this topic another partition count. Paste one run of the tool."
                        .formatted(before.line));
            }
        } else if (partition.lookingAt()) {
            atLeast.merge(partition.group(1), Integer.parseInt(partition.group(2)) + 1, Math::max);
        } else {
            throw line.fault(
                    "This line of kafka-topics.sh has no readable PartitionCount or Partition. Paste it whole.");
        }
        Limit.TOPIC_NAMES.check(limits, Math.max(exact.size(), atLeast.size()));
    }

    void correct(TopicDraft topic) {
        topic.growTo(atLeast.getOrDefault(topic.name(), 0));
        Count count = exact.get(topic.name());
        if (count != null && count.partitions < topic.size()) {
            throw Line.fault(
                    count.line,
                    "Another line shows partition %d of this topic. Paste output from one cluster and one time."
                            .formatted(topic.size() - 1));
        } else if (count != null) {
            topic.setExactSize(count.partitions);
        }
    }
}
