package dev.allot.cluster.watch;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.Condition;
import dev.allot.api.contract.GroupDescription;
import dev.allot.cluster.scale.Outlook;
import dev.allot.cluster.scale.ReplicaCount;
import dev.allot.cluster.scale.ScalePolicy;
import dev.allot.cluster.timeline.Periods;
import dev.allot.cluster.timeline.Timeline;
import dev.allot.cluster.watch.Diagnoser.Diagnosis;
import dev.allot.diagnose.advice.Advice;
import dev.allot.diagnose.evidence.PaceVerdict;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives one group its verdict at each reading. Only its cluster's thread calls it. */
final class WatchedGroup {
    private final String id;
    private final Periods periods;
    private final Diagnoser diagnoser;
    private final Alarms alarms;
    private final Trend trend;

    /** What the last reading showed, before its findings have had to last. */
    private record Seen(
            Timeline timeline, long at, Diagnosis diagnosis, Figures figures, Backlogs backlogs, boolean isIdle) {}

    private @Nullable Seen seen;
    private @Nullable Outlook outlook;
    private Verdict verdict;

    /** Whether it took over raised findings, which a young timeline may not be able to show. */
    private boolean isHeir;

    /** The time of the last record that it took from another replica. */
    private long adoptedAt;

    WatchedGroup(String id, Periods periods, Diagnoser diagnoser) {
        this.id = id;
        this.periods = periods;
        this.diagnoser = diagnoser;
        alarms = new Alarms(periods.hold());
        trend = new Trend(periods.window());
        verdict = new Verdict(
                GroupRow.unread(id, null), null, List.of(), List.of(), null, null, List.of(), null, null, null);
    }

    Verdict verdict() {
        return verdict;
    }

    /** Whether its last reading had all the figures. */
    boolean seesAll() {
        return seen != null && seen.timeline.knowsAllEnds();
    }

    boolean isIdle() {
        return seen != null && seen.isIdle;
    }

    void missReading() {
        trend.interrupt();
    }

    void fail(String why) {
        missReading();
        verdict = verdict.asStale(why);
    }

    /** Call it once after each reading. It returns the group as the diagnosis saw it. */
    GroupDescription judge(Timeline timeline) {
        long now = timeline.now();
        // Time without readings shows nothing to have lasted, and another replica's record may have counted some of it.
        long elapsed = seen == null ? 0 : Math.max(0, Math.min(now - Math.max(seen.at, adoptedAt), periods.shortest()));
        Diagnosis diagnosis = diagnoser.of(timeline);
        Advice advice = diagnosis.advice();
        Figures figures = Figures.of(timeline, advice.evidence().secondsToCatchUp());
        trend.add(now, figures);
        seen = new Seen(timeline, now, diagnosis, figures, Backlogs.of(timeline), needsNobody(timeline, advice));
        // A young timeline cannot show yet what an earlier one found.
        boolean isTooYoung = isHeir && timeline.age() < (timeline.standsAtATransaction() ? 3 : 1) * periods.window();
        if (seen.isIdle && !(isTooYoung && timeline.recordsWait())) {
            alarms.clear();
        } else {
            boolean isConclusive = timeline.knowsAllEnds() && !timeline.paces().isInconclusive();
            alarms.see(advice.findings(), now, elapsed, isConclusive && !isTooYoung);
        }
        outlook = requireNonNullElse(outlook, Outlook.first(now)).next(timeline, advice.evidence());
        publish(seen);
        return diagnosis.imported().request().group();
    }

    /** Nobody reads for it and nobody need, since nothing waits, or what waits was given up long ago. */
    private boolean needsNobody(Timeline timeline, Advice advice) {
        if (!timeline.knowsAllEnds()) {
            return false;
        }
        boolean isAbandoned = timeline.age() > 0
                && timeline.isQuietFor(periods.longTime())
                && !timeline.waitsOnlyFor(periods.longTime())
                && advice.evidence().where(Condition.NEAR_RETENTION).length == 0;
        return switch (timeline.presence()) {
            case MEMBERS -> false;
            case GONE -> !timeline.hasVanishedWithALag();
            case ASSIGNING -> timeline.recordsWait() ? isAbandoned : timeline.isQuietFor(periods.window());
            case UNKNOWN, STOPPED, BETWEEN_RUNS ->
                isAbandoned || timeline.paces().overall() == PaceVerdict.KEEPS_UP;
        };
    }

    private void publish(Seen last) {
        List<HeldFinding> raised = alarms.raised();
        List<HeldFinding> pending = alarms.pending();
        Advice advice = last.diagnosis.advice();
        Status lasting = Status.of(raised.stream().map(HeldFinding::finding));
        boolean isSure = last.timeline.age() >= 0.98 * periods.shortest()
                && Status.of(pending.stream().map(HeldFinding::finding)) == Status.HEALTHY;
        boolean isIdle = last.isIdle && raised.isEmpty();
        Status status = isIdle ? Status.IDLE : isSure ? lasting : lasting.inDoubt();
        // Advice is given only for what has lasted, and "change nothing" only once all has been cleared.
        boolean standsOnARaisedOne = lasting != Status.HEALTHY
                && advice.findings().stream()
                        .filter(finding -> Status.of(Stream.of(finding)) == lasting)
                        .anyMatch(finding -> raised.stream()
                                .anyMatch(held -> held.finding().code().equals(finding.code())));
        boolean agrees = (isSure || standsOnARaisedOne) && Status.of(advice.findings().stream()) == lasting;
        verdict = new Verdict(
                new GroupRow(
                        id,
                        status.code,
                        false,
                        null,
                        GroupRow.codes(raised.stream().map(HeldFinding::finding)),
                        last.figures),
                Instant.ofEpochMilli(last.at),
                raised,
                pending,
                isIdle
                        ? null
                        : agrees
                                ? advice.recommendation()
                                : advice.recommendation().postponed(),
                last.diagnosis.imported(),
                trend.points(),
                outlook,
                isIdle || outlook == null ? null : new ReplicaCount(outlook, ScalePolicy.DEFAULT, periods).members(),
                last.backlogs);
    }

    Optional<Learnt> learnt() {
        return seen == null || outlook == null
                ? Optional.empty()
                : Optional.of(new Learnt(seen.at, seen.timeline.habits(), alarms.memory(), outlook));
    }

    Trend.Memory trend() {
        return trend.memory();
    }

    /** Takes up what was stored before this replica began. */
    void inherit(Learnt learnt) {
        if (seen == null || seen.timeline.age() < 3 * periods.window()) {
            adopt(learnt);
            // Its findings hold even if the group cannot be read.
            GroupRow row = verdict.row();
            List<HeldFinding> raised = alarms.raised();
            verdict = seen != null
                    ? verdict
                    : new Verdict(
                            new GroupRow(
                                    id,
                                    Status.of(raised.stream().map(HeldFinding::finding))
                                            .inDoubt()
                                            .code,
                                    true,
                                    row.problem(),
                                    GroupRow.codes(raised.stream().map(HeldFinding::finding)),
                                    row.figures()),
                            null,
                            raised,
                            List.of(),
                            null,
                            null,
                            List.of(),
                            null,
                            null,
                            null);
        }
    }

    void inherit(Trend.Memory points) {
        trend.recall(points);
    }

    /** Takes another replica's findings and outlook for its own, unless it has already gone on from those. */
    void adopt(Learnt learnt) {
        if (learnt.at() > adoptedAt) {
            adoptedAt = learnt.at();
            isHeir = true;
            alarms.recall(learnt.alarms());
            outlook = learnt.outlook();
            if (seen != null) {
                publish(seen);
            }
        }
    }
}
