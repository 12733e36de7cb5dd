package dev.allot.cluster.scale;

import dev.allot.cluster.timeline.Presence;
import dev.allot.cluster.timeline.Timeline;
import dev.allot.diagnose.evidence.Evidence;
import org.jspecify.annotations.Nullable;

/**
 * All that a group's replica count rests on. It knows no policy and no caller, so asking changes nothing, and replicas of
 * Allot that share it give the same answers. It is stored, so never rename a field.
 *
 * @param size null until the group has been seen with members
 * @param demand null while it is not known
 * @param busyAt when records last arrived, waited or were committed, or that was not known
 * @param staffedAt when it last had members
 * @param troubledAt when the group last fell behind
 * @param servedEnds the sum of the logs' ends when members last had the time to read them
 */
public record Outlook(
        long at,
        Basis basis,
        @Nullable Size size,
        Capacity.Knowledge capacity,
        @Nullable Demand demand,
        long busyAt,
        long staffedAt,
        long troubledAt,
        long servedEnds) {

    /** Which rule gives the count. */
    enum Basis {
        /** The members are alike, so their load decides. */
        LOAD,
        /** The members read different topics. */
        MIXED,
        /** Some of its traffic is on topics that the watch leaves out. */
        PARTIAL,
        /** A log end cannot be read. */
        BLIND,
        /** Its readers call {@code assign()}, and so cannot be counted. */
        ASSIGNING,
        /** It has no members, and something waits. */
        WANTED,
        /** It has no members, and nothing waits. */
        RESTING
    }

    /** For a group that nothing is known of. */
    public static Outlook first(long now) {
        return new Outlook(now, Basis.BLIND, null, Capacity.Knowledge.NONE, null, now, now, 0, -1);
    }

    /** After one more reading. */
    public Outlook next(Timeline timeline, Evidence evidence) {
        long now = timeline.now();
        long window = timeline.periods.window();
        Basis nextBasis = basis(timeline, evidence);
        // What happened in a long gap is not known, so nothing from before it shows that fewer members are enough.
        boolean wasAway = now - at > window;
        boolean isBusy = wasAway
                || nextBasis == Basis.WANTED
                || nextBasis == Basis.BLIND
                || timeline.hasCommitted()
                || timeline.recordsWait()
                || timeline.hasArrivals()
                || (timeline.age() == 0 && timeline.endSum() != servedEnds);
        Capacity learning = new Capacity(capacity, window);
        Demand nextDemand = null;
        if (nextBasis == Basis.LOAD) {
            learning.learn(timeline, evidence);
            nextDemand = Demand.after(wasAway ? null : demand, timeline, evidence);
        }
        boolean isServed = !timeline.shape().members().isEmpty()
                && timeline.knowsAllEnds()
                && now - timeline.settledSince() >= timeline.periods.shortest() / 2;
        Outlook next = new Outlook(
                now,
                nextBasis,
                size,
                learning.knowledge(),
                nextDemand,
                isBusy ? now : busyAt,
                timeline.shape().members().isEmpty() ? staffedAt : now,
                timeline.paces().overall().losesGround() ? now : troubledAt,
                isServed ? timeline.endSum() : servedEnds);
        return timeline.shape().members().isEmpty() ? next : next.with(Size.after(next, timeline));
    }

    Outlook with(Size other) {
        return new Outlook(at, basis, other, capacity, demand, busyAt, staffedAt, troubledAt, servedEnds);
    }

    private Basis basis(Timeline timeline, Evidence evidence) {
        if (timeline.presence() == Presence.ASSIGNING) {
            return Basis.ASSIGNING;
        } else if (timeline.shape().hasIgnoredTopics()) {
            return Basis.PARTIAL;
        } else if (timeline.presence() == Presence.MEMBERS) {
            return !timeline.knowsAllEnds()
                    ? Basis.BLIND
                    : evidence.group.cohorts().count() > 1 ? Basis.MIXED : Basis.LOAD;
        }
        // An offset in doubt may be a record, so members get one chance to read it.
        boolean mayWait = timeline.all().anyMatch(at -> timeline.lag(at) > 0) && timeline.endSum() != servedEnds;
        return timeline.recordsWait() || mayWait ? Basis.WANTED : timeline.knowsAllEnds() ? Basis.RESTING : Basis.BLIND;
    }
}
