package dev.allot.whatif;

import dev.allot.contract.AssignmentRequest;
import dev.allot.contract.GroupMember;
import dev.allot.core.group.Holdings;
import dev.allot.core.group.Options;
import dev.allot.core.group.Topic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A group to try several strategies on. It is the body of `/assignments`, with `strategies` in place of `strategy`.
 *
 * @param groupId Start from this group's latest result in history. Nothing is recorded.
 * @param strategies The strategies to try. If absent, all but those loaded from Kafka classes.
 * @param topics The topics that members may read.
 * @param members The consumers.
 * @param previous Who holds what now: partitions by member id and topic.
 * @param dryRun Makes no difference here.
 * @param expectedGeneration Answer 409 unless this is the group's latest generation.
 * @param options Settings of the `weighted` strategy. Strategies that cannot honour them are skipped.
 */
record ComparisonRequest(
        @Nullable String groupId,
        @Nullable List<String> strategies,
        List<Topic> topics,
        List<GroupMember> members,
        @Nullable Holdings previous,
        @Nullable Boolean dryRun,
        @Nullable Long expectedGeneration,
        @Nullable Options options) {

    AssignmentRequest group() {
        return new AssignmentRequest(groupId, null, topics, members, previous, dryRun, expectedGeneration, options);
    }
}
