package dev.allot.testing;

import static dev.allot.core.group.Group.NOBODY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Ownership;
import dev.allot.core.group.Stakes;
import dev.allot.core.group.Subscription;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A group with each set of joined topics as one, worked out from the manual's words and with none of the engine's code. */
public final class Units {
    public final Group group;

    private final Group whole;
    /** By unit: its partitions. */
    private final List<List<Integer>> partitions = new ArrayList<>();

    public Units(Group whole) {
        this.whole = whole;
        Topics all = whole.topics();
        List<List<Topic>> sets = all.names().stream()
                .map(name -> whole.joins().stream()
                        .filter(set -> set.contains(name))
                        .findFirst()
                        .orElse(List.of(name)))
                .distinct()
                .map(set -> set.stream()
                        .sorted()
                        .map(name -> all.get(all.indexOf(name)))
                        .toList())
                .toList();
        for (List<Topic> set : sets) {
            IntStream.range(0, set.get(0).partitions())
                    .forEach(number -> partitions.add(set.stream()
                            .map(topic -> all.first(all.indexOf(topic.name())) + number)
                            .toList()));
        }
        List<Member> members = whole.members().stream()
                .map(member -> member.reading(Subscription.of(IntStream.range(0, sets.size())
                        .filter(set -> sets.get(set).stream()
                                .allMatch(topic -> member.subscription().includes(all.indexOf(topic.name())))))))
                .toList();
        int[] owners = IntStream.range(0, partitions.size())
                .map(unit -> commonest(unit, whole.ownership()::owner))
                .toArray();
        int[] former = IntStream.range(0, owners.length)
                .map(unit -> {
                    int member = commonest(unit, whole.ownership()::formerOwner);
                    return member == owners[unit] ? NOBODY : member;
                })
                .toArray();
        group = Group.of(new Topics(sets.stream().map(Units::merge).toList()), members)
                .with(new Ownership(
                        owners,
                        former,
                        IntStream.range(0, owners.length)
                                .mapToObj(unit -> stakes(unit, owners[unit]))
                                .toList()))
                .with(whole.options());
    }

    private int commonest(int unit, IntUnaryOperator memberOf) {
        List<Integer> bundle = partitions.get(unit);
        Topics topics = whole.topics();
        List<Integer> holders = bundle.stream()
                .map(memberOf::applyAsInt)
                .filter(member -> member >= 0)
                .sorted()
                .toList();
        Predicate<Integer> readsAll = member -> bundle.stream()
                .allMatch(
                        partition -> whole.members().get(member).subscription().includes(topics.topicOf(partition)));
        Comparator<Integer> claim = Comparator.<Integer>comparingInt(member -> Collections.frequency(holders, member))
                .thenComparing(readsAll::test)
                .thenComparing(member -> readsAll.test(member)
                        && !whole.members().get(member).draining()
                        && whole.members().get(member).cap() > 0);
        List<Integer> tied = holders.stream()
                .distinct()
                .filter(member -> claim.compare(member, Collections.max(holders, claim)) == 0)
                .toList();
        return tied.isEmpty()
                ? NOBODY
                : tied.get((bundle.get(0) - topics.first(topics.topicOf(bundle.get(0)))) % tied.size());
    }

    private static Topic merge(List<Topic> set) {
        List<Topic> placed =
                set.stream().filter(topic -> topic.replicaRacks() != null).toList();
        Topic first = set.get(0);
        List<List<String>> racks = IntStream.range(0, first.partitions())
                .mapToObj(number -> {
                    List<List<String>> lists = placed.stream()
                            .map(topic -> topic.replicaRacks().get(number))
                            .toList();
                    List<String> common = lists.stream()
                            .flatMap(List::stream)
                            .filter(rack -> rack != null && lists.stream().allMatch(list -> list.contains(rack)))
                            .collect(Collectors.toCollection(ArrayList::new));
                    common.add(
                            lists.stream().anyMatch(list -> list.isEmpty() || list.contains(null))
                                    ? null
                                    : "elsewhere");
                    return common;
                })
                .toList();
        double[] weights = IntStream.range(0, first.partitions())
                .mapToDouble(number ->
                        set.stream().mapToDouble(topic -> topic.weight(number)).sum())
                .toArray();
        return new Topic(
                first.name(),
                first.partitions(),
                placed.isEmpty() ? null : racks,
                first.weights() == null ? null : weights);
    }

    /** Whether some member reads part of a set that nobody reads whole. */
    public boolean hasUnreadSet() {
        return IntStream.range(0, partitions.size())
                .anyMatch(unit -> Score.subscribers(group, group.topics().topicOf(unit)).length == 0
                        && partitions.get(unit).stream()
                                .anyMatch(partition ->
                                        Score.subscribers(whole, whole.topics().topicOf(partition)).length > 0));
    }

    /** Fails if a bundle is split. */
    public Assignment of(Assignment assignment) {
        Assignment ofUnits = new Assignment(group);
        for (int unit = 0; unit < partitions.size(); unit++) {
            int member = assignment.memberOf(partitions.get(unit).get(0));
            assertThat(partitions.get(unit)).allMatch(partition -> assignment.memberOf(partition) == member);
            ofUnits.assign(unit, member);
        }
        return ofUnits;
    }

    private Stakes stakes(int unit, int owner) {
        Map<Integer, Integer> held = new HashMap<>();
        partitions.get(unit).stream()
                .map(whole.ownership()::owner)
                .filter(member -> member >= 0)
                .forEach(member -> held.merge(member, 1, Integer::sum));
        return owner < 0 ? Stakes.PLAIN : new Stakes(held.remove(owner), held);
    }
}
