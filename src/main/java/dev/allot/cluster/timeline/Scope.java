package dev.allot.cluster.timeline;

import java.util.function.Predicate;

/**
 * What is followed in a cluster.
 *
 * @param maxPartitions summed over the groups
 * @param isActedOn whether Allot steers or scales a group, which then has the first claim to room
 */
public record Scope(
        Predicate<String> hasGroup,
        Predicate<String> hasTopic,
        int maxGroups,
        int maxPartitions,
        Predicate<String> isActedOn) {}
