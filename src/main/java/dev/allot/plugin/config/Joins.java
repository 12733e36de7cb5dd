package dev.allot.plugin.config;

import dev.allot.core.group.Group;
import dev.allot.core.group.Topics;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigException;

/** The sets of co-partitioned topics that a consumer is configured with. */
public record Joins(List<List<String>> sets) {

    /** Each set is written {@code a+b}. */
    static Joins parse(String property, List<String> written) {
        Set<String> seen = new HashSet<>();
        List<List<String>> sets = new ArrayList<>();
        for (String text : written) {
            List<String> set =
                    Stream.of(text.split("\\+", -1)).map(String::strip).toList();
            if (set.size() < 2 || !set.stream().allMatch(name -> name.matches("[\\w.-]+") && seen.add(name))) {
                throw new ConfigException(
                        property,
                        String.join(",", written),
                        "Write sets of two or more topics as a+b,c+d, and name no topic twice");
            }
            sets.add(set);
        }
        return new Joins(sets);
    }

    /**
     * The parts of the sets that can be kept together now. Topics are created and grown one at a time, and a group that
     * refused to be assigned meanwhile would die.
     */
    public List<List<String>> fitting(Group group) {
        Topics topics = group.topics();
        List<List<String>> fitting = new ArrayList<>();
        for (List<String> set : sets) {
            Collection<List<String>> bySize = set.stream()
                    .filter(name -> topics.indexOf(name) != Topics.UNKNOWN)
                    .collect(Collectors.groupingBy(
                            name -> topics.size(topics.indexOf(name)), TreeMap::new, Collectors.toList()))
                    .values();
            List<List<String>> parts = bySize.stream()
                    .filter(part -> part.size() > 1 && isReadWhole(group, part))
                    .toList();
            if (!bySize.isEmpty() && !parts.contains(set)) {
                Log.LOGGER.warn(
                        "The topics {} are not all kept together in this rebalance. They must exist, have equally many partitions, and have a member that reads them all.",
                        set);
            }
            fitting.addAll(parts);
        }
        return fitting;
    }

    /** The partition that stands for all those that are kept together with this one. */
    public TopicPartition bundleOf(TopicPartition partition) {
        return sets.stream()
                .filter(set -> set.contains(partition.topic()))
                .map(set -> new TopicPartition(set.get(0), partition.partition()))
                .findFirst()
                .orElse(partition);
    }

    private static boolean isReadWhole(Group group, List<String> set) {
        return group.members().stream()
                .anyMatch(member -> set.stream()
                        .allMatch(name ->
                                member.subscription().includes(group.topics().indexOf(name))));
    }
}
