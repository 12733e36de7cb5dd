package dev.allot.core.report;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Claims;
import dev.allot.core.group.Group;
import dev.allot.core.group.Holdings;
import dev.allot.core.group.Options;
import dev.allot.core.group.Topics;
import dev.allot.core.strategy.Strategy;
import dev.allot.core.weighted.LowerBound;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The warnings that follow from a group and its assignment. */
public final class Warnings {
    private Warnings() {}

    public static Optional<Warning> idleMembers(Group group, Assignment assignment, Balance balance) {
        int[] counts = balance.idleMembers() == 0 ? new int[0] : assignment.counts();
        List<String> idle = IntStream.range(0, counts.length)
                .filter(member ->
                        counts[member] == 0 && !group.members().get(member).draining())
                .mapToObj(member -> group.members().get(member).id())
                .toList();
        return Warning.about("idle-members", "Members with no partition", idle);
    }

    /**
     * Adds to a warning about idle members that range is the cause, if one of them could have relieved another member.
     */
    public static Warning explainedByRange(Warning idle, Group group, Assignment assignment) {
        int[] counts = assignment.counts();
        Topics topics = group.topics();
        boolean avoidable = IntStream.range(0, counts.length)
                .filter(member -> counts[member] == 0)
                .map(group.cohorts()::of)
                .distinct()
                .flatMap(cohort -> Arrays.stream(group.cohorts().topics(cohort)))
                .distinct()
                .flatMap(topic -> IntStream.range(topics.first(topic), topics.end(topic)))
                .anyMatch(partition -> counts[assignment.memberOf(partition)] > 1);
        return avoidable
                ? new Warning(
                        idle.code(),
                        idle.message()
                                + " The range strategy shares out each topic on its own, starting from the same member, so small topics all go to the first members. Use cooperative-sticky, which balances all topics together.")
                : idle;
    }

    public static Optional<Warning> unassigned(Topics topics, int[] partitions) {
        return about(
                "unassigned",
                "Partitions that nobody gets, because maxPartitions leaves no room for them",
                topics,
                partitions);
    }

    public static Optional<Warning> unsubscribedTopics(Group group) {
        Topics topics = group.topics();
        List<String> unread = new ArrayList<>();
        for (int topic = 0; topic < topics.count(); topic++) {
            if (group.cohorts().subscriberCount(topic) == 0) {
                unread.add(topics.get(topic).name());
            }
        }
        return Warning.about("unsubscribed-topic", "Topics that nobody reads, left unassigned", unread);
    }

    public static Optional<Warning> unknownPartitions(Topics topics, Holdings claimed) {
        int[] topicIndex = claimed.topicsIn(topics);
        // All under one holder, only to be sorted.
        Holdings.Builder builder = new Holdings.Builder().holder("");
        for (int entry = 0; entry < claimed.size(); entry++) {
            if (topics.partition(topicIndex[claimed.topic(entry)], claimed.number(entry)) == Topics.UNKNOWN) {
                builder.add(builder.topic(claimed.topicNames().get(claimed.topic(entry))), claimed.number(entry));
            }
        }
        if (builder.size() == 0) {
            return Optional.empty();
        }
        Holdings unknown = builder.build().sorted();
        Stream<String> names = IntStream.range(0, unknown.size())
                .mapToObj(entry -> name(unknown.topicNames().get(unknown.topic(entry)), unknown.number(entry)));
        return Optional.of(Warning.about(
                "unknown-partition",
                "Claims on partitions that do not exist, which own nothing",
                names.distinct(),
                unknown.size()));
    }

    public static Optional<Warning> conflictingClaims(Topics topics, Claims claims) {
        return about(
                "conflicting-claims",
                "Partitions that several members claim in the same generation, so that none owns them",
                topics,
                claims.tiedPartitions().stream().toArray());
    }

    private static Optional<Warning> about(String code, String subject, Topics topics, int[] partitions) {
        return partitions.length == 0
                ? Optional.empty()
                : Optional.of(Warning.about(
                        code, subject, Arrays.stream(partitions).mapToObj(topics::nameOf), partitions.length));
    }

    public static Optional<Warning> ignoredInput(Group group, Strategy strategy) {
        List<String> ignored = new ArrayList<>();
        if (!strategy.uses().contains(Strategy.Input.RACKS)
                && (group.racks().count() > 0 || group.topics().haveRacks())) {
            ignored.add("racks");
        }
        if (!strategy.uses().contains(Strategy.Input.WEIGHTS)) {
            if (group.topics().haveWeights()) {
                ignored.add("weights");
            }
            if (group.hasCapacities()) {
                ignored.add("capacities");
            }
        }
        return Warning.about("ignored-input", "Input that " + strategy.name() + " does not use", ignored);
    }

    /** Warns only if the heavy partition's member has the peak load, and carries next to nothing else. */
    public static Optional<Warning> heavyPartition(Group group, Assignment assignment, LowerBound bound, Load load) {
        if (!group.topics().haveWeights()
                || bound.byOnePartition() <= bound.bySubscriptions()
                || load.max() > bound.byOnePartition() * (1 + Options.NONE.toleranceOrDefault())) {
            return Optional.empty();
        }
        int holder = assignment.memberOf(bound.partition());
        return Load.weights(group, assignment)[holder]
                                / group.members().get(holder).capacity()
                        < load.max()
                ? Optional.empty()
                : Optional.of(new Warning(
                        "heavy-partition",
                        "The partition %s%s alone sets the peak load. More consumers cannot help; splitting its traffic can."
                                .formatted(
                                        group.topics().nameOf(bound.partition()),
                                        group.joins().isEmpty() ? "" : ", with any that are joined to it,")));
    }

    private static String name(String topic, int number) {
        return topic + "-" + number;
    }
}
