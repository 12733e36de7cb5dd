package dev.allot.watch;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.allot.advice.Finding;
import dev.allot.advice.Trouble;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Raises the findings that last. Each code has a score, which gains the time for which it is found and loses the time
 * for which it is not. It is raised when the score reaches the hold, and cleared when the score is gone.
 */
final class Alarms {
    private final long hold;
    private final Map<String, Alarm> byCode = new HashMap<>();

    /** The same for anything critical, since a sick group's diagnosis may waver between codes. */
    private long sickness;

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

    Alarms(long hold) {
        this.hold = hold;
    }

    /** Findings whose absence proves nothing keep their score. */
    void see(List<Finding> findings, long now, long elapsed, boolean absenceCounts) {
        Map<String, List<Finding>> found = findings.stream().collect(groupingBy(Finding::code));
        boolean isSick = findings.stream().anyMatch(Finding::isCritical);
        sickness = Math.max(0, Math.min(hold * 3 / 2, sickness + (isSick ? elapsed : -elapsed)));
        boolean isOverdue = sickness == hold * 3 / 2
                && raised().stream().noneMatch(each -> each.finding().isCritical());
        found.keySet().forEach(code -> byCode.computeIfAbsent(code, first -> new Alarm(now)));
        byCode.forEach((code, alarm) -> {
            alarm.isFound = found.containsKey(code);
            if (alarm.isFound) {
                alarm.findings = requireNonNull(found.get(code));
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
        byCode.values().removeIf(alarm -> !alarm.isFound && alarm.score <= 0);
    }

    void clear() {
        byCode.clear();
        sickness = 0;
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
        return byCode.isEmpty()
                ? List.of()
                : Stream.of(Trouble.values())
                        .map(trouble -> byCode.get(trouble.code()))
                        .filter(alarm -> alarm != null && which.test(alarm))
                        .flatMap(alarm -> alarm.findings.stream()
                                .map(finding -> new HeldFinding(finding, Instant.ofEpochMilli(alarm.since))))
                        .toList();
    }
}
