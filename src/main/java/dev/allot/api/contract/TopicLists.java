package dev.allot.api.contract;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes it cheap to compare what members subscribe to, by giving each distinct list of topics a number. The lists are
 * sorted, and most members share one list object, so each object is hashed only once.
 */
public final class TopicLists {
    /** What a member asks for. Two from the same {@link TopicLists} are equal if they ask for the same. */
    public record Interest(int topicList, @Nullable String pattern, boolean unsubscribed) {}

    private final IdentityHashMap<List<String>, Integer> byObject = new IdentityHashMap<>();
    private final Map<List<String>, Integer> byContent = new HashMap<>();

    /** The same number for equal lists, counted from 1. An absent list is 0. */
    private int numberOf(@Nullable List<String> topics) {
        return topics == null
                ? 0
                : byObject.computeIfAbsent(
                        topics, list -> byContent.computeIfAbsent(list, first -> byContent.size() + 1));
    }

    public Interest interestOf(GroupMember member) {
        return new Interest(numberOf(member.topics()), member.pattern(), member.unsubscribed() != null);
    }
}
