package dev.allot.cluster.watch;

import dev.allot.diagnose.advice.Finding;
import dev.allot.diagnose.advice.Trouble;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Stream;

/** Worst first. */
enum Status {
    CRITICAL,
    WARNING,
    UNCLEAR,
    HEALTHY,
    IDLE;

    final String code = name().toLowerCase(Locale.ROOT);

    static Status of(Stream<Finding> findings) {
        return findings.map(finding -> switch (finding.severity()) {
                    case "critical" -> CRITICAL;
                    case "warning" -> finding.code().equals(Trouble.UNCLEAR.code()) ? UNCLEAR : WARNING;
                    default -> HEALTHY;
                })
                .min(Comparator.naturalOrder())
                .orElse(HEALTHY);
    }

    static Status named(String code) {
        return valueOf(code.toUpperCase(Locale.ROOT));
    }

    boolean isWorseThan(Status other) {
        return compareTo(other) < 0;
    }

    /** Doubt takes away a good status, and leaves a bad one. */
    Status inDoubt() {
        return isWorseThan(UNCLEAR) ? this : UNCLEAR;
    }
}
