package dev.allot.core.group;

import dev.allot.core.IntList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * Partitions by holder and topic, under their names: what JSON spells {@code {"c1": {"orders": [0, 1]}}}.
 *
 * <p>Each (holder, topic, partition number) is an <i>entry</i>, kept unboxed. A holder's entries stand together, as do
 * those of one topic among them, with the numbers ascending.
 */
public final class Holdings {
    public static final Holdings EMPTY = new Builder().build();

    private final List<String> holders;
    private final List<String> topicNames;

    /** By holder, with one more entry for the total. */
    private final int[] firstEntry;

    /** By entry: an index into {@code topicNames}. */
    private final int[] topics;

    private final int[] numbers;

    Holdings(List<String> holders, List<String> topicNames, int[] firstEntry, int[] topics, int[] numbers) {
        this.holders = holders;
        this.topicNames = topicNames;
        this.firstEntry = firstEntry;
        this.topics = topics;
        this.numbers = numbers;
    }

    public List<String> holders() {
        return holders;
    }

    public List<String> topicNames() {
        return topicNames;
    }

    public int size() {
        return numbers.length;
    }

    public int first(int holder) {
        return firstEntry[holder];
    }

    public int end(int holder) {
        return firstEntry[holder + 1];
    }

    public int topic(int entry) {
        return topics[entry];
    }

    public int number(int entry) {
        return numbers[entry];
    }

    /** The entry after the last one that has this entry's holder and topic. */
    public int endOfTopic(int holder, int entry) {
        int end = entry + 1;
        while (end < end(holder) && topics[end] == topics[entry]) {
            end++;
        }
        return end;
    }

    public Holdings only(Set<String> ids) {
        Builder some = new Builder();
        IntStream.range(0, holders.size())
                .filter(holder -> ids.contains(holders.get(holder)))
                .forEach(holder -> some.copy(this, holder));
        return some.build();
    }

    /** One holder's partition numbers, by topic. */
    public Map<String, List<Integer>> shareOf(int holder) {
        Map<String, List<Integer>> share = new LinkedHashMap<>();
        for (int entry = first(holder); entry < end(holder); entry++) {
            share.computeIfAbsent(topicNames.get(topics[entry]), name -> new ArrayList<>())
                    .add(numbers[entry]);
        }
        return share;
    }

    /** For each of {@link #topicNames()}, its index in a group or {@link Topics#UNKNOWN}. */
    public int[] topicsIn(Topics known) {
        int[] indexes = new int[topicNames.size()];
        for (int topic = 0; topic < indexes.length; topic++) {
            indexes[topic] = known.indexOf(topicNames.get(topic));
        }
        return indexes;
    }

    public interface EntryConsumer {
        void visit(int member, int partition);
    }

    /** Visits the entries whose partition exists, in a group's indexes. */
    public void forEachKnown(Topics known, ToIntFunction<String> memberOf, EntryConsumer visitor) {
        int[] topicIndex = topicsIn(known);
        for (int holder = 0; holder < holders.size(); holder++) {
            int member = memberOf.applyAsInt(holders.get(holder));
            for (int entry = first(holder); entry < end(holder); entry++) {
                int partition = known.partition(topicIndex[topics[entry]], numbers[entry]);
                if (partition != Topics.UNKNOWN) {
                    visitor.visit(member, partition);
                }
            }
        }
    }

    /** The same entries with holders and topics in name order and no unused topic name: equal content, equal form. */
    public Holdings sorted() {
        Map<String, Integer> usedTopics = new TreeMap<>();
        boolean[] used = new boolean[topicNames.size()];
        for (int topic : topics) {
            if (!used[topic]) {
                used[topic] = true;
                usedTopics.put(topicNames.get(topic), topic);
            }
        }
        int[] rankOfTopic = new int[topicNames.size()];
        int rank = 0;
        for (int topic : usedTopics.values()) {
            rankOfTopic[topic] = rank++;
        }
        Map<String, Integer> holdersByName = new TreeMap<>();
        for (int holder = 0; holder < holders.size(); holder++) {
            holdersByName.put(holders.get(holder), holder);
        }

        Holdings sorted = new Holdings(
                List.copyOf(holdersByName.keySet()),
                List.copyOf(usedTopics.keySet()),
                new int[firstEntry.length],
                new int[size()],
                new int[size()]);
        int next = 0;
        int done = 0;
        for (int holder : holdersByName.values()) {
            int from = next;
            boolean inOrder = true;
            for (int entry = first(holder), end = end(holder), last = 0; entry < end; entry++, next++) {
                int topic = rankOfTopic[topics[entry]];
                inOrder &= last <= topic;
                last = topic;
                sorted.topics[next] = topic;
                sorted.numbers[next] = numbers[entry];
            }
            if (!inOrder) {
                sorted.sortEntries(from, next);
            }
            sorted.firstEntry[++done] = next;
        }
        return sorted;
    }

    private void sortEntries(int from, int end) {
        long[] keys = new long[end - from];
        Arrays.setAll(keys, i -> (long) topics[from + i] << 32 | numbers[from + i]);
        Arrays.sort(keys);
        for (int i = 0; i < keys.length; i++) {
            topics[from + i] = (int) (keys[i] >> 32);
            numbers[from + i] = (int) keys[i];
        }
    }

    /** Takes a holder, then its entries topic by topic, then the next holder. */
    public static final class Builder {
        private final List<String> holders = new ArrayList<>();
        private final List<String> topicNames = new ArrayList<>();
        private final Map<String, Integer> topicByName = new HashMap<>();
        private final IntList firstEntry = new IntList();
        private final IntList topics = new IntList();
        private final IntList numbers = new IntList();

        public Builder holder(String id) {
            holders.add(id);
            firstEntry.add(numbers.size());
            return this;
        }

        /** The index that {@link #add} takes for this name. New names count up from 0. */
        public int topic(String name) {
            Integer known = topicByName.get(name);
            if (known != null) {
                return known;
            }
            topicByName.put(name, topicNames.size());
            topicNames.add(name);
            return topicNames.size() - 1;
        }

        public void add(int topic, int number) {
            topics.add(topic);
            numbers.add(number);
        }

        /** Adds one of another's holders with all its entries. */
        public void copy(Holdings source, int holder) {
            holder(source.holders.get(holder));
            for (int entry = source.first(holder); entry < source.end(holder); entry++) {
                add(topic(source.topicNames.get(source.topic(entry))), source.number(entry));
            }
        }

        public int size() {
            return numbers.size();
        }

        public Holdings build() {
            int[] first = Arrays.copyOf(firstEntry.toArray(), holders.size() + 1);
            first[holders.size()] = numbers.size();
            return new Holdings(
                    List.copyOf(holders), List.copyOf(topicNames), first, topics.toArray(), numbers.toArray());
        }
    }
}
