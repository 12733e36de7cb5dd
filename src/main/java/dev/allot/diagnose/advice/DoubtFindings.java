package dev.allot.diagnose.advice;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.api.contract.Condition;
import dev.allot.diagnose.evidence.Evidence;
import dev.allot.diagnose.evidence.PaceVerdict;
import dev.allot.diagnose.evidence.PeerGroup;
import dev.allot.diagnose.evidence.Reader;
import dev.allot.diagnose.evidence.RecordCounts;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Figures that point to a trouble and cannot prove it. They keep a group from being called healthy. */
final class DoubtFindings {
    private DoubtFindings() {}

    /** Beside a proven trouble that explains it, a doubt would only hide the advice. */
    static void find(Situation situation, Findings findings) {
        if (findings.causes().stream()
                .anyMatch(cause -> cause.severity == Cause.Severity.CRITICAL || cause == Cause.VANISHED)) {
            return;
        }
        Evidence evidence = situation.evidence;
        if (!findings.has(Trouble.NOT_COMMITTING)) {
            findings.addIfAny(Cause.NEVER_COMMITTED, evidence.where(Condition.NOT_COMMITTED));
        }
        if (evidence.watched == PaceVerdict.AWAITS_COMMIT) {
            findings.addOfMembers(
                    Cause.AWAITS_COMMIT,
                    IntStream.empty(),
                    evidence.recordsOf(evidence.partitions().toArray()));
        }
        findings.addOfWaiting(Cause.PERHAPS_ABORTED, evidence.where(Condition.PERHAPS_ABORTED));
        findings.addIfAny(Cause.UNMEASURED, evidence.where(Condition.UNMEASURED));
        add(peerGroup -> peerGroup.levelBacklog, reader -> Cause.LEVEL_BACKLOG, situation, findings);
        add(
                peerGroup -> peerGroup.inDoubt,
                reader -> isNew(reader) ? Cause.PERHAPS_A_BURST : Cause.LAG_IN_DOUBT,
                situation,
                findings);
    }

    private static boolean isNew(Reader reader) {
        RecordCounts records = reader.records();
        return reader.gotABurst() || (records.consumed() > 0 && records.growth() > records.lagBefore());
    }

    private static void add(
            Function<PeerGroup, List<Reader>> which,
            Function<Reader, Cause> cause,
            Situation situation,
            Findings findings) {
        List<Reader> readers = situation.evidence.ofAllPeerGroups(which);
        readers.stream()
                .max(Comparator.comparingDouble(reader -> reader.records().lag()))
                .filter(worst -> !findings.names(Trouble.UNEVEN_LOAD, situation.name(worst)))
                .ifPresent(worst -> findings.add(
                        cause.apply(worst),
                        readers.stream().mapToInt(Reader::member),
                        readers.stream()
                                .filter(reader -> reader.member() == NOBODY)
                                .flatMapToInt(reader -> Arrays.stream(reader.partitions())),
                        situation.name(worst),
                        worst.records().arrived(),
                        worst.records().consumed(),
                        worst.records(),
                        readers.size() - 1));
    }
}
