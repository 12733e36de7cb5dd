package dev.allot.cluster.kafka;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.TopicPartition;

/**
 * The workers of a fleet that stand in for a group's members. They call {@code assign()}, so Kafka does not know them.
 *
 * @param holdings by worker
 */
record Crew(SortedMap<String, List<TopicPartition>> holdings) {
    private static final Pattern PARTITION = Pattern.compile("([\\w.-]+)-(\\d{1,9})");

    /** There is none unless all the items are named as partitions, and the group has committed in one of them. */
    static Optional<Crew> of(SortedMap<String, List<String>> items, Set<TopicPartition> committed) {
        SortedMap<String, List<TopicPartition>> holdings = new TreeMap<>();
        for (Map.Entry<String, List<String>> worker : items.entrySet()) {
            List<TopicPartition> held = new ArrayList<>();
            for (String item : worker.getValue()) {
                Matcher name = PARTITION.matcher(item);
                if (!name.matches()) {
                    return Optional.empty();
                }
                held.add(new TopicPartition(name.group(1), Integer.parseInt(name.group(2))));
            }
            holdings.put(worker.getKey(), held);
        }
        return holdings.values().stream().flatMap(List::stream).anyMatch(committed::contains)
                ? Optional.of(new Crew(holdings))
                : Optional.empty();
    }
}
