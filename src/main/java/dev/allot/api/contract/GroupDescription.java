package dev.allot.api.contract;

import dev.allot.api.contract.json.Bulk;
import dev.allot.core.group.Holdings;
import dev.allot.core.report.Warning;
import jakarta.validation.Valid;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.NotNull;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/**
 * A consumer group, as every call takes it. In JSON its fields stand beside those of the call.
 *
 * @param topics The topics that members may read.
 * @param members The consumers. It may be empty, for a group scaled to zero.
 * @param previous Who holds what now: partitions by member id and topic. It may name members that have left, and `{}`
 *     says that nobody holds anything. It replaces history's record of ownership, but history still supplies former
 *     owners, instance ids and triggers. Claims are judged partition by partition. A member outranks one that has left.
 *     Among members, the one with the highest `generation` owns the partition and the next is its former owner, while a
 *     tie at the top leaves it without an owner. A claim on a partition that does not exist owns nothing, but a plan
 *     still revokes it.
 * @param options Settings that only some strategies can honour. `/assignments` answers 400 for any other strategy, and
 *     comparisons and simulations list it under `skipped`. The same holds for the rules `coPartitioned`, `draining` and
 *     `maxPartitions`, so a constraint is never dropped.
 * @param coPartitioned Sets of topics that are joined, such as `[["orders", "payments"]]`. Partition n of each topic in
 *     a set forms a bundle, which goes to one member that reads the whole set. A set's topics must be listed under
 *     `topics` and have equal sizes, and no topic may be in two sets. A member that reads only part of a set gets none
 *     of it, and if all the set's readers do so, the answer is 400. Balance, racks, `maxPartitions` and `maxMoves`
 *     count a bundle as one, while metrics go on counting partitions. A bundle weighs the sum of its partitions, and is
 *     local to a rack only where they all are. A bundle that is split today is owned by the member that holds most of
 *     it, and bringing the rest to that member does not count against `maxMoves`. The sticky strategies, `spread` and
 *     `weighted` keep this rule, and so does `range` where a set's topics have the same subscribers.
 * @param running What the group runs in Kafka today.
 * @param sampleSeconds The time that `weights` and `consumed` cover. With it, findings and advice speak of rates and
 *     times. No strategy reads it.
 * @param observed What an import saw, beside the figures.
 * @param explain Add each member's share, and each move with its reason, to the answer.
 */
public record GroupDescription(
        @NotNull List<@Valid GroupTopic> topics,
        @NotNull List<GroupMember> members,

        @JsonDeserialize(using = Bulk.Partitions.class) @Nullable
        Holdings previous,

        @Valid @Nullable GroupOptions options,

        @JsonDeserialize(using = Bulk.TopicSets.class) @Nullable
        List<List<String>> coPartitioned,

        @Valid @Nullable Running running,
        @DecimalMin("0.001") @DecimalMax("1e9") @Nullable Double sampleSeconds,
        @Valid @Nullable Observed observed,
        @Nullable Boolean explain)
        implements CrossChecked {

    public GroupDescription {
        options = GroupOptions.NONE.equals(options) ? null : options;
        coPartitioned = coPartitioned == null || coPartitioned.isEmpty() ? null : coPartitioned;
        running = Running.UNKNOWN.equals(running) ? null : running;
        observed = Observed.NOTHING.equals(observed) ? null : observed;
        explain = Objects.equals(explain, true) ? true : null;
    }

    public static GroupDescription of(List<GroupTopic> topics, List<GroupMember> members, @Nullable Holdings previous) {
        return new GroupDescription(topics, members, previous, null, null, null, null, null, null);
    }

    /** The same settings, for the group at another time. */
    public GroupDescription with(List<GroupTopic> topics, List<GroupMember> members, @Nullable Holdings previous) {
        return new GroupDescription(
                topics, members, previous, options, coPartitioned, running, sampleSeconds, observed, explain);
    }

    public GroupDescription allowingUnassigned() {
        return Records.with(
                this,
                "options",
                Records.with(Objects.requireNonNullElse(options, GroupOptions.NONE), "allowUnassigned", true));
    }

    /** Descriptions that differ only in order come out the same. Lists of names are sorted as they are read. */
    public GroupDescription sorted() {
        return new GroupDescription(
                topics.stream().sorted(Comparator.comparing(GroupTopic::name)).toList(),
                members.stream().sorted(Comparator.comparing(GroupMember::id)).toList(),
                previous == null ? null : previous.sorted(),
                options,
                coPartitioned == null
                        ? null
                        : coPartitioned.stream()
                                .sorted(Comparator.comparing(set -> String.join("\n", set)))
                                .toList(),
                running,
                sampleSeconds,
                observed,
                explain);
    }

    @Override
    public void check(Inspection inspection) {
        inspection.unique(
                "topics", topics, "name", GroupTopic::name, "The topic '%s' is listed already. List each topic once.");
        inspection.unique(
                "members", members, "id", GroupMember::id, "Another member has the id '%s'. Give each its own.");
        inspection.unique(
                "members",
                members,
                "instanceId",
                GroupMember::instanceId,
                "Another member has the instanceId '%s'. Give each its own.");
        checkSets(inspection);
        List<String> unweighted = CrossChecked.present(topics)
                .filter(topic -> topic.weights() == null && topic.consumed() != null)
                .map(topic -> String.valueOf(topic.name()))
                .sorted()
                .toList();
        if (!unweighted.isEmpty() && CrossChecked.present(topics).anyMatch(topic -> topic.weights() != null)) {
            inspection.fault(
                    "topics",
                    "What was consumed can only be compared with what arrived. Give weights to these topics too, or remove their 'consumed': %s."
                            .formatted(Warning.list(unweighted.stream(), unweighted.size())));
        }
    }

    private void checkSets(Inspection inspection) {
        if (coPartitioned == null) {
            return;
        }
        Map<String, Integer> sizes = new HashMap<>();
        CrossChecked.present(topics).forEach(topic -> sizes.put(topic.name(), topic.partitions()));
        Set<String> joined = new HashSet<>();
        for (int index = 0; index < coPartitioned.size(); index++) {
            String field = "coPartitioned/" + index;
            List<String> set = coPartitioned.get(index);
            for (String name : set) {
                if (!sizes.containsKey(name)) {
                    inspection.fault(
                            field,
                            "There is no topic '%s'. List it under 'topics', or take it out of this set."
                                    .formatted(name));
                } else if (!joined.add(name)) {
                    inspection.fault(
                            field, "The topic '%s' is in an earlier set too. Make the two sets one.".formatted(name));
                } else if (sizes.get(set.get(0)) != null && !Objects.equals(sizes.get(name), sizes.get(set.get(0)))) {
                    inspection.fault(
                            field,
                            "Joined topics need equal sizes, but '%s' has %d partitions and '%s' has %d. Repartition one, or take it out of this set."
                                    .formatted(set.get(0), sizes.get(set.get(0)), name, sizes.get(name)));
                }
            }
        }
    }
}
