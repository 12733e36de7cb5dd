package dev.allot.plugin.meter;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Times a consumer's batches, on the thread that polls. It cuts the time into {@link Slice}s, and keeps those of the
 * last few windows. Times are nanoseconds.
 */
public final class Meter {
    private static final int SLICES_PER_WINDOW = 8;
    private static final int SAMPLE_SIZE = 32;
    private static final int WINDOWS_KEPT = 5;

    /** So many are kept however long the batches take. */
    private static final int FEWEST_SLICES = 4;

    /** How far the consumer has got in one partition. */
    private static final class PartitionProgress {
        /** -1 before the first record. */
        long next = -1;

        long offsetsRead;
    }

    private final long window;
    private final int fullBatch;
    private final long createdAt;
    private final SplittableRandom random = new SplittableRandom(1);
    private final Deque<Slice> slices = new ArrayDeque<>();
    private final Deque<Slice> earlier = new ArrayDeque<>();
    private final Map<TopicPartition, PartitionProgress> progress = new HashMap<>();

    // The slice at hand.
    private final List<Batch> sample = new ArrayList<>();
    private long start;
    private long batches;
    private long records;
    private long worked;
    private long blocked;

    private @Nullable Batch currentBatch;
    private long workBegan;
    private boolean paused;
    private long pauseBegan;

    /** A full batch has the most records that a poll gives. */
    public Meter(Duration window, int fullBatch, long now) {
        this.window = window.toNanos();
        this.fullBatch = fullBatch;
        createdAt = now;
        start = now;
    }

    /** The work began inside the poll, where the records were deserialized. */
    public void workBegins(long began, ConsumerRecords<?, ?> polled) {
        workBegan = began;
        TopicPartition[] partitions = polled.partitions().toArray(TopicPartition[]::new);
        int[] counts = new int[partitions.length];
        for (int at = 0; at < counts.length; at++) {
            List<? extends ConsumerRecord<?, ?>> some = polled.records(partitions[at]);
            counts[at] = some.size();
            if (!some.isEmpty()) {
                advance(
                        partitions[at],
                        some.get(0).offset(),
                        some.get(some.size() - 1).offset() + 1);
            }
        }
        currentBatch = polled.count() == 0 ? null : new Batch(partitions, counts, 0);
    }

    /** It counts offsets, as the log's end does, so that transaction markers (KIP-98) are no backlog. */
    private void advance(TopicPartition partition, long first, long next) {
        PartitionProgress known = progress.computeIfAbsent(partition, key -> new PartitionProgress());
        known.offsetsRead += next - (known.next < 0 ? first : known.next);
        known.next = next;
    }

    /**
     * The application has sought, as Spring Kafka does to retry a record. It has not worked through its batch, so the
     * batch's time says nothing about what records cost.
     */
    public void discardBatch() {
        currentBatch = null;
    }

    /** The application has finished its batch. Returns whether that also ends a slice. */
    public boolean workEnds(long now) {
        long sliceLength = window / SLICES_PER_WINDOW;
        if (currentBatch != null) {
            // A long batch gets a slice to itself, so that the sample cannot miss it.
            if (now - workBegan >= sliceLength && batches > 0) {
                endSlice(workBegan);
            }
            add(currentBatch, now - workBegan);
            currentBatch = null;
        }
        if (now - start < sliceLength) {
            return false;
        }
        endSlice(now);
        return true;
    }

    /** Reservoir sampling: every batch of the slice is equally likely to stay. */
    private void add(Batch batch, long nanos) {
        long place = batches < SAMPLE_SIZE ? batches : random.nextLong(batches + 1);
        if (place < sample.size()) {
            sample.set((int) place, batch.taking((double) nanos));
        } else if (place < SAMPLE_SIZE) {
            sample.add(batch.taking((double) nanos));
        }
        batches++;
        records += batch.size();
        worked += nanos;
    }

    /** Whether all of its partitions are paused now. */
    public void setPaused(long now, boolean all) {
        if (all != paused) {
            countPause(now);
            paused = all;
            pauseBegan = now;
        }
    }

    /** Short pauses are how a consumer waits for its worker threads. A long one is deliberate, and no sign of load. */
    private void countPause(long now) {
        if (paused && now - pauseBegan < window) {
            blocked += Math.max(0, now - Math.max(start, pauseBegan));
        }
    }

    private void endSlice(long end) {
        countPause(end);
        // The sample's times are scaled to the whole slice's time a record, so that rare slow batches count too.
        double sampled = sample.stream().mapToDouble(Batch::nanos).sum()
                / sample.stream().mapToLong(Batch::size).sum();
        double scale = sampled > 0 ? (double) worked / records / sampled : 1;
        slices.addLast(new Slice(
                start,
                end,
                batches,
                records,
                worked,
                blocked,
                sample.stream()
                        .map(batch -> batch.taking(batch.nanos() * scale))
                        .toList()));
        while (slices.size() > FEWEST_SLICES && end - slices.getFirst().end() > window * 9 / 8) {
            earlier.addLast(slices.removeFirst());
        }
        while (!earlier.isEmpty() && end - earlier.getFirst().end() > window * WINDOWS_KEPT) {
            earlier.removeFirst();
        }
        sample.clear();
        start = end;
        batches = 0;
        records = 0;
        worked = 0;
        blocked = 0;
    }

    /** What the finished slices show. It may be read on any thread. */
    public Workload workload() {
        // In its first window, code is still being compiled.
        return new Workload(List.copyOf(slices), List.copyOf(earlier), fullBatch, start - createdAt >= window);
    }

    /** By partition: how many offsets it has read in all, less those that it went back over. */
    public double[] offsetsRead(List<TopicPartition> partitions) {
        return partitions.stream()
                .map(progress::get)
                .mapToDouble(known -> known == null ? 0 : known.offsetsRead)
                .toArray();
    }

    /** After a rebalance, others may have read on in the partitions that it gets. */
    public void forgetPositions() {
        progress.clear();
    }
}
