package dev.allot.diagnose.evidence;

import static dev.allot.core.group.Group.NOBODY;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.allot.api.contract.TimedMember;
import dev.allot.core.Buckets;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Sums a group's partitions by who reads them. */
final class Readers {
    private Readers() {}

    /**
     * Members by their subscription. Where they are unknown, each partition is a reader and each topic a peer group, unless a watch has judged them together.
     */
    static Collection<List<Reader>> byPeerGroup(Evidence evidence) {
        Group group = evidence.group;
        if (evidence.hasUnknownReaders() && evidence.watched != null) {
            int[] all = evidence.partitions().filter(evidence::showsPace).toArray();
            return List.of(List.of(new Reader(NOBODY, all, evidence.recordsOf(all), 1, null, evidence.watched)));
        } else if (evidence.hasUnknownReaders()) {
            return evidence.partitions()
                    .filter(evidence::showsPace)
                    .mapToObj(partition ->
                            new Reader(NOBODY, new int[] {partition}, evidence.recordsOf(partition), 1, null, null))
                    .collect(groupingBy(
                            reader -> group.topics().topicOf(reader.partitions()[0]), TreeMap::new, toList()))
                    .values();
        }
        Map<String, TimedMember> timings = new HashMap<>();
        requireNonNullElse(evidence.observed.timed(), List.<TimedMember>of())
                .forEach(timed -> timings.put(timed.id(), timed));
        int[][] held = Buckets.byKey(
                group.memberCount(),
                IntStream.range(0, group.topics().partitionCount())
                        .map(partition -> evidence.showsPace(partition) ? evidence.held.memberOf(partition) : NOBODY)
                        .toArray());
        return IntStream.range(0, held.length)
                .mapToObj(index -> {
                    Member member = group.members().get(index);
                    TimedMember timing = timings.get(member.id());
                    return new Reader(
                            index,
                            held[index],
                            evidence.recordsOf(held[index]),
                            member.capacity(),
                            timing,
                            timing == null ? null : PaceVerdict.named(timing.pace()));
                })
                .collect(groupingBy(
                        reader -> group.members().get(reader.member()).subscription(), LinkedHashMap::new, toList()))
                .values();
    }
}
