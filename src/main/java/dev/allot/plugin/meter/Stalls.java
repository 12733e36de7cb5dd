package dev.allot.plugin.meter;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.apache.kafka.common.TopicPartition;

/**
 * Tells a stall from work. While a database is down, one batch takes as long as the outage, and the partitions that
 * happen to be in it would look costly. A stall is a batch that fills a slice by itself, and whose records took several
 * times as long as those of any of its partitions usually do.
 */
final class Stalls {
    private static final double TIMES_USUAL = 4;
    private static final int FEWEST_BATCHES = 3;

    private Stalls() {}

    /** The sampled batches that are no stalls, going by what is usual in all the slices that are known. */
    static List<Batch> without(List<Slice> slices, List<Slice> known) {
        Map<TopicPartition, DoubleStream.Builder> paces = new HashMap<>();
        for (Slice slice : known) {
            for (Batch batch : slice.sample()) {
                for (TopicPartition partition : batch.partitions()) {
                    paces.computeIfAbsent(partition, key -> DoubleStream.builder())
                            .add(batch.nanosPerRecord());
                }
            }
        }
        Map<TopicPartition, Double> usual = new HashMap<>();
        paces.forEach((partition, seen) -> {
            double[] sorted = seen.build().sorted().toArray();
            if (sorted.length >= FEWEST_BATCHES) {
                usual.put(partition, sorted[(sorted.length - 1) / 2]);
            }
        });
        return slices.stream()
                .filter(slice -> slice.batches() != 1 || !isStall(slice.sample().get(0), usual))
                .flatMap(slice -> slice.sample().stream())
                .toList();
    }

    private static boolean isStall(Batch batch, Map<TopicPartition, Double> usual) {
        double slowest = Arrays.stream(batch.partitions())
                .mapToDouble(partition -> usual.getOrDefault(partition, 0.0))
                .max()
                .orElse(0);
        return slowest > 0 && batch.nanosPerRecord() > TIMES_USUAL * slowest;
    }
}
