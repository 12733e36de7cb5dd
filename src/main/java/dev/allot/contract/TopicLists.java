package dev.allot.contract;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Brings members' topic lists to one form: sorted, without repeats, and one object for equal content. Members mostly
 * share their list objects already, so each of those is looked at once.
 */
public final class TopicLists {
    /** What a member asks for. Those from one {@link TopicLists} are equal if they ask for the same. */
    public record Interest(int topicList, @Nullable String pattern, boolean unsubscribed) {}

    private final IdentityHashMap<List<String>, Integer> byObject = new IdentityHashMap<>();
    private final Map<List<String>, Integer> byContent = new HashMap<>();
    private final List<List<String>> distinct = new ArrayList<>();

    /** The same number for lists that name the same topics, counted from 1. No list and an empty one are 0. */
    public int numberOf(@Nullable List<String> topics) {
        if (topics == null || topics.isEmpty()) {
            return 0;
        }
        return byObject.computeIfAbsent(
                topics,
                list -> byContent.computeIfAbsent(
                        list.stream().sorted().distinct().toList(), content -> {
                            distinct.add(content);
                            return distinct.size();
                        }));
    }

    public Interest interestOf(GroupMember member) {
        return new Interest(numberOf(member.topics()), member.pattern(), Objects.equals(member.unsubscribed(), true));
    }

    /** In the order of their numbers. */
    public List<List<String>> distinct() {
        return distinct;
    }
}
