package dev.allot.advice;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.Budget;
import dev.allot.core.engine.Engine;
import dev.allot.core.group.Group;
import dev.allot.core.group.Subscription;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import dev.allot.sizing.Sizing;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** How many members one subscription's traffic needs. */
final class Scaling {
    private final Budget budget;
    private final List<Topic> read;

    Scaling(Situation situation, Subscription subscription) {
        Group whole = situation.group;
        budget = whole.budget();
        Topics units = new Engine(whole.joining(situation.platform.joins(whole)))
                .units()
                .topics();
        // Members with other subscriptions may share a topic, and go on reading their part of it.
        IntPredicate isTheirs = partition -> situation.held.memberOf(partition) == NOBODY
                || whole.members()
                        .get(situation.held.memberOf(partition))
                        .subscription()
                        .equals(subscription);
        read = units.all().stream()
                .filter(topic -> subscription.includes(whole.topics().indexOf(topic.name())))
                .map(topic -> {
                    int first = whole.topics().first(whole.topics().indexOf(topic.name()));
                    return weighing(topic, number -> isTheirs.test(first + number) ? topic.weight(number) : 0);
                })
                .toList();
    }

    /** The fewest that each have at most this load. A heavier partition gets a member to itself. */
    int membersFor(double load) {
        List<Topic> capped = read.stream()
                .map(topic -> weighing(topic, number -> Math.min(load, topic.weight(number))))
                .toList();
        return new Sizing(Group.of(new Topics(capped), List.of()).with(budget), 1)
                .membersFor(load)
                .orElseThrow();
    }

    private static Topic weighing(Topic topic, IntToDoubleFunction weight) {
        return new Topic(
                topic.name(),
                topic.partitions(),
                null,
                IntStream.range(0, topic.partitions()).mapToDouble(weight).toArray());
    }
}
