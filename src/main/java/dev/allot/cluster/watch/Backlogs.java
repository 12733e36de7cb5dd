package dev.allot.cluster.watch;

import dev.allot.cluster.kafka.Snapshot;
import dev.allot.cluster.timeline.Moment;
import dev.allot.cluster.timeline.Timeline;

/**
 * What waits in each of a group's partitions, for the metrics. The arrays follow the moment's partitions.
 *
 * @param lags negative where a log end is not known
 * @param ages of the oldest record that waits, in seconds
 */
record Backlogs(Snapshot.Shape shape, long[] committed, long[] ends, long[] lags, double[] ages) {
    static Backlogs of(Timeline timeline) {
        Moment latest = timeline.before(0);
        return new Backlogs(
                timeline.shape(),
                latest.committed(),
                latest.ends(),
                timeline.all()
                        .mapToLong(at -> latest.ends()[at] < 0 ? -1 : timeline.lag(at))
                        .toArray(),
                timeline.all().mapToDouble(at -> timeline.ageOf(at) / 1e3).toArray());
    }
}
