package dev.allot.cluster.watch;

import static java.util.Objects.requireNonNull;

import dev.allot.api.contract.Condition;
import dev.allot.cluster.kafka.LiveGroup;
import dev.allot.cluster.kafka.Snapshot;
import dev.allot.cluster.scale.Scaler;
import dev.allot.cluster.steer.GroupReadings;
import dev.allot.cluster.steer.GroupSteering;
import dev.allot.cluster.steer.Steering;
import dev.allot.diagnose.advice.Finding;
import dev.allot.diagnose.advice.Recommendation;
import dev.allot.diagnose.advice.Trouble;
import dev.allot.diagnose.imports.ImportedGroup;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Follows one group from reading to reading. Only its cluster's thread calls it. */
final class WatchedGroup implements AutoCloseable {
    /**
     * A long time, in windows. A stopped group that gets no record for so long is idle, and a backlog that takes longer
     * to work off is a finding.
     */
    private static final int LONG = 12;

    private final String id;
    private final Periods periods;
    private final Diagnoser diagnoser;
    private final Window window;
    private final Alarms alarms;
    private final Trend trend = new Trend();
    private final Scaler scaler;
    private final GroupSteering steering;

    private Verdict verdict;
    private int partitions;
    private long firstReadAt = -1;
    private long readAt;
    private long diagnosedAt;
    private long lastArrivalAt;

    WatchedGroup(String id, Periods periods, Diagnoser diagnoser, GroupSteering steering) {
        this.steering = steering;
        this.id = id;
        this.periods = periods;
        this.diagnoser = diagnoser;
        window = new Window(periods);
        alarms = new Alarms(periods.hold());
        scaler = new Scaler(periods.window());
        GroupRow unread = new GroupRow(id, Status.UNCLEAR.code, true, null, List.of(), Figures.UNKNOWN);
        verdict = new Verdict(unread, null, List.of(), List.of(), null, null, List.of(), scaler, null, steering.rest());
    }

    Verdict verdict() {
        return verdict;
    }

    /** As of the last time that it could be read. */
    int partitions() {
        return partitions;
    }

    void add(Snapshot snapshot, Ages ages) {
        window.add(snapshot, ages);
        partitions = snapshot.size();
    }

    void fail(String why) {
        verdict = verdict.asStale(why);
    }

    /** Call it once after each snapshot, when the ages are ready. */
    void judge(Ages ages) {
        long now = window.latest().millis();
        // Time without readings shows nothing to have lasted.
        long elapsed = firstReadAt < 0 ? 0 : Math.min(now - readAt, periods.shortest());
        firstReadAt = firstReadAt < 0 ? now : firstReadAt;
        readAt = now;
        Double arrivalRate = window.rate(Snapshot::ends);
        lastArrivalAt = arrivalRate != null && arrivalRate > 0 ? now : lastArrivalAt;
        if (isIdle(ages)) {
            rest(ages);
            return;
        }
        if (isStillStopped()) {
            verdict = verdict.with(Instant.ofEpochMilli(now), figures(ages, null), trend.points());
            return;
        }
        diagnosedAt = now;
        List<Snapshot> settled = window.settled();
        boolean showsPace = window.isLongEnough(settled);
        Diagnosis diagnosis = diagnose(showsPace ? settled : window.all(), showsPace, ages);
        boolean keepsUp = now - window.caughtUpAt() < periods.shortest();
        List<Finding> found = findings(diagnosis, showsPace, keepsUp);
        alarms.see(found, now, elapsed, showsPace || keepsUp);
        boolean isKnown = showsPace || (keepsUp && now - firstReadAt >= periods.shortest());

        scaler.see(window.all(), showsPace ? diagnosis.evidence() : null);
        Steering steered = window.latest().shape().members().isEmpty()
                ? steering.rest()
                : steering.see(new GroupReadings(
                        window.all(), settled, diagnosis.imported().request().group(), diagnosis.evidence()));
        publish(diagnosis, found, isKnown, steered, ages);
    }

    /**
     * Corrects the diagnosis by what the watch has seen over a longer time. A rebalance is dropped while the group
     * keeps up through it, as in a deploy, and is critical once the group has been behind for a whole window. A backlog
     * that shrinks too slowly is added.
     */
    private List<Finding> findings(Diagnosis diagnosis, boolean showsPace, boolean keepsUp) {
        List<Finding> found = new ArrayList<>();
        boolean losesGround = !keepsUp && window.lagHasGrown();
        for (Finding finding : diagnosis.advice().findings()) {
            if (!finding.code().equals(Trouble.REBALANCING.code())) {
                found.add(finding);
            } else if (losesGround || showsPace) {
                found.add(
                        losesGround && readAt - window.caughtUpAt() >= periods.window()
                                ? finding.asCritical()
                                : finding);
            }
        }
        Double catchUp = diagnosis.evidence().secondsToCatchUp();
        if (catchUp != null && catchUp * 1000 > LONG * periods.window()) {
            found.add(Finding.ofLongBacklog(catchUp));
        }
        return found;
    }

    /**
     * Whether the diagnosis can be skipped. A cluster may have thousands of abandoned groups, and once no-members is
     * raised for one, it is enough to look again now and then.
     */
    private boolean isStillStopped() {
        return readAt - diagnosedAt < periods.shortest()
                && !verdict.row().stale()
                && verdict.pending().isEmpty()
                && verdict.row().findings().equals(List.of(Trouble.NO_MEMBERS.code()))
                && window.latest().shape().members().isEmpty()
                && Objects.equals(window.rate(Snapshot::committed), 0.0);
    }

    private boolean isIdle(Ages ages) {
        return window.latest().shape().members().isEmpty()
                && window.isStill()
                && (window.lag() == 0 || mayLeaveRecordsWaiting(ages));
    }

    /** Nothing has come for a long time, and what waits will not soon be deleted. */
    private boolean mayLeaveRecordsWaiting(Ages ages) {
        return readAt > firstReadAt
                && (lastArrivalAt == 0 || readAt - lastArrivalAt > LONG * periods.window())
                && requireNonNull(window.conditions(ages).get(Condition.NEAR_RETENTION))
                        .isEmpty();
    }

    /** If the whole stretch shows a trouble, it is diagnosed again from the time at which the lag turned. */
    private Diagnosis diagnose(List<Snapshot> stretch, boolean showsPace, Ages ages) {
        Map<Condition, Set<TopicPartition>> conditions = window.conditions(ages);
        Diagnosis whole = diagnoser.diagnose(id, stretch, conditions);
        if (!showsPace || !whole.findsTrouble()) {
            return whole;
        }
        List<Snapshot> lately = window.sinceLagTurned(stretch);
        return lately.size() < stretch.size() && window.isLongEnough(lately)
                ? diagnoser.diagnose(id, lately, conditions)
                : whole;
    }

    private void publish(Diagnosis diagnosis, List<Finding> found, boolean isKnown, Steering steered, Ages ages) {
        List<HeldFinding> raised = alarms.raised();
        List<HeldFinding> pending = alarms.pending();
        Status lasting = Status.of(raised.stream().map(HeldFinding::finding));
        Status suspected = Status.of(pending.stream().map(HeldFinding::finding));
        Status status = isKnown && suspected == Status.HEALTHY ? lasting : lasting.inDoubt();
        // Advice is given only for what has lasted, and "change nothing" only once all has been cleared.
        boolean agrees = isKnown
                && suspected == Status.HEALTHY
                && found.size() >= diagnosis.advice().findings().size()
                && Status.of(found.stream()) == lasting;
        Recommendation advice = diagnosis.advice().recommendation();
        Figures figures = figures(ages, diagnosis.evidence().secondsToCatchUp());
        verdict = new Verdict(
                new GroupRow(
                        id,
                        status.code,
                        false,
                        null,
                        GroupRow.codes(raised.stream().map(HeldFinding::finding)),
                        figures),
                Instant.ofEpochMilli(readAt),
                raised,
                pending,
                agrees ? advice : advice.postponed(),
                diagnosis.imported(),
                trend.points(),
                scaler,
                scaler.membersNeeded(),
                steered);
    }

    private void rest(Ages ages) {
        alarms.clear();
        scaler.rest(window.latest(), window.lag() > 0);
        List<Snapshot> all = window.all();
        boolean isUnchanged = verdict.row().status().equals(Status.IDLE.code)
                && all.size() > 1
                && Arrays.equals(
                        all.get(all.size() - 2).committed(), window.latest().committed());
        ImportedGroup imported = isUnchanged
                ? verdict.imported()
                : LiveGroup.of(id, List.of(window.latest()), Map.of(), diagnoser.limits());
        Figures figures = figures(ages, null);
        verdict = new Verdict(
                new GroupRow(id, Status.IDLE.code, false, null, List.of(), figures),
                Instant.ofEpochMilli(readAt),
                List.of(),
                List.of(),
                null,
                imported,
                trend.points(),
                scaler,
                null,
                steering.rest());
    }

    @Override
    public void close() {
        steering.close();
    }

    /** The group's figures now, which this also adds to the trend. */
    private Figures figures(Ages ages, @Nullable Double catchUpSeconds) {
        Figures figures = new Figures(
                window.latest().shape().members().size(),
                window.lag(),
                window.lagSeconds(ages),
                window.rate(Snapshot::ends),
                window.rate(Snapshot::committed),
                catchUpSeconds);
        trend.add(readAt, figures);
        return figures;
    }
}
