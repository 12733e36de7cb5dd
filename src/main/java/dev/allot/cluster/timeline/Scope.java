package dev.allot.cluster.timeline;

import java.util.List;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * What is followed in a cluster.
 *
 * @param maxPartitions summed over the groups
 * @param isActedOn whether Allot steers or scales a group, which then has the first claim to room
 * @param fleets by name: what each worker of that fleet holds
 */
public record Scope(
        Predicate<String> hasGroup,
        Predicate<String> hasTopic,
        int maxGroups,
        int maxPartitions,
        Predicate<String> isActedOn,
        Function<String, SortedMap<String, List<String>>> fleets) {}
