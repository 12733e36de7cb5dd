package dev.allot.diagnose.advice;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.api.contract.Condition;
import dev.allot.core.engine.Engine;
import dev.allot.diagnose.evidence.Evidence;
import dev.allot.diagnose.evidence.RecordCounts;
import java.util.stream.IntStream;

/** Why something is not being read at all, as far as the state of the group and its partitions shows it. */
final class StateFindings {
    private StateFindings() {}

    static void find(Situation situation, Findings findings) {
        Evidence evidence = situation.evidence;
        Integer changed = evidence.observed.changedMembers();
        if (evidence.observed.rebalancing() != null) {
            findings.addOfMembers(Cause.REBALANCING, IntStream.empty());
        } else if (situation.group.memberCount() == 0 && !evidence.hasUnknownReaders()) {
            findings.addOfMembers(Cause.NO_MEMBERS, IntStream.empty());
        } else if (changed != null) {
            findings.addOfMembers(Cause.MEMBERS_CHANGED, IntStream.empty(), changed);
        }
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
            findings.addIfAny(
                    unread.length > 0 && new Engine(situation.group).lacksRoom() ? Cause.NO_ROOM : Cause.UNREAD,
                    unread);
            if (unread.length == 0 && situation.isWhole()) {
                findings.addIfAny(Cause.BROKEN_RULE, new Engine(situation.group).breaches());
            }
        }
    }
}
