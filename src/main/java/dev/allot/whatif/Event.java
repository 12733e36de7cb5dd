package dev.allot.whatif;

import dev.allot.contract.GroupMember;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that happens to a group.
 *
 * @param type `join`, `leave`, `crash`, `restart`, `subscribe`, `unsubscribe` or `resize`.
 * @param member For `join`: the new member.
 * @param id For `leave`, `crash`, `restart`, `subscribe` and `unsubscribe`: the member, by the id that it first had.
 * @param downMs For `restart`: how long the member is away; 0 if absent. It matters only for a static member.
 * @param topics For `subscribe`: the topics that the member reads from now on.
 * @param pattern For `subscribe`: an RE2 pattern for them, beside or in place of `topics`.
 * @param topic For `resize`: the topic.
 * @param partitions For `resize`: its new count, which cannot be lower.
 */
record Event(
        String type,
        @Nullable GroupMember member,
        @Nullable String id,
        @Nullable Long downMs,
        @Nullable List<String> topics,
        @Nullable String pattern,
        @Nullable String topic,
        @Nullable Integer partitions) {}
