package dev.allot.cluster.watch;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.allot.cluster.steer.Steering;
import dev.allot.diagnose.advice.Finding;
import dev.allot.diagnose.evidence.Evidence;
import dev.allot.diagnose.evidence.RecordCounts;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one group is doing.
 *
 * @param groupId Its id in Kafka.
 * @param status `critical`, `warning`, `unclear`, `healthy` or `idle`. A group is idle when it has no members and
 *     nobody need read for it now. One whose figures are stale is never healthy or idle.
 * @param stale True if the figures are from an earlier reading, or missing.
 * @param problem Why the group could not be read.
 * @param findings The codes of the findings that have lasted, worst first.
 * @param steering For a group that the settings list for steering: `act`, `paused` or `unable`.
 */
public record GroupRow(
        String groupId,
        String status,
        boolean stale,
        @Nullable String problem,
        List<String> findings,
        @JsonUnwrapped Figures figures,
        @Nullable String steering) {
    GroupRow(
            String groupId,
            String status,
            boolean stale,
            @Nullable String problem,
            List<String> findings,
            Figures figures) {
        this(groupId, status, stale, problem, findings, figures, null);
    }

    public static final Comparator<GroupRow> WORST_FIRST = Comparator.comparing(GroupRow::rank);

    /** A row's place in the overview. */
    record Rank(Status status, double lagSeconds, long lag, String groupId) implements Comparable<Rank> {
        private static final Comparator<Rank> ORDER = Comparator.comparing(Rank::status)
                .thenComparingDouble(rank -> -rank.lagSeconds)
                .thenComparingLong(rank -> -rank.lag)
                .thenComparing(Rank::groupId);

        @Override
        public int compareTo(Rank other) {
            return ORDER.compare(this, other);
        }
    }

    /** For a paste or a sample, in which no finding has to last. */
    public static GroupRow of(String groupId, Evidence evidence, List<Finding> findings) {
        RecordCounts all = evidence.recordsOf(evidence.partitions().toArray());
        Double seconds = evidence.hasTwoReadings() ? evidence.seconds : null;
        boolean isIdle = evidence.group.memberCount() == 0
                && !evidence.hasUnknownReaders()
                && !evidence.isUnsettled()
                && (evidence.hasTwoReadings() ? all.arrived() : all.lag()) == 0;
        return new GroupRow(
                groupId,
                (isIdle ? Status.IDLE : Status.of(findings.stream())).code,
                false,
                null,
                isIdle ? List.of() : codes(findings.stream()),
                new Figures(
                        evidence.group.memberCount(),
                        Math.round(all.lag()),
                        null,
                        seconds == null ? null : all.arrived() / seconds,
                        seconds == null ? null : all.consumed() / seconds,
                        evidence.secondsToCatchUp()));
    }

    static GroupRow unread(String groupId, @Nullable String why) {
        return new GroupRow(groupId, Status.UNCLEAR.code, true, why, List.of(), Figures.UNKNOWN);
    }

    GroupRow with(Figures better) {
        return new GroupRow(groupId, status, stale, problem, findings, better);
    }

    GroupRow steeredIn(String mode) {
        return new GroupRow(
                groupId, status, stale, problem, findings, figures, mode.equals(Steering.OFF) ? null : mode);
    }

    static List<String> codes(Stream<Finding> findings) {
        return findings.map(Finding::code).distinct().toList();
    }

    GroupRow asStale(@Nullable String why) {
        return new GroupRow(groupId, Status.named(status).inDoubt().code, true, why, findings, figures);
    }

    /** A healthy group's lag of a few seconds comes and goes with each commit, and would only shuffle the rows. */
    Rank rank() {
        double seconds = requireNonNullElse(figures.lagSeconds(), 0.0);
        return new Rank(
                Status.named(status),
                seconds < 10 && status.equals(Status.HEALTHY.code) ? 0 : seconds,
                figures.lagSeconds() == null ? requireNonNullElse(figures.lag(), 0L) : 0,
                groupId);
    }
}
