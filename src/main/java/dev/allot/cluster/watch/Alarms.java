package dev.allot.cluster.watch;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.allot.diagnose.advice.Finding;
import dev.allot.diagnose.advice.Trouble;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Raises the findings that last, so that one odd reading neither raises an alert nor clears one.
 *
 * <p>Each code has a score. It gains the time for which the code is found, and loses the time for which it is not. The
 * code is raised when its score reaches the hold, and cleared when the score is back at zero. With a hold of two
 * minutes, a code that is found for 90 seconds, gone for 30 and then found again is raised after another 60.
 */
final class Alarms {
    private final long hold;
    private final Map<Kind, Alarm> byKind = new TreeMap<>(Kind.WORST_FIRST);

    /**
     * One score for all critical findings together. A group in trouble may waver between codes so that none reaches the
     * hold. Once this reaches one and a half holds, the critical codes of the moment are raised.
     */
    private long criticalScore;

    /** A finding that grows more severe must last again. */
    private record Kind(String code, String severity) {
        static final List<String> CODES =
                Stream.of(Trouble.values()).map(Trouble::code).toList();
        static final List<String> SEVERITIES = List.of("critical", "warning", "info");
        static final Comparator<Kind> WORST_FIRST = Comparator.<Kind>comparingInt(
                        kind -> SEVERITIES.indexOf(kind.severity))
                .thenComparingInt(kind -> CODES.indexOf(kind.code));

        static Kind of(Finding finding) {
            return new Kind(finding.code(), finding.severity());
        }
    }

    private static final class Alarm {
        final long since;
        long score;
        boolean isRaised;
        boolean isFound;
        List<Finding> findings = List.of();

        Alarm(long since) {
            this.since = since;
        }
    }

    /** One kind of finding, as it is stored. */
    record Stored(long since, long score, boolean isRaised, boolean isFound, List<Finding> findings) {}

    record Memory(List<Stored> alarms, long criticalScore) {}

    Memory memory() {
        return new Memory(
                byKind.values().stream()
                        .map(alarm ->
                                new Stored(alarm.since, alarm.score, alarm.isRaised, alarm.isFound, alarm.findings))
                        .toList(),
                criticalScore);
    }

    void recall(Memory memory) {
        byKind.clear();
        criticalScore = memory.criticalScore;
        for (Stored stored : memory.alarms) {
            Alarm alarm = new Alarm(stored.since);
            alarm.score = stored.score;
            alarm.isRaised = stored.isRaised;
            alarm.isFound = stored.isFound;
            alarm.findings = stored.findings;
            byKind.put(Kind.of(stored.findings.get(0)), alarm);
        }
    }

    Alarms(long hold) {
        this.hold = hold;
    }

    /**
     * Takes in one reading. If it could not have shown a trouble, absence does not count, and raised codes keep their
     * score.
     */
    void see(List<Finding> findings, long now, long elapsed, boolean absenceCounts) {
        Map<Kind, List<Finding>> found = findings.stream().collect(groupingBy(Kind::of));
        boolean hasCritical = findings.stream().anyMatch(Finding::isCritical);
        criticalScore = Math.max(0, Math.min(hold * 3 / 2, criticalScore + (hasCritical ? elapsed : -elapsed)));
        boolean isOverdue = criticalScore == hold * 3 / 2
                && raised().stream().noneMatch(each -> each.finding().isCritical());
        found.keySet().forEach(kind -> byKind.computeIfAbsent(kind, first -> new Alarm(now)));
        byKind.forEach((kind, alarm) -> {
            alarm.isFound = found.containsKey(kind);
            if (alarm.isFound) {
                alarm.findings = requireNonNull(found.get(kind));
                alarm.score = Math.min(hold, alarm.score + elapsed);
                if (alarm.score == hold
                        || (isOverdue
                                && !alarm.isRaised
                                && alarm.findings.get(0).isCritical())) {
                    alarm.isRaised = true;
                    alarm.score = hold;
                }
            } else if (absenceCounts || !alarm.isRaised) {
                alarm.score -= elapsed;
            }
        });
        byKind.values().removeIf(alarm -> !alarm.isFound && alarm.score <= 0);
    }

    void clear() {
        byKind.clear();
        criticalScore = 0;
    }

    /** Worst first. */
    List<HeldFinding> raised() {
        return list(alarm -> alarm.isRaised);
    }

    /** Found now, but not for long enough. */
    List<HeldFinding> pending() {
        return list(alarm -> alarm.isFound && !alarm.isRaised);
    }

    private List<HeldFinding> list(Predicate<Alarm> which) {
        return byKind.values().stream()
                .filter(which)
                .flatMap(alarm -> alarm.findings.stream()
                        .map(finding -> new HeldFinding(finding, Instant.ofEpochMilli(alarm.since))))
                .toList();
    }
}
