package dev.allot.core.engine;

import static dev.allot.core.group.Group.NOBODY;
import static java.util.Objects.requireNonNull;

import dev.allot.core.Buckets;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Cohorts;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Ownership;
import dev.allot.core.group.Stakes;
import dev.allot.core.group.Subscription;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Keeps co-partitioned topics together without the solvers knowing of them. Partition n of each topic in a set forms a
 * <i>bundle</i>: if orders and payments are joined, orders-3 and payments-3 are one. A strategy sees each set as one
 * topic, which only the members that read the whole set subscribe to. So the <i>units</i> that it assigns are bundles,
 * and the partitions of topics that are in no set.
 */
final class Bundles {

    final Group units;

    private final Group group;
    /** By topic of {@link #units}: the topics that it stands for. */
    private final int[][] parts;
    /** By topic: where it went. */
    private final int[] mergedInto;

    private final CommonRacks commonRacks;
    private final BitSet partialReaders = new BitSet();

    Bundles(Group group) {
        this.group = group;
        commonRacks = new CommonRacks(group);
        Topics topics = group.topics();
        mergedInto = IntStream.range(0, topics.count()).toArray();
        for (List<String> set : group.joins()) {
            int first = set.stream().mapToInt(topics::indexOf).min().orElse(0);
            set.forEach(name -> mergedInto[topics.indexOf(name)] = first);
        }
        // A set goes by its first topic's name, so the order stays.
        parts = Arrays.stream(Buckets.byKey(topics.count(), mergedInto))
                .filter(set -> set.length > 0)
                .toArray(int[][]::new);
        for (int merged = 0; merged < parts.length; merged++) {
            for (int topic : parts[merged]) {
                mergedInto[topic] = merged;
            }
        }
        units = parts.length == topics.count() ? group : reduce();
    }

    private Group reduce() {
        Topics merged = new Topics(Arrays.stream(parts).map(this::merge).toList());
        Cohorts cohorts = group.cohorts();
        List<Member> members = new ArrayList<>(group.members());
        for (int cohort = 0; cohort < cohorts.count(); cohort++) {
            Subscription whole = readWhole(cohort);
            for (int member : cohorts.members(cohort)) {
                members.set(member, members.get(member).reading(whole));
            }
        }
        return group.reading(merged, members).with(owners(merged, members));
    }

    private Subscription readWhole(int cohort) {
        int[] read = Arrays.stream(group.cohorts().topics(cohort))
                .map(topic -> mergedInto[topic])
                .sorted()
                .toArray();
        IntStream.Builder whole = IntStream.builder();
        for (int at = 0; at < read.length; at++) {
            int last = at + parts[read[at]].length - 1;
            if (last < read.length && read[last] == read[at]) {
                whole.add(read[at]);
                at = last;
            } else {
                Arrays.stream(group.cohorts().members(cohort)).forEach(partialReaders::set);
            }
        }
        return Subscription.of(whole.build());
    }

    private Topic merge(int[] set) {
        List<Topic> topics = Arrays.stream(set).mapToObj(group.topics()::get).toList();
        Topic first = topics.get(0);
        if (set.length == 1) {
            return first;
        }
        double[] weights = first.weights() == null ? null : new double[first.partitions()];
        for (Topic topic : topics) {
            for (int number = 0; weights != null && number < weights.length; number++) {
                weights[number] += topic.weight(number);
            }
        }
        int[] placed = Arrays.stream(set)
                .filter(topic -> group.topics().get(topic).replicaRacks() != null)
                .toArray();
        return new Topic(
                first.name(),
                first.partitions(),
                placed.length > 0 && group.racks().matter() ? commonRacks.of(placed) : null,
                weights);
    }

    private Ownership owners(Topics merged, List<Member> members) {
        Ownership ownership = group.ownership();
        int[] owners = new int[merged.partitionCount()];
        int[] formerOwners = new int[ownership.hasFormerOwners() ? owners.length : 0];
        for (int topic = 0; topic < parts.length; topic++) {
            for (int number = 0, unit = merged.first(topic); unit < merged.end(topic); number++, unit++) {
                owners[unit] = commonest(members, topic, number, ownership::owner);
                if (formerOwners.length > 0) {
                    int former = commonest(members, topic, number, ownership::formerOwner);
                    formerOwners[unit] = former == owners[unit] ? NOBODY : former;
                }
            }
        }
        return new Ownership(owners, formerOwners, stakes(merged, owners));
    }

    private List<Stakes> stakes(Topics merged, int[] owners) {
        List<Stakes> all = new ArrayList<>();
        Set<Stakes> ofOwned = new HashSet<>();
        for (int topic = 0; topic < parts.length; topic++) {
            Stakes whole = new Stakes(parts[topic].length, Map.of());
            for (int number = 0; number < merged.size(topic); number++) {
                int owner = owners[merged.first(topic) + number];
                if (owner >= 0) {
                    all.add(
                            held(parts[topic], number, group.ownership()::owner, owner) == whole.ofOwner()
                                    ? whole
                                    : split(topic, number, owner));
                    ofOwned.add(all.get(all.size() - 1));
                } else {
                    all.add(Stakes.PLAIN);
                }
            }
        }
        return ofOwned.size() > 1
                        || ofOwned.stream().anyMatch(each -> !each.ofOthers().isEmpty())
                ? all
                : List.of();
    }

    private Stakes split(int merged, int number, int owner) {
        Map<Integer, Integer> counts = counts(parts[merged], number, group.ownership()::owner);
        return new Stakes(requireNonNull(counts.remove(owner)), counts);
    }

    /** By member: its partitions of one bundle. */
    private Map<Integer, Integer> counts(int[] set, int number, IntUnaryOperator memberOf) {
        Map<Integer, Integer> counts = new TreeMap<>();
        Arrays.stream(set)
                .map(topic -> memberOf.applyAsInt(group.topics().first(topic) + number))
                .filter(member -> member >= 0)
                .forEach(member -> counts.merge(member, 1, Integer::sum));
        return counts;
    }

    /**
     * The member that has most of a bundle's partitions. In a tie, members that can keep the bundle come first, and
     * take turns by the bundle's number. If no member has any, it is the answer for the bundle's first partition.
     */
    private int commonest(List<Member> members, int merged, int number, IntUnaryOperator memberOf) {
        int[] set = parts[merged];
        int first = memberOf.applyAsInt(group.topics().first(set[0]) + number);
        if (held(set, number, memberOf, first) == set.length) {
            return first;
        }
        Map<Integer, Integer> counts = counts(set, number, memberOf);
        IntUnaryOperator claim = index -> {
            Member member = members.get(index);
            return 3 * counts.getOrDefault(index, 0)
                    + (!member.subscription().includes(merged) ? 0 : member.draining() || member.cap() == 0 ? 1 : 2);
        };
        int best = counts.keySet().stream().mapToInt(claim::applyAsInt).max().orElse(0);
        List<Integer> tied = counts.keySet().stream()
                .filter(member -> claim.applyAsInt(member) == best)
                .toList();
        return tied.isEmpty() ? first : tied.get(number % tied.size());
    }

    private int held(int[] set, int number, IntUnaryOperator memberOf, int member) {
        int held = 0;
        for (int topic : set) {
            held += memberOf.applyAsInt(group.topics().first(topic) + number) == member ? 1 : 0;
        }
        return held;
    }

    /** Whether a partition's owner lacks part of its bundle, or does not read all of it. */
    boolean isSplit(int topic, int number) {
        int[] set = parts[mergedInto[topic]];
        int owner = group.ownership().owner(group.topics().first(topic) + number);
        return held(set, number, group.ownership()::owner, owner) < set.length
                || !units.members().get(owner).subscription().includes(mergedInto[topic]);
    }

    int heaviestPartitionOf(int unit) {
        int merged = units.topics().topicOf(unit);
        int number = unit - units.topics().first(merged);
        return group.topics()
                        .first(Arrays.stream(parts[merged])
                                .boxed()
                                .max(Comparator.comparingDouble(
                                        topic -> group.topics().get(topic).weight(number)))
                                .orElseThrow())
                + number;
    }

    /** How many members may have a topic's partitions and are not draining. */
    int sharers(int topic) {
        Cohorts cohorts = units.cohorts();
        return Arrays.stream(cohorts.reading(mergedInto[topic]))
                .filter(cohort -> !cohorts.isDraining(cohort))
                .map(cohort -> cohorts.members(cohort).length)
                .sum();
    }

    /** The names of the topics that a topic of {@link #units} stands for. */
    List<String> names(int merged) {
        return Arrays.stream(parts[merged])
                .mapToObj(group.topics().names()::get)
                .toList();
    }

    /** The members that read only part of some set. */
    List<String> partialReaders() {
        return partialReaders.stream()
                .mapToObj(member -> group.members().get(member).id())
                .toList();
    }

    Assignment expand(Assignment ofUnits) {
        if (parts.length == mergedInto.length) {
            return ofUnits;
        }
        Assignment assignment = new Assignment(group);
        for (int topic = 0; topic < mergedInto.length; topic++) {
            int shift = units.topics().first(mergedInto[topic]) - group.topics().first(topic);
            for (int partition = group.topics().first(topic),
                            end = group.topics().end(topic);
                    partition < end;
                    partition++) {
                assignment.assign(partition, ofUnits.memberOf(partition + shift));
            }
        }
        return assignment;
    }

    /** The reverse, for a strategy that saw the topics apart. It throws if a bundle is not with one member. */
    Assignment contract(Assignment assignment) {
        if (parts.length == mergedInto.length) {
            return assignment;
        }
        Assignment ofUnits = new Assignment(units);
        for (int topic = 0; topic < parts.length; topic++) {
            for (int number = 0; number < units.topics().size(topic); number++) {
                int member = assignment.memberOf(group.topics().first(parts[topic][0]) + number);
                if (held(parts[topic], number, assignment::memberOf, member) < parts[topic].length) {
                    throw new IllegalStateException("Partition %d of %s was split.".formatted(number, names(topic)));
                }
                ofUnits.assign(units.topics().first(topic) + number, member);
            }
        }
        return ofUnits;
    }
}
