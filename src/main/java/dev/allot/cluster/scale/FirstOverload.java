package dev.allot.cluster.scale;

import dev.allot.cluster.timeline.Moment;
import dev.allot.cluster.timeline.Pace;
import dev.allot.cluster.timeline.Stretch;
import dev.allot.cluster.timeline.Timeline;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;

/**
 * A first measure of what a member can read, from the start of an overload. It needs two commits of most members that
 * left records from before the last reading, which takes about half a minute. The diagnosis waits for longer.
 */
final class FirstOverload {
    private FirstOverload() {}

    /** In records a second. Empty unless the lag of those members has grown by more than chance would give. */
    static OptionalDouble pace(Timeline timeline) {
        List<Double> paces = new ArrayList<>();
        long growth = 0;
        long arrived = 0;
        int readers = 0;
        for (Pace member : timeline.paces().isUnsettled()
                ? List.<Pace>of()
                : timeline.paces().readers()) {
            readers += member.partitions().length > 0 ? 1 : 0;
            Stretch stretch = timeline.stretch(member.partitions(), timeline.settledSince());
            int[] commits = stretch.commitsFrom(0);
            int first = commits.length - 1;
            while (first > 0 && stretch.leastLag(commits[first]) > 0) {
                first--;
            }
            if (commits.length - first > 2) {
                int from = commits[first];
                int to = commits[commits.length - 1];
                paces.add(Arrays.stream(stretch.rates(Moment::committed, from, to))
                        .sum());
                growth += stretch.lag(to) - stretch.lag(from);
                arrived += stretch.arrived(from, to);
            }
        }
        // A fifth of the traffic is more than the timing of commits explains, over several members.
        return 2 * paces.size() > readers && growth > Math.max(arrived / 5.0, 2.5 * Math.sqrt((double) arrived))
                ? paces.stream().mapToDouble(pace -> pace).average()
                : OptionalDouble.empty();
    }
}
