package dev.allot.api.contract;

import dev.allot.api.limits.Limit;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;

/**
 * A topic for which a group has offsets but no subscriber. It counts in none of the group's figures.
 *
 * @param name The topic's name.
 * @param lag How many records lie past the group's offsets.
 * @param wasRead True if the group was seen to read it before.
 */
@Counted(Limit.TOPICS)
public record LeftTopic(
        @NotNull @Name String name,
        @NotNull @Min(0) Long lag,
        @NotNull Boolean wasRead) {}
