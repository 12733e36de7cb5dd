package dev.allot.cluster.timeline;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A timeline's readings, oldest first. Each partition's series is one column of them. */
final class Moments {
    final List<Moment> all = new ArrayList<>();

    void add(Moment moment) {
        all.add(all.isEmpty() ? moment : moment.sharing(latest()));
    }

    Moment latest() {
        return all.get(all.size() - 1);
    }

    /** For other partitions, given by their present index or by -1. */
    void alignTo(int[] indexes) {
        all.replaceAll(moment -> moment.alignedTo(indexes));
    }

    /** The latest that is at least so much older than the last, or else the first. */
    Moment before(long millis) {
        int at = all.size() - 1;
        // Readings are never quite on time.
        while (at > 0 && all.get(at).millis() > latest().millis() - 0.98 * millis) {
            at--;
        }
        return all.get(at);
    }

    /** Those that show a commit. */
    List<Moment> commits() {
        return IntStream.range(1, all.size())
                .filter(this::isCommit)
                .mapToObj(all::get)
                .toList();
    }

    private boolean isCommit(int at) {
        return !Arrays.equals(all.get(at).committed(), all.get(at - 1).committed());
    }

    /** Beyond the window it keeps only what a trend needs: each commit, and the reading before it. */
    void prune(long window, long horizon) {
        long now = latest().millis();
        all.removeIf(moment -> moment.millis() < now - horizon);
        for (int at = all.size() - 2; at > 0; at--) {
            if (all.get(at).millis() < now - 1.01 * window && !isCommit(at) && !isCommit(at + 1)) {
                all.remove(at);
            }
        }
    }
}
