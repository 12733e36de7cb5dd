package dev.allot.contract;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A consumer. It reads the topics that it names and those that match its pattern or, with neither, every topic.
 *
 * @param id Unique in the group.
 * @param topics The names of the topics that it reads. An empty list needs a `pattern` or `unsubscribed` beside it.
 * @param pattern It reads the topics whose whole name matches this RE2 pattern.
 * @param unsubscribed True for a member that reads nothing.
 * @param instanceId Its `group.instance.id`, unique in the group. Static members sort first, and history follows them
 *     across a change of `id`.
 * @param generation How recent its entry in `previous` is; -1 if absent. The highest wins a contested partition.
 * @param strategies Its `partition.assignment.strategy` list, best first, for the vote.
 * @param rack Its `client.rack`.
 * @param capacity Its speed relative to the others: above 0, and 1 if absent.
 */
public record GroupMember(
        String id,
        @Nullable List<String> topics,
        @Nullable String pattern,
        @Nullable Boolean unsubscribed,
        @Nullable String instanceId,
        @Nullable Long generation,
        @Nullable List<String> strategies,
        @Nullable String rack,
        @Nullable Double capacity) {

    public GroupMember withId(String newId) {
        return new GroupMember(
                newId, topics, pattern, unsubscribed, instanceId, generation, strategies, rack, capacity);
    }

    /** With neither topics nor a pattern, it reads nothing. */
    public GroupMember reading(@Nullable List<String> newTopics, @Nullable String newPattern) {
        Boolean nothing = (newTopics == null && newPattern == null) ? true : null;
        return new GroupMember(id, newTopics, newPattern, nothing, instanceId, generation, strategies, rack, capacity);
    }
}
