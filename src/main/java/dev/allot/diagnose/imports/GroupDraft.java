package dev.allot.diagnose.imports;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.ComparisonRequest;
import dev.allot.api.contract.GroupDescription;
import dev.allot.api.contract.GroupMember;
import dev.allot.api.contract.LeftTopic;
import dev.allot.api.contract.Observed;
import dev.allot.api.contract.Running;
import dev.allot.core.group.Holdings;
import dev.allot.core.report.Warning;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** What has been seen of one group, from whichever source. */
final class GroupDraft {
    final MemberIndex memberIndex;
    final RunningInference runningInference = new RunningInference();

    /** Idle members were listed too, or counted and found to be none. */
    boolean hasAllMembers;

    boolean rebalancing;
    boolean rowsLeftOut;
    boolean readsWithoutMembers;

    /** Every partition that a member holds is shown. */
    boolean hasAllPartitions;

    /** How many members were counted, but not listed. */
    int unlistedIdleMembers;

    /** No table shows members, and the tool did not say that there are none. */
    boolean ownersUnknown;

    /** How many members an earlier state counted, if the last counts none. */
    int lostMembers;

    /** The partitions whose commit lies below the start of the log. */
    final Set<String> lostRecords = new TreeSet<>();

    private final ImportLimits importLimits;
    private final Map<String, TopicDraft> topics = new TreeMap<>();

    GroupDraft(ImportLimits importLimits) {
        this.importLimits = importLimits;
        memberIndex = new MemberIndex(importLimits);
        importLimits.addGroup();
    }

    TopicDraft topic(String name) {
        return topics.computeIfAbsent(name, first -> {
            importLimits.addTopic();
            return new TopicDraft(name, importLimits);
        });
    }

    Collection<TopicDraft> topics() {
        return topics.values();
    }

    /** Returns false if the reading says something else of the partition already. */
    boolean mark(Reading reading, TopicPartition partition, Reading.Mark mark) {
        importLimits.addMark();
        Reading.Mark before = reading.marks.put(partition, mark);
        return before == null || before.equals(mark);
    }

    /** Members and owners are those of the latest reading. */
    ImportedGroup build(@Nullable String groupId, @Nullable Reading earlier, Reading latest) {
        Stream.of(earlier, latest)
                .filter(Objects::nonNull)
                .forEach(reading -> reading.members.removeIf(member ->
                        ImportedMember.isSteeringMember(memberIndex.get(member).clientId())));
        List<Warning> warnings = new ArrayList<>();
        Map<Integer, List<TopicPartition>> held = new HashMap<>();
        Set<String> owned = new HashSet<>();
        topics().stream().flatMap(TopicDraft::partitions).forEach(partition -> {
            int owner = latest.at(partition).owner();
            if (owner != Reading.NOBODY) {
                held.computeIfAbsent(owner, first -> new ArrayList<>()).add(partition);
                owned.add(partition.topic());
            }
        });
        List<LeftTopic> left = owned.isEmpty() || rebalancing || latest.line == 0
                ? List.of()
                : takeOutLeftTopics(owned, earlier, latest);
        Conditions conditions = new Conditions(earlier, latest, hasAllPartitions);
        MeasuredTraffic traffic = new MeasuredTraffic(earlier, latest, conditions);
        if ((readsWithoutMembers || traffic.isReadWithoutMembers()) && !rebalancing) {
            runningInference.sawReadersWithoutMembers();
        } else {
            warnOfState(groupId, latest.members.isEmpty(), owned, warnings);
        }
        Map<Integer, GroupMember> members = memberIndex.members(latest.members, warnings);
        Running running = runningInference.running(
                groupId, members.keySet().stream().map(memberIndex::get).toList(), warnings);
        addIdleMembers(members, warnings);
        subscribe(members, held, running, warnings);
        Warning.about(
                        "partition-counts-lower-bound",
                        "Partition counts are lower bounds until the output of kafka-topics.sh --describe is added for",
                        names(topic -> !topic.sizeIsExact()))
                .ifPresent(warnings::add);
        traffic.warn(topics(), warnings);
        Warning.about(
                        "lost-records",
                        "Records were deleted before they were read, and so do not count as lag, in",
                        lostRecords)
                .ifPresent(warnings::add);

        List<GroupMember> sorted = new ArrayList<>();
        Holdings.Builder previous = new Holdings.Builder();
        members.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.comparing(GroupMember::id)))
                .forEachOrdered(member -> {
                    sorted.add(member.getValue());
                    previous.holder(member.getValue().id());
                    held.getOrDefault(member.getKey(), List.of())
                            .forEach(one -> previous.add(previous.topic(one.topic()), one.partition()));
                });
        GroupDescription group = new GroupDescription(
                topics().stream().map(traffic::describe).toList(),
                sorted,
                previous.build(),
                null,
                null,
                running,
                null,
                new Observed(
                        rebalancing,
                        Math.max(latest.members.isEmpty() ? lostMembers : 0, traffic.changedMembers()),
                        ownersUnknown,
                        null,
                        conditions.of(topics()),
                        null,
                        left,
                        null),
                null);
        return new ImportedGroup(groupId, ComparisonRequest.of(group), warnings);
    }

    /** In a paste of a stable group, those are the topics with offsets that stand still, and no owner. */
    private List<LeftTopic> takeOutLeftTopics(Set<String> owned, @Nullable Reading earlier, Reading latest) {
        Reading first = requireNonNullElse(earlier, latest);
        List<LeftTopic> left = topics().stream()
                .filter(topic -> !owned.contains(topic.name())
                        && topic.partitions().anyMatch(one -> latest.at(one).committed() >= 0))
                .filter(topic -> topic.partitions()
                        .allMatch(one ->
                                first.at(one).committed() == latest.at(one).committed()))
                .map(topic -> new LeftTopic(
                        topic.name(),
                        topic.partitions()
                                .mapToLong(one -> Math.max(0, latest.at(one).lag()))
                                .sum(),
                        topic.partitions().anyMatch(one -> first.at(one).owner() != Reading.NOBODY)))
                .toList();
        left.forEach(topic -> topics.remove(topic.name()));
        Set<String> names = left.stream().map(LeftTopic::name).collect(Collectors.toSet());
        latest.marks.keySet().removeIf(partition -> names.contains(partition.topic()));
        return left;
    }

    private void addIdleMembers(Map<Integer, GroupMember> members, List<Warning> warnings) {
        Set<String> taken = members.values().stream().map(GroupMember::id).collect(Collectors.toSet());
        List<String> ids = new ArrayList<>();
        for (int number = 1; ids.size() < unlistedIdleMembers; number++) {
            String id = "idle-" + number;
            if (!taken.contains(id)) {
                ids.add(id);
                members.put(
                        memberIndex.add(new ImportedMember(id, null, null, null, true, null)),
                        GroupMember.of(id, null, null));
            }
        }
        Warning.about(
                        "assumed-idle-members",
                        "--state counts more members than hold partitions, so these stand for the idle ones",
                        ids)
                .ifPresent(warnings::add);
    }

    private void subscribe(
            Map<Integer, GroupMember> members,
            Map<Integer, List<TopicPartition>> held,
            Running running,
            List<Warning> warnings) {
        boolean byRange = Objects.equals(running.assignor(), "range") && !rebalancing && !rowsLeftOut;
        Subscriptions subscriptions =
                new Subscriptions(memberIndex, members.keySet(), held, List.copyOf(topics.keySet()), byRange);
        List<String> apart = new ArrayList<>();
        members.replaceAll((number, member) -> subscriptions
                .of(number)
                .map(read -> {
                    importLimits.addSubscriptions(read.size());
                    apart.add(member.id());
                    return member.reading(read, null);
                })
                .orElse(member));
        Warning.about(
                        "separate-subscriptions",
                        "Kafka does not show subscriptions. By their client ids and what they hold, these members are taken to read only some topics",
                        apart)
                .or(() -> Warning.about(
                        "assumed-subscriptions",
                        "Kafka does not show subscriptions, so every member is taken to read all the group's topics",
                        members.isEmpty() ? List.of() : topics.keySet()))
                .ifPresent(warnings::add);
    }

    private void warnOfState(@Nullable String groupId, boolean empty, Set<String> owned, List<Warning> warnings) {
        if (groupId == null) {
            warnings.add(new Warning(
                    "unknown-group",
                    "This output does not name its group, so all such tables were read as one group."));
        }
        if (rebalancing) {
            warnings.add(new Warning(
                    "rebalancing",
                    "The group is rebalancing, so who holds what is incomplete. Import it again once it is stable."));
        }
        if (rowsLeftOut) {
            warnings.add(
                    new Warning(
                            "rows-left-out",
                            "The table has dots, or skips partitions. If rows were left out, members may be missing, and the partitions without a row are not judged. Paste the whole table."));
        }
        if (ownersUnknown) {
            warnings.add(
                    new Warning(
                            "owners-unknown",
                            "The table does not say who reads what, so only its lag can be judged. Paste it with all its columns, or run RocketMQ's consumerProgress with -s true."));
            return;
        }
        if (empty) {
            warnings.add(
                    new Warning(
                            "no-members",
                            "No member is shown: the group is stopped, or in the middle of a rebalance. Add members to the request to see an assignment."));
            return;
        }
        Warning.about(
                        "unowned-topic",
                        "Topics with offsets but no reader, which the group may no longer read",
                        names(topic -> !owned.contains(topic.name())))
                .ifPresent(warnings::add);
        if (!hasAllMembers) {
            warnings.add(
                    new Warning(
                            "idle-members-missing",
                            "The offsets view leaves out idle members. Add the output of --members --verbose to include them."));
        }
    }

    private List<String> names(Predicate<TopicDraft> test) {
        return topics().stream().filter(test).map(TopicDraft::name).toList();
    }
}
