package dev.allot.diagnose.advice;

import static dev.allot.core.group.Group.NOBODY;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.Condition;
import dev.allot.api.contract.GroupMember;
import dev.allot.api.contract.LeftTopic;
import dev.allot.core.engine.Engine;
import dev.allot.core.group.Ownership;
import dev.allot.core.group.Topics;
import dev.allot.diagnose.evidence.Evidence;
import dev.allot.diagnose.evidence.PaceVerdict;
import dev.allot.diagnose.evidence.RecordCounts;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Why something is not being read at all, as far as the state of the group and its partitions shows it. */
final class StateFindings {
    private StateFindings() {}

    static void find(Situation situation, Findings findings) {
        Evidence evidence = situation.evidence;
        findAbsence(situation, findings);
        findUnknownTopics(situation, findings);
        findLeftTopics(requireNonNullElse(evidence.observed.leftTopics(), List.of()), findings);
        findings.addIfAny(Cause.OFFLINE, evidence.where(Condition.OFFLINE));
        findings.addIfAny(Cause.PAST_END, evidence.where(Condition.PAST_END));
        findings.addOfWaiting(Cause.OPEN_TRANSACTION, evidence.where(Condition.OPEN_TRANSACTION));
        findings.addOfWaiting(Cause.NEAR_RETENTION, evidence.where(Condition.NEAR_RETENTION));
        int[] uncommitted = evidence.where(Condition.NOT_COMMITTED);
        RecordCounts unknown = evidence.recordsOf(uncommitted);
        if (evidence.hasTwoReadings() && unknown.arrived() > 0) {
            findings.addOfPartitions(
                    Cause.NOT_COMMITTING,
                    uncommitted,
                    uncommitted.length,
                    unknown.arrived(),
                    Math.max(unknown.lag(), unknown.arrived()));
        }
        if (situation.now != null && situation.group.memberCount() > 0 && evidence.observed.rebalancing() == null) {
            int[] unread = evidence.partitions()
                    .filter(partition -> situation.held.memberOf(partition) == NOBODY
                            && !evidence.is(Condition.NOT_SHOWN, partition))
                    .toArray();
            findings.addIfAny(unread.length == 0 ? Cause.UNREAD : whyUnread(unread, situation), unread);
            if (unread.length == 0 && situation.isWhole()) {
                findings.addIfAny(Cause.BROKEN_RULE, new Engine(situation.group).breaches());
            }
        }
    }

    /** A watch has seen whether the group copes with a rebalance, and whether its readers may yet commit. */
    private static void findAbsence(Situation situation, Findings findings) {
        Evidence evidence = situation.evidence;
        PaceVerdict watched = evidence.watched;
        RecordCounts all = evidence.recordsOf(evidence.partitions().toArray());
        Integer changed = evidence.observed.changedMembers();
        if (evidence.observed.vanished() != null) {
            findings.addOfMembers(Cause.VANISHED, IntStream.empty(), all);
        } else if (evidence.isUnsettled() && watched != null && watched.losesGround()) {
            findings.addOfMembers(Cause.RESTART_LOOP, IntStream.empty(), all);
        } else if (evidence.isUnsettled()
                && watched != null
                && (watched.copes() || watched == PaceVerdict.AWAITS_COMMIT)) {
            findings.addOfMembers(Cause.DEPLOY, IntStream.empty());
        } else if (evidence.observed.rebalancing() != null) {
            findings.addOfMembers(Cause.REBALANCING, IntStream.empty());
        } else if (situation.group.memberCount() == 0 && !evidence.hasUnknownReaders()) {
            if (watched == null || watched == PaceVerdict.SILENT) {
                // Readers that call assign() may commit only every quarter of an hour.
                boolean mayCommitRarely = watched == null
                        && all.lag() <= 15 * all.arrived()
                        && all.lag() > 0
                        && evidence.hasTwoReadings();
                findings.addOfMembers(
                        changed != null
                                ? Cause.LOST_MEMBERS
                                : mayCommitRarely ? Cause.STOPPED_OR_RARE : Cause.NO_MEMBERS,
                        IntStream.empty());
            }
        } else if (changed != null) {
            findings.addOfMembers(Cause.MEMBERS_CHANGED, IntStream.empty(), changed);
        }
    }

    /** A watch gives members the time to find new partitions. */
    private static Cause whyUnread(int[] unread, Situation situation) {
        Evidence evidence = situation.evidence;
        if (evidence.watched != null
                && Arrays.stream(unread).noneMatch(partition -> evidence.is(Condition.STANDING_STILL, partition))) {
            return Cause.AWAITS_OWNER;
        }
        if (new Engine(situation.group).lacksRoom()) {
            return Cause.NO_ROOM;
        }
        // Kafka never shows an owner that is no member, and shows a lag for what it has not given out.
        boolean isEdited = evidence.watched == null
                && Arrays.stream(unread)
                        .allMatch(partition -> situation.group.ownership().owner(partition) == Ownership.DEPARTED
                                || (evidence.lag(partition) == 0
                                        && evidence.observed.partitions() == null
                                        && (!evidence.hasTwoReadings()
                                                || evidence.consumed(partition) >= evidence.arrived(partition))));
        return isEdited ? Cause.AWAITS_REBALANCE : Cause.UNREAD;
    }

    /** A name that matches no topic is a slip if it leaves its member idle, or if some topic has no subscriber. */
    private static void findUnknownTopics(Situation situation, Findings findings) {
        Topics topics = situation.group.topics();
        boolean anyUnread = situation.evidence.partitions().count() < topics.partitionCount();
        Map<String, GroupMember> described =
                situation.description.members().stream().collect(Collectors.toMap(GroupMember::id, member -> member));
        SortedMap<Integer, String> slips = new TreeMap<>();
        situation.members().forEach(index -> {
            GroupMember member = requireNonNull(described.get(situation.id(index)));
            boolean isIdle = situation.group.members().get(index).subscription().topics().length == 0;
            Stream<String> names = Stream.ofNullable(member.topics())
                    .flatMap(List::stream)
                    .filter(name -> topics.indexOf(name) == Topics.UNKNOWN);
            if (isIdle || anyUnread) {
                Stream.concat(names, Stream.ofNullable(isIdle ? member.pattern() : null))
                        .findFirst()
                        .ifPresent(name -> slips.put(index, name));
            }
        });
        if (!slips.isEmpty()) {
            findings.addOfMembers(
                    Cause.UNKNOWN_TOPIC,
                    slips.keySet().stream().mapToInt(index -> index),
                    situation.id(slips.firstKey()),
                    requireNonNull(slips.get(slips.firstKey())),
                    slips.size() - 1);
        }
    }

    private static void findLeftTopics(List<LeftTopic> left, Findings findings) {
        for (LeftTopic topic : left) {
            findings.addOfMembers(
                    topic.wasRead() && topic.lag() > 0 ? Cause.DROPPED_TOPIC : Cause.LEFT_TOPIC,
                    IntStream.empty(),
                    topic.name(),
                    topic.lag());
        }
    }
}
