package dev.allot.api.contract;

import dev.allot.api.contract.json.Bulk;
import dev.allot.core.group.Holdings;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Min;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/**
 * What an import saw, beside the figures. It serves the diagnosis, and no strategy reads it.
 *
 * @param rebalancing The group was not stable at a reading.
 * @param changedMembers How many members left, joined or were replaced between the readings.
 * @param ownersUnknown The source does not show members, so none are listed.
 * @param timed The members that a series of readings followed.
 * @param partitions Partitions by condition and topic. A partition is `not-committed` if it has a reader and records
 *     but no committed offset, `past-end` if its committed offset lies well past the end of its log, and `offline` if
 *     it has no leader. It is `open-transaction` if its reader waits at the last stable offset, and `near-retention`
 *     if records wait in it and some have been deleted or soon will be. It is `standing-still` if records have waited
 *     in it for far longer than is usual for the group, or `perhaps-aborted` if those could be one aborted
 *     transaction. It is `unmeasured` if one of its offsets went back between the readings or its log end is missing,
 *     `not-shown` if the pasted output has no row for it, and `most-written` if it has had nearly all the records ever
 *     written to its topic.
 * @param pace How the watch has found the group to be doing, by its own rhythm of commits: `keeps-up`, `catches-up`,
 *     `level-backlog`, `awaits-commit`, `in-doubt`, `behind` or `silent`. The diagnosis then explains that, and does
 *     not judge the figures again.
 * @param leftTopics The topics for which the group has offsets but no subscriber.
 * @param vanished The cluster no longer has the group's offsets.
 */
public record Observed(
        @Nullable Boolean rebalancing,
        @Min(0) @Nullable Integer changedMembers,
        @Nullable Boolean ownersUnknown,
        @Nullable List<@Valid TimedMember> timed,

        @JsonDeserialize(using = Bulk.Partitions.class) @Nullable
        Holdings partitions,

        @Name @Nullable String pace,
        @Nullable List<@Valid LeftTopic> leftTopics,
        @Nullable Boolean vanished)
        implements CrossChecked {
    public static final Observed NOTHING = new Observed(null, null, null, null, null, null, null, null);

    public Observed {
        rebalancing = Objects.equals(rebalancing, true) ? true : null;
        changedMembers = Objects.equals(changedMembers, 0) ? null : changedMembers;
        ownersUnknown = Objects.equals(ownersUnknown, true) ? true : null;
        leftTopics = leftTopics == null || leftTopics.isEmpty() ? null : leftTopics;
        vanished = Objects.equals(vanished, true) ? true : null;
        timed = timed == null || timed.isEmpty() ? null : timed;
        partitions = partitions == null || partitions.holders().isEmpty() ? null : partitions.sorted();
    }

    @Override
    public void check(Inspection inspection) {
        List<String> known = Stream.of(Condition.values()).map(Condition::code).toList();
        if (partitions != null && !known.containsAll(partitions.holders())) {
            inspection.fault("partitions", "The conditions are: %s.".formatted(String.join(", ", known)));
        }
    }
}
