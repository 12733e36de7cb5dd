package dev.allot.core.engine;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.exact.Room;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Cohorts;
import dev.allot.core.group.Group;
import dev.allot.core.group.RuleConflict;
import dev.allot.core.group.Subgroup;
import dev.allot.core.group.Topics;
import dev.allot.core.report.Migration;
import dev.allot.core.report.Warning;
import dev.allot.core.strategy.Strategy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A group's hard rules. They are refused if they cannot be kept, and every strategy's result is held to them. */
final class Rules {
    final Bundles bundles;

    private final Group group;
    private final Group units;
    private final Room room;
    private @Nullable Subgroup fitting;

    Rules(Group group) {
        this.group = group;
        bundles = new Bundles(group);
        units = bundles.units;
        room = Room.of(units);
    }

    /** The units that are to be placed. Nothing unless some must be left out, and may be. */
    Optional<Subgroup> fitting() {
        if (fitting == null && lacksRoom() && units.options().allowUnassigned()) {
            fitting = Overflow.whatFits(units, room.shortfall());
        }
        return Optional.ofNullable(fitting);
    }

    Group toPlace() {
        return fitting().map(Subgroup::group).orElse(units);
    }

    /** The same, with the joined topics apart. */
    Group partitionsToPlace() {
        return fitting()
                .map(some -> {
                    Assignment ofUnits = new Assignment(units);
                    Arrays.stream(some.originals()).forEach(unit -> ofUnits.assign(unit, 0));
                    Assignment placed = bundles.expand(ofUnits);
                    return Subgroup.of(group, partition -> placed.memberOf(partition) != NOBODY)
                            .group();
                })
                .orElse(group);
    }

    boolean lacksRoom() {
        return room.shortfall() > 0;
    }

    /** The fewest units that draining members must have. */
    private int mustDrain() {
        return room.onDraining() - room.shortfall();
    }

    void refuseIfImpossible(Strategy strategy) {
        for (List<String> set : group.joins()) {
            if (set.size() > 1) {
                refuseIfUnread(set.stream().sorted().toList(), strategy);
            }
        }
        if (lacksRoom() && !units.options().allowUnassigned()) {
            List<String> topics = room.crowdedTopics().stream()
                    .flatMap(name -> bundles.names(units.topics().indexOf(name)).stream())
                    .toList();
            throw new RuleConflict(
                    "/members",
                    "The caps leave no room for %d of the partitions of %s. Raise maxPartitions on their subscribers by that much in all, add subscribers, or set options.allowUnassigned."
                            .formatted(room.shortfall(), Warning.list(topics.stream(), topics.size())));
        }
    }

    private void refuseIfUnread(List<String> set, Strategy strategy) {
        int ofWhole = units.cohorts().subscriberCount(units.topics().indexOf(set.get(0)));
        int ofPart = set.stream()
                .mapToInt(name -> group.cohorts().subscriberCount(group.topics().indexOf(name)))
                .max()
                .orElseThrow();
        String names = Warning.list(set.stream(), set.size());
        if (ofWhole == 0 && ofPart > 0) {
            throw new RuleConflict(
                    "/coPartitioned",
                    "No member reads all of the joined topics %s. Subscribe one to them all, or remove the set."
                            .formatted(names));
        }
        if (ofWhole < ofPart && !strategy.uses().contains(Strategy.Input.RULES)) {
            throw new RuleConflict(
                    "/coPartitioned",
                    "The %s strategy keeps topics together only if they have the same subscribers, unlike %s. Make those the same, or use cooperative-sticky."
                            .formatted(strategy.name(), names));
        }
    }

    /**
     * Throws an {@link IllegalStateException} that names the first breach, so that a faulty strategy never gives a
     * wrong answer.
     */
    void check(Assignment placed) {
        checkSubscribers(placed);
        Integer mostMoves = units.options().maxMoves();
        if (mostMoves != null && Migration.moved(toPlace(), placed) > mostMoves) {
            throw new IllegalStateException("More than %d partitions were moved.".formatted(mostMoves));
        }
        if (units.cohorts().haveLimits()) {
            int[] counts = placed.counts();
            if (IntStream.range(0, counts.length)
                    .anyMatch(member ->
                            counts[member] > units.members().get(member).cap())) {
                throw new IllegalStateException("A member got more than its cap.");
            }
            int mayWait =
                    mostMoves == null ? 0 : onDraining(Assignment.asHeld(units).counts());
            if (onDraining(counts) > mustDrain() + mayWait) {
                throw new IllegalStateException("A draining member got what another could take.");
            }
        }
    }

    /** The partitions of split bundles, and those of members that hold more than their cap or their drain allows. */
    int[] breachesIn(Assignment held) {
        int[] counts = Assignment.asHeld(units).counts();
        boolean couldDrain = onDraining(counts) > mustDrain();
        Topics topics = group.topics();
        return IntStream.range(0, topics.partitionCount())
                .filter(partition -> {
                    int holder = held.memberOf(partition);
                    int topic = topics.topicOf(partition);
                    return holder != NOBODY
                            && (counts[holder] > group.members().get(holder).cap()
                                    || (couldDrain
                                            && group.members().get(holder).draining())
                                    || bundles.isSplit(topic, partition - topics.first(topic)));
                })
                .toArray();
    }

    private int onDraining(int[] counts) {
        return IntStream.range(0, counts.length)
                .filter(member -> units.members().get(member).draining())
                .map(member -> counts[member])
                .sum();
    }

    private void checkSubscribers(Assignment assignment) {
        Topics topics = toPlace().topics();
        Cohorts cohorts = toPlace().cohorts();
        // By cohort: the last topic so far that it reads, plus one.
        int[] reads = new int[cohorts.count()];
        for (int topic = 0; topic < topics.count(); topic++) {
            for (int cohort : cohorts.reading(topic)) {
                reads[cohort] = topic + 1;
            }
            boolean unread = cohorts.subscriberCount(topic) == 0;
            for (int partition = topics.first(topic), end = topics.end(topic); partition < end; partition++) {
                int member = assignment.memberOf(partition);
                boolean subscriber =
                        member >= 0 && member < cohorts.memberCount() && reads[cohorts.of(member)] == topic + 1;
                if (unread ? member != NOBODY : !subscriber) {
                    throw new IllegalStateException("Partition %d of '%s' did not go to a subscriber."
                            .formatted(
                                    partition - topics.first(topic),
                                    topics.get(topic).name()));
                }
            }
        }
    }

    List<Warning> warnings() {
        List<Warning> warnings = new ArrayList<>();
        Warning.about(
                        "partial-subscription",
                        "Members that read only part of a set of joined topics, and so get none of it",
                        bundles.partialReaders())
                .ifPresent(warnings::add);
        if (mustDrain() > 0) {
            warnings.add(new Warning(
                    "cannot-drain",
                    "Draining members must keep %d of the partitions, which no other member reads or has room for."
                            .formatted(mustDrain())));
        }
        return warnings;
    }
}
