package dev.allot.assign.assignments;

import static dev.allot.core.group.Group.NOBODY;
import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.GroupDescription;
import dev.allot.api.contract.GroupMember;
import dev.allot.api.contract.TopicLists;
import dev.allot.api.contract.Trigger;
import dev.allot.assign.history.Past;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What changed since the baseline. */
final class Triggers {
    private final List<Trigger> triggers = new ArrayList<>();

    private Triggers() {}

    /** The topics come with the weights that are in force. */
    static List<Trigger> of(GroupDescription now, Topics topics, Baseline baseline, String strategy) {
        Triggers found = new Triggers();
        found.triggers.addAll(ofMembership(baseline));
        Past past = baseline.past();
        if (past != null) {
            GroupDescription then = past.request().group();
            found.compareMembers(then.members(), now.members(), baseline);
            found.compareTopics(Resolver.topicsOf(then.topics()), Resolver.topicsOf(past.topicsAsWeighted()), topics);
            if (!rules(then).equals(rules(now))) {
                found.add("rules-changed", null, null);
            }
            if (!past.response().strategy().equals(strategy)) {
                found.add("strategy-changed", null, null);
            }
        }
        return found.triggers;
    }

    static List<Trigger> ofMembership(Baseline baseline) {
        return Stream.concat(
                        baseline.joined().stream().map(id -> new Trigger("member-joined", id, null)),
                        baseline.left().stream().map(id -> new Trigger("member-left", id, null)))
                .toList();
    }

    private void add(String type, @Nullable String member, @Nullable String topic) {
        triggers.add(new Trigger(type, member, topic));
    }

    /** Compares what members ask for, not what that matches: a new topic changes nobody's subscription. */
    private void compareMembers(List<GroupMember> before, List<GroupMember> now, Baseline baseline) {
        GroupMember[] then = new GroupMember[now.size()];
        for (GroupMember member : before) {
            int successor = baseline.successor(member.id());
            if (successor != NOBODY) {
                then[successor] = member;
            }
        }
        TopicLists lists = new TopicLists();
        Set<String> resubscribed = new TreeSet<>();
        Set<String> changed = new TreeSet<>();
        for (GroupMember member : now) {
            GroupMember earlier = then[baseline.group().indexOf(member.id())];
            if (earlier != null && !lists.interestOf(earlier).equals(lists.interestOf(member))) {
                resubscribed.add(member.id());
            }
            if (earlier != null && !haveSameTraits(earlier, member)) {
                changed.add(member.id());
            }
        }
        resubscribed.forEach(id -> add("subscription-changed", id, null));
        changed.forEach(id -> add("member-changed", id, null));
    }

    private static boolean haveSameTraits(GroupMember one, GroupMember other) {
        return Objects.equals(one.rack(), other.rack())
                && Objects.equals(one.host(), other.host())
                && Objects.equals(requireNonNullElse(one.capacity(), 1.0), requireNonNullElse(other.capacity(), 1.0))
                && Objects.equals(one.maxPartitions(), other.maxPartitions())
                && Objects.equals(one.draining(), other.draining());
    }

    private static List<?> rules(GroupDescription group) {
        return Arrays.asList(Set.copyOf(requireNonNullElse(group.coPartitioned(), List.of())), group.options());
    }

    /** Weights and racks are compared over the partitions that a topic had both times. */
    private void compareTopics(Topics before, Topics weightedBefore, Topics now) {
        for (Topic topic : now.all()) {
            int index = before.indexOf(topic.name());
            if (index == Topics.UNKNOWN) {
                add("topic-added", null, topic.name());
                continue;
            }
            Topic then = before.get(index);
            int common = Math.min(then.partitions(), topic.partitions());
            if (then.partitions() != topic.partitions()) {
                add("partitions-changed", null, topic.name());
            }
            if (!Arrays.equals(weights(weightedBefore.get(index), common), weights(topic, common))) {
                add("weights-changed", null, topic.name());
            }
            if (!racks(then, common).equals(racks(topic, common))) {
                add("racks-changed", null, topic.name());
            }
        }
        before.names().stream()
                .filter(name -> now.indexOf(name) == Topics.UNKNOWN)
                .forEach(name -> add("topic-removed", null, name));
    }

    private static double[] weights(Topic topic, int count) {
        return topic.weights() == null ? new double[0] : Arrays.copyOf(topic.weights(), count);
    }

    private static List<?> racks(Topic topic, int count) {
        return topic.replicaRacks() == null ? List.of() : topic.replicaRacks().subList(0, count);
    }
}
