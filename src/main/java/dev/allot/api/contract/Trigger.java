package dev.allot.api.contract;

import org.jspecify.annotations.Nullable;

/**
 * A change that calls for a rebalance.
 *
 * @param type What changed. `member-joined` and `member-left` say that a member came or went. The other types need
 *     history. `subscription-changed` means that a member's `topics`, `pattern` or `unsubscribed` changed, and
 *     `member-changed` that its rack, host, capacity, cap or draining did. `topic-added` and `topic-removed` say that a
 *     topic came or went. `partitions-changed`, `weights-changed` and `racks-changed` mean that a topic's size, weights
 *     or replica racks changed. `rules-changed` means that `coPartitioned` or `options` changed, and `strategy-changed`
 *     that the last generation used another strategy. More types may be added.
 * @param member The member that it concerns.
 * @param topic The topic that it concerns.
 */
public record Trigger(
        String type, @Nullable String member, @Nullable String topic) {}
