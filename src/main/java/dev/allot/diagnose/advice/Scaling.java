package dev.allot.diagnose.advice;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.core.Budget;
import dev.allot.core.group.Group;
import dev.allot.core.group.Subscription;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import dev.allot.diagnose.sizing.Sizing;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** How many members one subscription's traffic needs. */
final class Scaling {
    private final Budget budget;
    private final List<Topic> read;

    /** Those that make up that traffic. */
    final int[] partitions;

    Scaling(Situation situation, Subscription subscription) {
        Group whole = situation.group;
        budget = whole.budget();
        Topics units = situation.units();
        // Members with other subscriptions may share a topic, and go on reading their part of it.
        IntPredicate isTheirs = partition -> situation.held.memberOf(partition) == NOBODY
                || whole.members()
                        .get(situation.held.memberOf(partition))
                        .subscription()
                        .equals(subscription);
        partitions = Arrays.stream(subscription.topics())
                .flatMap(topic -> IntStream.range(
                        whole.topics().first(topic), whole.topics().end(topic)))
                .filter(isTheirs)
                .toArray();
        read = Arrays.stream(subscription.topics())
                .map(topic -> units.indexOf(whole.topics().get(topic).name()))
                .filter(unit -> unit != Topics.UNKNOWN)
                .mapToObj(units::get)
                .map(topic -> {
                    int first = whole.topics().first(whole.topics().indexOf(topic.name()));
                    return weighing(topic, number -> isTheirs.test(first + number) ? topic.weight(number) : 0);
                })
                .toList();
    }

    /** The fewest members that each have at most this load. A heavier partition gets a member to itself. */
    int membersFor(double load) {
        List<Topic> capped = read.stream()
                .map(topic -> weighing(topic, number -> Math.min(load, topic.weight(number))))
                .toList();
        return new Sizing(Group.of(new Topics(capped), List.of()).with(budget), 1)
                .aboutMembersFor(load)
                .orElseThrow();
    }

    /** The same under an assignor that only counts. */
    int membersIfCounted(double load) {
        return (read.stream().mapToInt(Topic::partitions).sum() - 1) / mostThatFit(load) + 1;
    }

    /** How many partitions a member can have, even if they are the heaviest. */
    int mostThatFit(double load) {
        double[] ascending = read.stream()
                .flatMapToDouble(topic -> IntStream.range(0, topic.partitions()).mapToDouble(topic::weight))
                .sorted()
                .toArray();
        int each = 1;
        double sum = ascending[ascending.length - 1];
        while (each < ascending.length && sum + ascending[ascending.length - 1 - each] <= load) {
            sum += ascending[ascending.length - 1 - each++];
        }
        return each;
    }

    private static Topic weighing(Topic topic, IntToDoubleFunction weight) {
        return new Topic(
                topic.name(),
                topic.partitions(),
                null,
                IntStream.range(0, topic.partitions()).mapToDouble(weight).toArray());
    }
}
