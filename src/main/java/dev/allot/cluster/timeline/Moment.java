package dev.allot.cluster.timeline;

import dev.allot.cluster.kafka.Snapshot;
import java.util.Arrays;

/**
 * One reading in a {@link Timeline}. The arrays follow the timeline's present partitions, and are negative for what is
 * not known.
 *
 * @param askedAt when the commits were asked for
 * @param millis when the log ends were read
 * @param shape the group as it was then, which may have had other partitions
 * @param delays the age in milliseconds of each partition's oldest waiting record
 */
public record Moment(long askedAt, long millis, Snapshot.Shape shape, long[] committed, long[] ends, float[] delays) {
    /** For other partitions, given by their index here or by -1. */
    Moment alignedTo(int[] indexes) {
        float[] aligned = new float[indexes.length];
        for (int at = 0; at < indexes.length; at++) {
            aligned[at] = indexes[at] < 0 ? 0 : delays[indexes[at]];
        }
        return new Moment(
                askedAt, millis, shape, Snapshot.pick(committed, indexes), Snapshot.pick(ends, indexes), aligned);
    }

    /** The same figures, in the memory of an earlier moment wherever they have not changed. */
    Moment sharing(Moment earlier) {
        return new Moment(
                askedAt,
                millis,
                shape.equals(earlier.shape) ? earlier.shape : shape,
                Arrays.equals(committed, earlier.committed) ? earlier.committed : committed,
                Arrays.equals(ends, earlier.ends) ? earlier.ends : ends,
                Arrays.equals(delays, earlier.delays) ? earlier.delays : delays);
    }
}
