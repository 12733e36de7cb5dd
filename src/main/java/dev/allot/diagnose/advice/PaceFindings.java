package dev.allot.diagnose.advice;

import static dev.allot.core.group.Group.NOBODY;

import dev.allot.diagnose.evidence.Evidence;
import dev.allot.diagnose.evidence.PeerGroup;
import dev.allot.diagnose.evidence.Reader;
import dev.allot.diagnose.evidence.RecordCounts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Who falls behind, and why. The {@link PeerGroup} has sorted the members, and this says what follows. */
final class PaceFindings {
    /**
     * Ten polls at the default max.poll.records. A slow consumer commits only between polls, so with fewer records than
     * this a silent member of one partition may be slow rather than stuck.
     */
    private static final double MANY_BATCHES = 5000;

    /** A member needs this much room to work off its backlog. */
    private static final double BARELY = 0.95;

    private final Situation situation;
    private final Evidence evidence;
    private final Findings findings;
    private final List<Shortage> shortages = new ArrayList<>();

    private PaceFindings(Situation situation, Findings findings) {
        this.situation = situation;
        this.findings = findings;
        evidence = situation.evidence;
    }

    /** Returns a shortage for each peer group that more members would help. */
    static List<Shortage> find(Situation situation, Findings findings) {
        PaceFindings pace = new PaceFindings(situation, findings);
        pace.findStandstills();
        if (situation.evidence.hasUnknownReaders()) {
            pace.findUnknownReadersBehind();
        } else {
            for (PeerGroup peerGroup : situation.evidence.peerGroups()) {
                pace.findSlow(peerGroup);
                pace.explainOverload(peerGroup);
            }
        }
        return pace.shortages;
    }

    private void findStandstills() {
        List<Reader> silent = evidence.ofAllPeerGroups(peerGroup -> peerGroup.silent);
        if (!silent.isEmpty() && evidence.partitions().allMatch(partition -> evidence.consumed(partition) <= 0)) {
            boolean mayBeOneReading = evidence.seconds == null
                    && evidence.partitions().allMatch(partition -> evidence.arrived(partition) <= 0);
            findings.addOfPartitions(
                    mayBeOneReading ? Cause.SAME_READINGS : Cause.HALT,
                    partitionsOf(silent),
                    evidence.recordsOf(partitionsOf(silent)));
            return;
        }
        Predicate<Reader> isOnePartition = reader -> reader.member() == NOBODY
                || (reader.partitions().length == 1 && reader.records().arrived() >= MANY_BATCHES);
        findings.addOfWaiting(
                Cause.STUCK,
                IntStream.concat(
                                evidence.peerGroups().stream()
                                        .flatMapToInt(peerGroup -> Arrays.stream(peerGroup.stuck)),
                                Arrays.stream(partitionsOf(
                                        silent.stream().filter(isOnePartition).toList())))
                        .toArray());
        List<Reader> members = silent.stream().filter(isOnePartition.negate()).toList();
        if (!members.isEmpty()) {
            Reader worst = Collections.max(
                    members,
                    Comparator.comparingDouble(reader -> reader.records().lag()));
            findings.addOfPartitions(
                    Cause.SILENT_MEMBER,
                    partitionsOf(members),
                    situation.name(worst),
                    worst.records(),
                    members.size() - 1);
        }
    }

    private void findUnknownReadersBehind() {
        List<Reader> readers = evidence.ofAllPeerGroups(
                peerGroup -> Stream.concat(peerGroup.slow.stream(), peerGroup.overloaded.stream())
                        .toList());
        int[] behind = Arrays.stream(partitionsOf(readers))
                .filter(partition -> evidence.recordsOf(partition).growth() > 0)
                .toArray();
        if (behind.length > 0) {
            RecordCounts records = evidence.recordsOf(behind);
            findings.addOfPartitions(
                    Cause.UNKNOWN_READERS_BEHIND,
                    behind,
                    behind.length,
                    records.arrived(),
                    records.consumed(),
                    records);
        }
    }

    private void findSlow(PeerGroup peerGroup) {
        peerGroup.slow.stream()
                .min(Comparator.comparingDouble(Reader::pace))
                .ifPresent(slowest -> findings.addOfMembers(
                        Cause.SLOW_MEMBER,
                        peerGroup.slow.stream().mapToInt(Reader::member),
                        situation.name(slowest),
                        slowest.records().arrived(),
                        slowest.records().consumed(),
                        peerGroup.usualPace() * slowest.speed(),
                        slowest.records(),
                        peerGroup.slow.size() - 1));
    }

    /** One partition is too much for its member, or there are too few members, or the load is shared badly. */
    private void explainOverload(PeerGroup peerGroup) {
        if (peerGroup.overloaded.isEmpty()) {
            return;
        }
        Reader worst = Collections.max(
                peerGroup.overloaded,
                Comparator.comparingDouble(reader -> reader.records().growth()));
        double limit = peerGroup.limit().orElseGet(peerGroup::usualPace);
        int[] heavy = HeavyPartitions.tooMuchFor(peerGroup, limit, evidence);
        // Where most partitions are too much for a member, no key is to blame: there are too few partitions.
        boolean most = heavy.length > 1 && 2 * heavy.length > peerGroup.partitions().length;
        if (heavy.length > 0 && !most) {
            findings.addOfPartitions(
                    Cause.TOO_HEAVY_TO_READ,
                    heavy,
                    situation.name(heavy[0]),
                    evidence.arrived(heavy[0]),
                    limit,
                    heavy.length - 1);
        }
        Scaling scaling = new Scaling(
                situation, situation.group.members().get(worst.member()).subscription());
        List<Reader> staying = peerGroup.readers.stream()
                .filter(reader ->
                        !situation.group.members().get(reader.member()).draining())
                .toList();
        int present = (int) (staying.stream().mapToDouble(Reader::speed).sum() + 1e-6);
        boolean tooFew = peerGroup.limit().isPresent() && scaling.membersFor(BARELY * limit) > present;
        IntStream members = peerGroup.overloaded.stream().mapToInt(Reader::member);
        if (tooFew || (heavy.length > 1 && 2 * heavy.length > peerGroup.readers.size())) {
            RecordCounts all = evidence.recordsOf(scaling.partitions);
            findings.addOfMembers(
                    Cause.TOO_FEW_MEMBERS, members, all.arrived(), all.consumed(), all, limit, staying.size());
            if (tooFew && !most && !staying.isEmpty()) {
                shortages.add(new Shortage(
                        staying.get(0).member(),
                        present,
                        staying.size(),
                        limit,
                        limit
                                * staying.stream()
                                        .mapToDouble(Reader::speed)
                                        .min()
                                        .orElseThrow(),
                        scaling));
            }
        } else if (peerGroup.overloaded.size()
                > Arrays.stream(heavy).map(situation.held::memberOf).distinct().count()) {
            findings.addOfBusyMembers(
                    Cause.OVERLOADED_MEMBER,
                    members,
                    peerGroup.partitions(),
                    situation.name(worst),
                    worst.records().arrived(),
                    worst.records().consumed(),
                    worst.records(),
                    peerGroup.overloaded.size() - 1);
        }
    }

    private static int[] partitionsOf(List<Reader> readers) {
        return readers.stream()
                .flatMapToInt(reader -> Arrays.stream(reader.partitions()))
                .toArray();
    }
}
