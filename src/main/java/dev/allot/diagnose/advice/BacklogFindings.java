package dev.allot.diagnose.advice;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.Condition;
import dev.allot.diagnose.evidence.Evidence;
import dev.allot.diagnose.evidence.PeerGroup;
import dev.allot.diagnose.evidence.Reader;
import dev.allot.diagnose.evidence.RecordCounts;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Large lags that are not growing, or of which one reading cannot say. */
final class BacklogFindings {
    private static final double LARGE_LAG = 10_000;

    /**
     * A backlog that ends within so many seconds is not worth moving. A sample of unknown length counts as a minute.
     */
    private static final double SOON = 600;

    private static final double LONG = 3600;

    private BacklogFindings() {}

    static void find(Situation situation, Findings findings) {
        Evidence evidence = situation.evidence;
        if (situation.group.memberCount() == 0 && !evidence.hasUnknownReaders()) {
            return;
        }
        if (!evidence.hasTwoReadings() && evidence.watched == null) {
            findInOneReading(situation, findings);
        } else if (!evidence.hasUnknownReaders()) {
            evidence.peerGroups().forEach(peerGroup -> findUneven(peerGroup, situation, findings));
        }
        // Only a watch has followed the backlog for long enough to tell.
        Double catchUp = evidence.secondsToCatchUp();
        if (evidence.watched != null && catchUp != null && catchUp > LONG) {
            findings.addOfMembers(
                    Cause.LONG_BACKLOG,
                    IntStream.empty(),
                    evidence.samplesToCatchUp().orElseThrow());
        }
    }

    private static void findInOneReading(Situation situation, Findings findings) {
        Evidence evidence = situation.evidence;
        // Many smaller lags can make a large one together.
        double large = evidence.recordsOf(evidence.partitions().toArray()).lag() >= 10 * LARGE_LAG
                        && evidence.partitions().allMatch(partition -> evidence.lag(partition) < LARGE_LAG)
                ? LARGE_LAG / 10
                : LARGE_LAG;
        int[] far = evidence.partitions()
                .filter(partition -> evidence.showsPace(partition) && evidence.lag(partition) >= large)
                .toArray();
        if (far.length == 1 && evidence.is(Condition.MOST_WRITTEN, far[0])) {
            findings.addOfPartitions(Cause.BACKLOG_OF_ONE_KEY, far, situation.name(far[0]), evidence.recordsOf(far));
        } else if (far.length > 0) {
            findings.addOfPartitions(Cause.BACKLOG, far, far.length, evidence.recordsOf(far));
        }
    }

    /**
     * Finds a backlog that would end about twice as soon if all the members shared it. The member that needs longest
     * shows what one can read. A partition has only one reader, so even a shared backlog lasts as long as its largest
     * partition takes.
     */
    private static void findUneven(PeerGroup peerGroup, Situation situation, Findings findings) {
        Evidence evidence = situation.evidence;
        double soon = SOON / requireNonNullElse(evidence.seconds, 60.0);
        List<Reader> burdened = peerGroup.catchingUp.stream()
                .filter(reader -> reader.records().samplesToEnd() > soon)
                .toList();
        if (burdened.isEmpty() || !peerGroup.overloaded.isEmpty()) {
            return;
        }
        Reader last = Collections.max(
                burdened, Comparator.comparingDouble(each -> each.records().samplesToEnd()));
        RecordCounts all = evidence.recordsOf(peerGroup.partitions());
        double spare = last.pace()
                        * peerGroup.readers.stream().mapToDouble(Reader::speed).sum()
                - all.arrived();
        double shared = Math.max(
                all.lag() / spare,
                Arrays.stream(last.partitions())
                        .mapToDouble(partition ->
                                evidence.lag(partition) / (last.records().consumed() - evidence.arrived(partition)))
                        .max()
                        .orElseThrow());
        if (spare > 0 && last.records().samplesToEnd() >= 1.9 * shared) {
            findings.addOfMembers(
                    Cause.UNEVEN_BACKLOG,
                    burdened.stream().mapToInt(Reader::member),
                    situation.name(last),
                    last.records().lag(),
                    last.records().samplesToEnd(),
                    shared,
                    burdened.size() - 1);
        }
    }
}
