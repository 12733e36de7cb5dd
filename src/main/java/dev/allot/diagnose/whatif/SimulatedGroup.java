package dev.allot.diagnose.whatif;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.GroupDescription;
import dev.allot.api.contract.GroupMember;
import dev.allot.api.contract.GroupTopic;
import dev.allot.api.limits.Limit;
import dev.allot.api.limits.Limits;
import dev.allot.core.group.Holdings;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The group as the events so far have left it. Events call a member by its <i>name</i>, the id that it first had. */
final class SimulatedGroup {
    private final GroupDescription start;
    private final Limits limits;
    private final LongConsumer onGrowth;
    private final Map<String, GroupTopic> topics = new LinkedHashMap<>();
    private final Map<String, GroupMember> byId = new LinkedHashMap<>();
    private final SortedMap<String, GroupMember> byName = new TreeMap<>();
    private final Set<String> instanceIds = new HashSet<>();

    final FreshNames freshIds = new FreshNames();
    final FreshNames freshInstanceIds = new FreshNames();
    final FreshNames freshHosts = new FreshNames();

    private long partitions;
    private boolean grown;

    /** It stays the same object until a topic grows, which spares resolving the topics again. */
    private @Nullable List<GroupTopic> topicList;

    /** Tells {@code onGrowth} the size of whatever it is about to build. */
    SimulatedGroup(GroupDescription start, Limits limits, LongConsumer onGrowth) {
        this.start = start;
        this.limits = limits;
        this.onGrowth = onGrowth;
        topicList = start.topics();
        for (GroupTopic topic : start.topics()) {
            topics.put(topic.name(), topic);
            partitions += topic.partitions();
        }
        start.members().forEach(member -> add(member.id(), member));
        requireNonNullElse(start.previous(), Holdings.EMPTY).holders().forEach(freshIds::avoid);
    }

    /** The group as it is now, with no previous state. */
    GroupDescription describe() {
        if (topicList == null) {
            topicList = List.copyOf(topics.values());
        }
        onGrowth.accept(SelectedStrategies.size(topicList, byId.size()));
        return start.with(topicList, List.copyOf(byId.values()), null);
    }

    /** In name order. */
    SortedMap<String, GroupMember> byName() {
        return Collections.unmodifiableSortedMap(byName);
    }

    boolean hasId(String id) {
        return byName.containsKey(id) || byId.containsKey(id);
    }

    boolean hasInstanceId(String instanceId) {
        return instanceIds.contains(instanceId);
    }

    /** An earlier member of this name stays in the group under its own id until it is removed, as in a surge. */
    void add(String name, GroupMember member) {
        byName.put(name, member);
        byId.put(member.id(), member);
        Limit.MEMBERS.check(limits, byName.size());
        if (member.instanceId() != null) {
            instanceIds.add(member.instanceId());
        }
        freshIds.avoid(member.id());
        freshInstanceIds.avoid(member.instanceId());
        freshHosts.avoid(member.host());
    }

    void remove(String name, GroupMember member) {
        byName.remove(name, member);
        byId.remove(member.id());
        instanceIds.remove(member.instanceId());
    }

    @Nullable
    GroupTopic topic(String name) {
        return topics.get(name);
    }

    /** A set of joined topics that growth since the last call has left with unequal sizes. */
    Optional<List<String>> unequalSet() {
        List<List<String>> sets = grown && start.coPartitioned() != null ? start.coPartitioned() : List.of();
        grown = false;
        return sets.stream()
                .filter(set -> set.stream()
                                .map(name -> requireNonNull(topics.get(name)).partitions())
                                .distinct()
                                .count()
                        > 1)
                .findFirst();
    }

    void grow(GroupTopic topic, int size) {
        grown = true;
        partitions += size - topic.partitions();
        Limit.PARTITIONS.check(limits, partitions);
        onGrowth.accept(size - topic.partitions());
        topics.put(topic.name(), topic.grownTo(size));
        topicList = null;
    }
}
