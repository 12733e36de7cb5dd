package dev.allot.plugin.meter;

import java.util.Arrays;
import org.apache.kafka.common.TopicPartition;

/** How many records of which partitions one poll gave, and how long they took. It keeps no record. */
record Batch(TopicPartition[] partitions, int[] counts, double nanos) {
    int size() {
        return Arrays.stream(counts).sum();
    }

    double nanosPerRecord() {
        return nanos / size();
    }

    Batch taking(double otherNanos) {
        return new Batch(partitions, counts, otherNanos);
    }
}
