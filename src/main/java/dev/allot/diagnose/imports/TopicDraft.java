package dev.allot.diagnose.imports;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** What has been seen of one topic's size and racks. */
public final class TopicDraft {
    private final String name;
    private final ImportLimits importLimits;
    private int size;
    private boolean sizeIsExact;
    private @Nullable List<List<@Nullable String>> replicaRacks;

    TopicDraft(String name, ImportLimits importLimits) {
        this.name = name;
        this.importLimits = importLimits;
    }

    public String name() {
        return name;
    }

    public int size() {
        return size;
    }

    public void growTo(int atLeast) {
        importLimits.addPartitions(Math.max(0, atLeast - size));
        size = Math.max(size, atLeast);
    }

    public void setExactSize(int exact) {
        growTo(exact);
        sizeIsExact = true;
    }

    public boolean sizeIsExact() {
        return sizeIsExact;
    }

    public void setReplicaRacks(@Nullable List<List<@Nullable String>> racks) {
        replicaRacks = racks;
    }

    @Nullable
    List<List<@Nullable String>> replicaRacks() {
        return replicaRacks != null && replicaRacks.size() == size ? replicaRacks : null;
    }

    /** Makes room for it. */
    public TopicPartition partition(int number) {
        growTo(number + 1);
        return new TopicPartition(name, number);
    }

    Stream<TopicPartition> partitions() {
        return IntStream.range(0, size).mapToObj(number -> new TopicPartition(name, number));
    }
}
