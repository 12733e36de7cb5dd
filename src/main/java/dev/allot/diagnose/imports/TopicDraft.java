package dev.allot.diagnose.imports;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** What has been seen of one topic's size and racks. */
final class TopicDraft {
    private final String name;
    private final ImportLimits importLimits;
    private int size;
    private boolean sizeIsExact;
    private @Nullable List<List<@Nullable String>> replicaRacks;

    TopicDraft(String name, ImportLimits importLimits) {
        this.name = name;
        this.importLimits = importLimits;
    }

    String name() {
        return name;
    }

    int size() {
        return size;
    }

    void growTo(int atLeast) {
        importLimits.addPartitions(Math.max(0, atLeast - size));
        size = Math.max(size, atLeast);
    }

    void setExactSize(int exact) {
        growTo(exact);
        sizeIsExact = true;
    }

    boolean sizeIsExact() {
        return sizeIsExact;
    }

    void setReplicaRacks(@Nullable List<List<@Nullable String>> racks) {
        replicaRacks = racks;
    }

    @Nullable
    List<List<@Nullable String>> replicaRacks() {
        return replicaRacks != null && replicaRacks.size() == size ? replicaRacks : null;
    }

    /** Makes room for it. */
    TopicPartition partition(int number) {
        growTo(number + 1);
        return new TopicPartition(name, number);
    }

    Stream<TopicPartition> partitions() {
        return IntStream.range(0, size).mapToObj(number -> new TopicPartition(name, number));
    }
}
