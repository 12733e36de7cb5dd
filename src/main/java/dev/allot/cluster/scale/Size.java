package dev.allot.cluster.scale;

import dev.allot.cluster.timeline.Periods;
import dev.allot.cluster.timeline.Timeline;
import java.util.Objects;

/**
 * How many members a group is meant to have, as far as Kafka shows that.
 *
 * <p>"Stay as you are" is answered with this number, and an autoscaler applies it. So the latest count will not do:
 * each crash would shrink the group, and each deploy's extra pod would grow it. A small difference therefore changes
 * the settled count only where the load calls for it. A large one also does once it has lasted, since somebody meant it.
 *
 * @param earlier the settled count before that
 * @param settledAt when the settled count last changed
 * @param runningSince since when the group has had its present members
 * @param roster a hash of those members
 */
record Size(int settled, int earlier, long settledAt, int running, long runningSince, int roster) {
    /** Kubernetes' default for a deploy is a quarter more pods, and a quarter fewer that are ready. */
    static int leeway(int count) {
        return (count + 3) / 4;
    }

    /** For a group that has members. The outlook has the latest demand, and the size from before. */
    static Size after(Outlook outlook, Timeline timeline) {
        long now = timeline.now();
        int count = timeline.shape().members().size();
        int roster = timeline.shape().memberIds().hashCode();
        Size before = outlook.size();
        if (before == null) {
            return new Size(count, count, now, count, now, roster);
        }
        Size seen = new Size(
                before.settled,
                before.earlier,
                before.settledAt,
                count,
                roster == before.roster ? before.runningSince : now,
                roster);
        int meant = seen.meant(new ReplicaCount(outlook.with(seen), ScalePolicy.DEFAULT, timeline.periods), timeline);
        return meant == seen.settled ? seen : new Size(meant, seen.settled, now, count, seen.runningSince, roster);
    }

    private int meant(ReplicaCount figures, Timeline timeline) {
        Periods periods = timeline.periods;
        long lasted = timeline.now() - runningSince;
        if (running < settled && Objects.equals(figures.members(), running)) {
            // It has followed the answer, which must not be given a second time.
            return running;
        } else if (running == settled || lasted < periods.shortest()) {
            return settled;
        } else if (running > settled) {
            int needed = figures.kept();
            // Without figures, nothing shows that fewer are enough.
            return running - needed > leeway(needed) || !figures.hasFigures()
                    ? (lasted >= periods.hold() ? running : settled)
                    : needed;
        }
        boolean wasMeant = settled - running > leeway(settled) && lasted >= periods.window();
        // A slow deploy of large pods can look like growth, until its extra pod goes.
        boolean isBack = running == earlier && timeline.now() - settledAt < Demand.WINDOWS * periods.window();
        return timeline.paces().overall().copes() && (wasMeant || isBack || figures.areEnough(running))
                ? running
                : settled;
    }
}
