package dev.allot.diagnose.advice;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Something that is wrong with a group as it stands. One code may occur several times, for different causes.
 *
 * @param code `rebalancing`, `no-members`, `vanished`, `offline-partition`, `unread-partitions`, `unknown-topic`, `broken-rule`, `offset-past-end`,
 *     `open-transaction`, `near-retention`, `stuck-partition`, `slow-member`, `heavy-partition`, `falling-behind`,
 *     `not-committing`, `left-topic`, `uneven-load`, `uneven-backlog`, `unclear`, `uneven-counts`, `uneven-topics`, `uneven-hosts`,
 *     `cross-rack`, `too-many-members` or `backlog`. More may be added.
 * @param severity `critical` where records go unread or wait longer and longer, else `warning` or `info`.
 * @param message What was seen, in the group's own figures.
 * @param figures The numbers that the message quotes, by name.
 * @param members The members that it concerns.
 * @param partitions The partitions that it concerns, by topic.
 */
public record Finding(
        String code,
        String severity,
        String message,
        Map<String, Double> figures,
        @Nullable List<String> members,
        @Nullable Map<String, List<Integer>> partitions) {

    @JsonIgnore
    public boolean isCritical() {
        return severity.equals("critical");
    }
}
