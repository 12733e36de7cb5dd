package dev.allot.contract;

import dev.allot.core.group.Holdings;
import dev.allot.core.group.Options;
import dev.allot.core.group.Topic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A consumer group to assign. Ids and names are 1 to 255 characters, any but control characters.
 *
 * @param groupId Record the result under this group, and start from the group's latest result. Without it nothing is
 *     stored.
 * @param strategy A name from `GET /strategies`, or a Kafka class name. If absent, the members vote. With no votes a
 *     group in history keeps its strategy, and any other gets the default, `range`.
 * @param topics The topics that members may read.
 * @param members The consumers. It may be empty, for a group scaled to zero.
 * @param previous Who holds what now: partitions by member id and topic. It may name members that have left, and it
 *     replaces history's record of ownership. `{}` says that nobody holds anything.
 * @param dryRun Read history, but record nothing.
 * @param expectedGeneration Answer 409 unless this is the group's latest generation. 0 means that it has none.
 * @param options Settings of the `weighted` strategy.
 */
public record AssignmentRequest(
        @Nullable String groupId,
        @Nullable String strategy,
        List<Topic> topics,
        List<GroupMember> members,
        @Nullable Holdings previous,
        @Nullable Boolean dryRun,
        @Nullable Long expectedGeneration,
        @Nullable Options options) {

    /** Just a group, with no history and no settings. */
    public static AssignmentRequest of(List<Topic> topics, List<GroupMember> members, @Nullable Holdings previous) {
        return new AssignmentRequest(null, null, topics, members, previous, null, null, null);
    }
}
