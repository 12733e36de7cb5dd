package dev.allot.diagnose.imports;

import static java.util.Objects.requireNonNullElse;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Gathers one group's rows, from all the tables that show it. */
final class GroupRows {
    private static final Pattern SETTLED = Pattern.compile("(?i)Stable|Empty|Dead|Unknown");

    final GroupDraft draft;

    /** The tool said that it has no members, so a table without owners lacks nothing. */
    boolean stopped;

    private final Readings offsets = new Readings();
    private final Readings members = new Readings();

    /** By topic: the number given to each queue of each broker. */
    private final Map<String, Map<String, Integer>> queues = new HashMap<>();

    private long mostMembersCounted = -1;

    /** The first line of a member whose partitions are counted but not named. */
    private int unnamedSince;

    GroupRows(ImportLimits importLimits) {
        draft = new GroupDraft(importLimits);
    }

    void addState(Row row) {
        draft.runningInference.sawAssignor(row.get(Column.ASSIGNOR));
        draft.rebalancing |= !SETTLED.matcher(requireNonNullElse(row.get(Column.STATE), "Unknown"))
                .matches();
        mostMembersCounted = Math.max(mostMembersCounted, row.number(Column.MEMBERS));
        if (row.number(Column.MEMBERS) >= 0) {
            draft.lostMembers = row.number(Column.MEMBERS) == 0 ? (int) mostMembersCounted : 0;
        }
    }

    void addOffsets(Header header, int headerLine, Row row, Line line) {
        Reading reading = offsets.under(header, headerLine);
        int owner = addMember(reading, row, line);
        String topic = row.get(Column.TOPIC);
        int number = (int) row.number(Column.PARTITION);
        if (topic == null || number < 0) {
            // Some releases list an idle member with neither.
            if (topic != null || number >= 0) {
                throw line.fault(
                        "This row has a topic without a partition, or the reverse. Paste it as the tool printed it.");
            }
            return;
        }
        if (header.has(Column.BROKER)) {
            Map<String, Integer> known = queues.computeIfAbsent(topic, first -> new HashMap<>());
            number = known.computeIfAbsent(row.get(Column.BROKER) + " " + number, first -> known.size());
        }
        long end = row.number(Column.END);
        long lag = row.number(Column.LAG);
        long committed = !header.has(Column.COMMITTED) && lag >= 0 ? end - lag : row.number(Column.COMMITTED);
        long start = row.number(Column.START);
        if (committed >= 0 && committed < start && start <= end) {
            lag = end - start;
            draft.lostRecords.add(topic + "-" + number);
        }
        mark(reading, draft.topic(topic).partition(number), Reading.Mark.of(owner, committed, end, lag), line);
    }

    void addMembers(Header header, int headerLine, Row row, Line line) {
        Reading reading = members.under(header, headerLine);
        int member = addMember(reading, row, line);
        if (header.has(Column.UPGRADED)) {
            draft.runningInference.sawMixedProtocols();
        }
        if (!row.namesItsPartitions()) {
            unnamedSince = unnamedSince == 0 ? line.number() : unnamedSince;
            return;
        }
        row.assignment()
                .filter(whole -> member != Reading.NOBODY)
                .orElseThrow(
                        () -> line.fault(
                                "This member's assignment is cut short, or does not match its #PARTITIONS. Paste the row whole, on one line."))
                .forEach((topic, numbers) -> numbers.forEach(number -> mark(
                        reading, draft.topic(topic).partition(number), Reading.Mark.of(member, -1, -1, -1), line)));
    }

    private int addMember(Reading reading, Row row, Line line) {
        ImportedMember consumer = row.consumer();
        if (consumer == null) {
            return Reading.NOBODY;
        }
        int number = draft.memberIndex.add(consumer);
        if (consumer.host() != null
                && !consumer.host().equals(draft.memberIndex.get(number).host())) {
            throw line.fault(
                    "An earlier row shows this member on another host. Paste the rows as the tool printed them.");
        }
        reading.members.add(number);
        return number;
    }

    private void mark(Reading reading, TopicPartition partition, Reading.Mark mark, Line line) {
        if (!draft.mark(reading, partition, mark)) {
            throw line.fault(
                    "An earlier row of this table gives %s another owner or offset. If this is a second reading, paste its header too."
                            .formatted(partition));
        }
    }

    /** Nothing for a group that is only mentioned. */
    Optional<ImportedGroup> finish(@Nullable String groupId, TopicCounts counts) {
        List<Reading> readings = offsets.finish();
        List<Reading> lists = members.finish();
        if (readings.isEmpty() && lists.isEmpty()) {
            return Optional.empty();
        }
        Reading latest = readings.isEmpty() ? new Reading(0, false, false) : readings.get(readings.size() - 1);
        Reading earlier = readings.size() > 1 ? readings.get(0) : null;
        if (groupId == null
                && earlier != null
                && !latest.members.isEmpty()
                && Collections.disjoint(earlier.members, latest.members)) {
            throw Line.fault(
                    Math.max(earlier.line, latest.line),
                    "This table has no GROUP column and other members than the one before, so it may be of another group. Paste each below the command that printed it.");
        }
        membersView(lists, latest, earlier != null).ifPresent(view -> merge(view, latest));
        if (!latest.showsOwners && unnamedSince > 0) {
            throw Line.fault(
                    unnamedSince,
                    "This view does not name the members' partitions. Add the output of kafka-consumer-groups.sh --describe, or of --describe --members --verbose if that shows topics in your release.");
        }
        draft.ownersUnknown = !latest.showsOwners && lists.isEmpty() && !stopped && draft.lostMembers == 0;
        draft.rowsLeftOut |= !draft.rebalancing && !latest.members.isEmpty() && latest.hasGaps();
        countUnlisted(latest);
        draft.topics().forEach(counts::correct);
        return Optional.of(draft.build(groupId, earlier, latest));
    }

    /** The offsets view leaves out idle members, which --state counts. */
    private void countUnlisted(Reading latest) {
        long unlisted = mostMembersCounted - latest.members.size();
        // No assignor leaves a member idle while another has two partitions of a topic. There, rows must be missing.
        boolean mayIdle = latest.marks.entrySet().stream()
                        .map(entry ->
                                List.of(entry.getKey().topic(), entry.getValue().owner()))
                        .distinct()
                        .count()
                == latest.marks.size();
        boolean isSure = !draft.rebalancing
                && !draft.rowsLeftOut
                && !latest.members.isEmpty()
                && latest.members.stream()
                        .allMatch(member ->
                                MemberIds.isUnique(draft.memberIndex.get(member).id()));
        if (!draft.hasAllMembers && unlisted > 0 && mayIdle && isSure) {
            draft.unlistedIdleMembers = (int) unlisted;
        }
        draft.hasAllMembers |= unlisted == draft.unlistedIdleMembers;
    }

    /** The one that goes with the latest offsets. One that went with an earlier reading is out of date. */
    private static Optional<Reading> membersView(List<Reading> lists, Reading latest, boolean twoReadings) {
        Optional<Reading> agreeing = lists.stream()
                .filter(view -> !latest.showsOwners || view.agreesWith(latest))
                .reduce((first, second) -> second);
        return twoReadings ? agreeing : agreeing.or(() -> lists.stream().reduce((first, second) -> second));
    }

    private void merge(Reading view, Reading latest) {
        draft.hasAllMembers = true;
        draft.hasAllPartitions |= unnamedSince == 0;
        latest.members.addAll(view.members);
        view.marks.forEach((partition, listed) -> {
            Reading.Mark shown = latest.at(partition);
            if (shown.owner() != Reading.NOBODY && shown.owner() != listed.owner()) {
                throw Line.fault(
                        view.line,
                        "This table and that at line %d give %s different owners. Paste output from one time, while the group is stable."
                                .formatted(latest.line, partition));
            }
            latest.marks.put(partition, new Reading.Mark(listed.owner(), shown.committed(), shown.end(), shown.lag()));
        });
    }
}
