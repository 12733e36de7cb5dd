package dev.allot.cluster.watch;

import dev.allot.api.contract.Condition;
import dev.allot.api.contract.GroupDescription;
import dev.allot.api.limits.Limits;
import dev.allot.assign.assignments.Assigner;
import dev.allot.cluster.imports.LiveRequests;
import dev.allot.cluster.scale.Scaler;
import dev.allot.cluster.steer.GroupSteering;
import dev.allot.cluster.steer.Steering;
import dev.allot.cluster.timeline.Periods;
import dev.allot.cluster.timeline.Presence;
import dev.allot.cluster.timeline.Timeline;
import dev.allot.core.Budget;
import dev.allot.diagnose.advice.Advice;
import dev.allot.diagnose.advice.Recommendation;
import dev.allot.diagnose.evidence.PaceVerdict;
import dev.allot.diagnose.imports.ImportedGroup;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives one group its verdict at each reading. Only its cluster's thread calls it. */
final class WatchedGroup implements AutoCloseable {
    private final String id;
    private final Assigner assigner;
    private final LiveRequests requests;
    private final Alarms alarms;
    private final Trend trend;
    private final Scaler scaler;
    private final GroupSteering steering;

    private Verdict verdict;
    private long readAt;

    /** The last diagnosis, with its time and with what the timeline said then. */
    private record Diagnosis(long at, List<?> state, ImportedGroup imported, Advice advice) {}

    private @Nullable Diagnosis diagnosis;

    WatchedGroup(String id, Periods periods, Assigner assigner, Limits limits, GroupSteering steering) {
        this.id = id;
        this.assigner = assigner;
        this.steering = steering;
        requests = new LiveRequests(id, limits, Budget.UNLIMITED);
        alarms = new Alarms(periods.hold());
        trend = new Trend(periods.window());
        scaler = new Scaler(periods.window());

        verdict = new Verdict(
                GroupRow.unread(id, null),
                null,
                List.of(),
                List.of(),
                null,
                null,
                List.of(),
                scaler,
                null,
                steering.rest());
    }

    Verdict verdict() {
        return verdict;
    }

    void missReading() {
        trend.interrupt();
    }

    void fail(String why) {
        missReading();
        verdict = verdict.asStale(why);
    }

    /** Call it once after each reading. */
    void judge(Timeline timeline) {
        long now = timeline.now();
        // Time without readings shows nothing to have lasted.
        long elapsed = timeline.age() == 0 ? 0 : Math.min(now - readAt, timeline.periods.shortest());
        readAt = now;
        Diagnosis latest = diagnose(timeline);
        Advice advice = latest.advice;
        Figures figures = Figures.of(timeline, advice.evidence().secondsToCatchUp());
        trend.add(now, figures);
        if (isIdle(timeline, advice)) {
            alarms.clear();
            scaler.rest(timeline);
            publish(Status.IDLE, figures, null, latest.imported, steering.rest());
            return;
        }
        boolean isKnown = timeline.age() >= 0.98 * timeline.periods.shortest();
        alarms.see(
                advice.findings(),
                now,
                elapsed,
                timeline.knowsAllEnds() && !timeline.paces().isInconclusive());
        scaler.see(timeline, advice.evidence());
        Status lasting = Status.of(alarms.raised().stream().map(HeldFinding::finding));
        boolean isSure = isKnown && Status.of(alarms.pending().stream().map(HeldFinding::finding)) == Status.HEALTHY;
        // Advice is given only for what has lasted, and "change nothing" only once all has been cleared.
        boolean agrees = isSure && Status.of(advice.findings().stream()) == lasting;
        publish(
                isSure ? lasting : lasting.inDoubt(),
                figures,
                agrees ? advice.recommendation() : advice.recommendation().postponed(),
                latest.imported,
                timeline.presence() == Presence.MEMBERS
                        ? steering.see(timeline, latest.imported.request().group())
                        : steering.rest());
    }

    /** A cluster may have thousands of groups that nobody reads for. It is enough to diagnose those now and then. */
    private Diagnosis diagnose(Timeline timeline) {
        List<?> state = List.of(
                timeline.presence(),
                timeline.paces(),
                timeline.knowsAllEnds(),
                timeline.before(0).shape(),
                timeline.before(0).committed());
        if (diagnosis == null
                || !timeline.paces().readers().isEmpty()
                || !diagnosis.state.equals(state)
                || timeline.now() - diagnosis.at >= timeline.periods.shortest()) {
            ImportedGroup imported = requests.ofWatch(timeline);
            GroupDescription group = imported.request().group();
            diagnosis = new Diagnosis(
                    timeline.now(), state, imported, Advice.of(group, assigner.resolve(group, Budget.UNLIMITED)));
        }
        return diagnosis;
    }

    /** Nobody reads for it and nobody need, since nothing waits, or what waits was given up long ago. */
    private static boolean isIdle(Timeline timeline, Advice advice) {
        if (!timeline.knowsAllEnds()) {
            return false;
        }
        boolean isAbandoned = timeline.age() > 0
                && timeline.isQuietFor(timeline.periods.longTime())
                && advice.evidence().where(Condition.NEAR_RETENTION).length == 0;
        return switch (timeline.presence()) {
            case MEMBERS -> false;
            case GONE -> !timeline.hasVanishedWithALag();
            case ASSIGNING -> timeline.recordsWait() ? isAbandoned : timeline.isQuietFor(timeline.periods.window());
            case UNKNOWN, STOPPED, BETWEEN_RUNS ->
                isAbandoned || timeline.paces().overall() == PaceVerdict.KEEPS_UP;
        };
    }

    private void publish(
            Status status, Figures figures, @Nullable Recommendation advice, ImportedGroup imported, Steering steered) {
        List<HeldFinding> raised = alarms.raised();
        List<String> codes = GroupRow.codes(raised.stream().map(HeldFinding::finding));
        verdict = new Verdict(
                new GroupRow(id, status.code, false, null, codes, figures),
                Instant.ofEpochMilli(readAt),
                raised,
                alarms.pending(),
                advice,
                imported,
                trend.points(),
                scaler,
                status == Status.IDLE ? null : scaler.membersNeeded(),
                steered);
    }

    @Override
    public void close() {
        steering.close();
    }
}
