package dev.allot.plugin.meter;

import java.util.List;

/**
 * How a consumer spent a few seconds. Times are nanoseconds.
 *
 * @param worked the time that its batches took
 * @param blocked the time for which it had paused all its partitions, as it does to wait for its worker threads
 * @param sample some of its batches, chosen at random
 */
record Slice(long start, long end, long batches, long records, long worked, long blocked, List<Batch> sample) {
    long length() {
        return end - start;
    }
}
