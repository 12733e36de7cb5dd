package dev.allot.core.group;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A group's topics in name order. Their partitions are numbered through: those of topic 0, then of topic 1, … */
public final class Topics {
    public static final int UNKNOWN = -1;

    private final List<Topic> sorted;
    private boolean hasWeights;
    private boolean hasRacks;
    private final List<String> names = new ArrayList<>();
    private final Map<String, Integer> indexByName = new HashMap<>();

    /** By topic, with one more entry for the total. */
    private final int[] firstPartition;

    public Topics(Collection<Topic> topics) {
        sorted = new ArrayList<>(topics);
        sorted.sort(Comparator.comparing(Topic::name));
        firstPartition = new int[sorted.size() + 1];
        for (int topic = 0; topic < sorted.size(); topic++) {
            names.add(sorted.get(topic).name());
            hasWeights |= sorted.get(topic).weights() != null;
            hasRacks |= sorted.get(topic).replicaRacks() != null;
            indexByName.put(sorted.get(topic).name(), topic);
            firstPartition[topic + 1] =
                    Math.addExact(firstPartition[topic], sorted.get(topic).partitions());
        }
    }

    public int count() {
        return sorted.size();
    }

    public Topic get(int topic) {
        return sorted.get(topic);
    }

    public List<Topic> all() {
        return Collections.unmodifiableList(sorted);
    }

    public List<String> names() {
        return Collections.unmodifiableList(names);
    }

    /** The index of the topic with this name, or {@link #UNKNOWN}. */
    public int indexOf(String name) {
        return indexByName.getOrDefault(name, UNKNOWN);
    }

    public boolean haveWeights() {
        return hasWeights;
    }

    public boolean haveRacks() {
        return hasRacks;
    }

    public int partitionCount() {
        return firstPartition[sorted.size()];
    }

    /** The index of the topic's partition 0. */
    public int first(int topic) {
        return firstPartition[topic];
    }

    /** The index after the topic's last partition. */
    public int end(int topic) {
        return firstPartition[topic + 1];
    }

    public int size(int topic) {
        return end(topic) - first(topic);
    }

    /** The index of a topic's partition, or {@link #UNKNOWN} if the topic is unknown or has no such partition. */
    public int partition(int topic, int number) {
        return topic != UNKNOWN && number >= 0 && number < size(topic) ? first(topic) + number : UNKNOWN;
    }

    public int topicOf(int partition) {
        int found = Arrays.binarySearch(firstPartition, partition);
        return found >= 0 ? found : -found - 2;
    }

    public double weightOf(int partition) {
        int topic = topicOf(partition);
        return get(topic).weight(partition - first(topic));
    }

    /** Such as {@code orders-3}. */
    public String nameOf(int partition) {
        int topic = topicOf(partition);
        return names.get(topic) + "-" + (partition - first(topic));
    }

    /** The numbers of some partitions by topic name, or null for none. */
    public @Nullable Map<String, List<Integer>> byName(int[] partitions) {
        Map<String, List<Integer>> numbers = new LinkedHashMap<>();
        for (int partition : partitions) {
            int topic = topicOf(partition);
            numbers.computeIfAbsent(names.get(topic), name -> new ArrayList<>()).add(partition - first(topic));
        }
        return numbers.isEmpty() ? null : numbers;
    }

    /** The subscription to those of the names that are topics here. */
    public Subscription named(Collection<String> names) {
        return Subscription.of(names.stream().mapToInt(this::indexOf).filter(topic -> topic != UNKNOWN));
    }
}
