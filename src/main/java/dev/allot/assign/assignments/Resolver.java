package dev.allot.assign.assignments;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.GroupDescription;
import dev.allot.api.contract.GroupMember;
import dev.allot.api.contract.GroupOptions;
import dev.allot.api.contract.GroupTopic;
import dev.allot.api.contract.Patterns;
import dev.allot.api.contract.TopicLists;
import dev.allot.api.limits.Limit;
import dev.allot.api.limits.Limits;
import dev.allot.core.Budget;
import dev.allot.core.Cancellation;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Subscription;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import dev.allot.core.report.Warning;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a group's description into the core's terms. Each distinct subscription is matched against the topics once, so
 * a call that follows a group through time keeps one resolver. The topics' names must then stay the same.
 */
public final class Resolver {
    /** Subscriptions are reserved for in steps of this many entries. */
    private static final int RESERVATION_STEP = 8192;

    private GroupDescription description;
    private Topics topics;
    private final Limits limits;
    private final Budget budget;
    private final TopicLists lists = new TopicLists();
    private final Map<TopicLists.Interest, Subscription> byInterest = new HashMap<>();
    private final Map<Subscription, Subscription> distinct = new HashMap<>();
    private final Set<String> unknownTopics = new TreeSet<>();
    private long entries;
    private long entriesReserved;

    public Resolver(GroupDescription description, Limits limits, Budget budget) {
        this.description = description;
        this.limits = limits;
        this.budget = budget;
        topics = topicsOf(description.topics());
    }

    static Topics topicsOf(List<GroupTopic> topics) {
        if (guessed(topics).isEmpty()) {
            return new Topics(topics.stream().map(GroupTopic::resolve).toList());
        }
        double[] known = topics.stream()
                .map(GroupTopic::weights)
                .filter(Objects::nonNull)
                .flatMapToDouble(Arrays::stream)
                .sorted()
                .toArray();
        double median = (known[(known.length - 1) / 2] + known[known.length / 2]) / 2;
        return new Topics(topics.stream()
                .map(topic -> topic.weights() != null
                        ? topic.resolve()
                        : new Topic(
                                topic.name(),
                                topic.partitions(),
                                topic.replicaRacks(),
                                DoubleStream.generate(() -> median)
                                        .limit(topic.partitions())
                                        .toArray()))
                .toList());
    }

    /** The topics that lack weights while others have them. */
    private static List<String> guessed(List<GroupTopic> topics) {
        return topics.stream().allMatch(topic -> topic.weights() == null)
                ? List.of()
                : topics.stream()
                        .filter(topic -> topic.weights() == null)
                        .map(GroupTopic::name)
                        .sorted()
                        .toList();
    }

    /** Turns to the same group at another time. */
    public Resolver at(GroupDescription then) {
        MemoryEstimate.reserve(then, entriesReserved, budget);
        if (!then.topics().equals(description.topics())) {
            topics = topicsOf(then.topics());
        }
        description = then;
        return this;
    }

    /** The group, in which nobody holds anything yet. */
    Group group() {
        return Group.of(
                        topics,
                        description.members().stream().map(this::resolve).toList())
                .with(requireNonNullElse(description.options(), GroupOptions.NONE)
                        .resolve())
                .joining(requireNonNullElse(description.coPartitioned(), List.of()))
                .with(budget);
    }

    private Member resolve(GroupMember member) {
        return member.resolve(subscription(member));
    }

    public Subscription subscription(GroupMember member) {
        return byInterest.computeIfAbsent(
                lists.interestOf(member), key -> share(Subscription.of(matches(key, member.topics()))));
    }

    public boolean reads(GroupMember member, String topic) {
        return subscription(member).includes(topics.indexOf(topic));
    }

    private IntStream matches(TopicLists.Interest wanted, @Nullable List<String> names) {
        Cancellation.check();
        if (wanted.unsubscribed()) {
            return IntStream.empty();
        }
        IntStream all = IntStream.range(0, topics.count());
        if (wanted.pattern() == null) {
            return names == null ? all : named(names);
        }
        Predicate<String> pattern = Patterns.matcher(wanted.pattern());
        return IntStream.concat(
                named(requireNonNullElse(names, List.of())),
                all.filter(topic -> pattern.test(topics.get(topic).name())));
    }

    private IntStream named(List<String> names) {
        names.stream().filter(name -> topics.indexOf(name) == Topics.UNKNOWN).forEach(unknownTopics::add);
        return names.stream().mapToInt(topics::indexOf).filter(topic -> topic != Topics.UNKNOWN);
    }

    private Subscription share(Subscription subscription) {
        return distinct.computeIfAbsent(subscription, fresh -> {
            entries += fresh.topics().length;
            Limit.SUBSCRIPTIONS.check(limits, entries);

            if (entries > entriesReserved + RESERVATION_STEP) {
                entriesReserved = 2 * entries;
                MemoryEstimate.reserve(description, entriesReserved, budget);
            }
            return fresh;
        });
    }

    List<Warning> warnings() {
        return Stream.of(
                        Warning.about(
                                "unknown-topic",
                                "Topics that members subscribe to but the request does not list",
                                unknownTopics),
                        Warning.about(
                                "guessed-weights",
                                "Topics without weights, whose partitions got the median of the others",
                                guessed(description.topics())))
                .flatMap(Optional::stream)
                .toList();
    }
}
