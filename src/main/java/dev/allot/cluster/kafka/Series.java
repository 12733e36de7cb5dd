package dev.allot.cluster.kafka;

import dev.allot.diagnose.imports.Reading;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Times the members' commits by looking at a group's offsets many times between two readings.
 *
 * <p>A committed offset trails its consumer by up to one commit interval. With commits every 5 seconds, two readings 15
 * seconds apart could be off by a third. So a member's pace is measured from the first commit that is seen to the last,
 * and its lag is taken just after the last. If it commits offset 400 at second 3 and 1,400 at second 13, it reads 100
 * records a second, or 1,500 in the sample. The looks also show whether records came steadily or in a burst.
 */
final class Series {
    private static final int LOOKS_PER_SAMPLE = 60;
    private static final Duration LEAST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);
    private final Reading start;
    private final Duration sample;
    private final Map<Integer, ReaderSeries> ofMembers = new HashMap<>();

    /**
     * Those of the members, and one for each partition without an owner, whose unknown reader may commit at times of
     * its own.
     */
    private final List<ReaderSeries> readers = new ArrayList<>();

    Series(Reading start, Duration sample) {
        this.start = start;
        this.sample = sample;
        start.marks.forEach((partition, mark) -> {
            if (mark.committed() >= 0 && mark.end() >= 0) {
                ReaderSeries reader = mark.owner() == Reading.NOBODY
                        ? newReader()
                        : ofMembers.computeIfAbsent(mark.owner(), owner -> newReader());
                reader.add(partition, mark);
            }
        });
    }

    private ReaderSeries newReader() {
        ReaderSeries reader = new ReaderSeries();
        readers.add(reader);
        return reader;
    }

    Duration pause() {
        Duration even = sample.dividedBy(LOOKS_PER_SAMPLE);
        return even.compareTo(LEAST_PAUSE) < 0 ? LEAST_PAUSE : even;
    }

    Set<TopicPartition> partitions() {
        return readers.stream().flatMap(reader -> reader.partitions.stream()).collect(Collectors.toSet());
    }

    void see(Function<TopicPartition, Reading.@Nullable Mark> marks, Duration elapsed) {
        readers.forEach(reader -> reader.see(marks, seconds(elapsed)));
    }

    private static double seconds(Duration time) {
        return time.toNanos() / 1e9;
    }

    /** Members that commit rarely get up to four times the sample, but no sample is extended past a minute. */
    static Duration longest(Duration sample) {
        return Collections.max(List.of(sample, Collections.min(List.of(sample.multipliedBy(4), LONGEST_WAIT))));
    }

    boolean isDone(Duration elapsed) {
        return elapsed.compareTo(sample) >= 0
                && (elapsed.compareTo(longest(sample)) >= 0
                        || ofMembers.values().stream()
                                .allMatch(reader -> reader.isTimed(seconds(elapsed)) || reader.hasLittleWaiting()));
    }

    /** Rewrites the second reading. Members whose commits could not be timed keep the plain figures. */
    void applyTimings(Reading end, Duration elapsed) {
        double seconds = seconds(elapsed);
        end.secondsSinceFirst = elapsed.toMillis() / 1e3;
        ofMembers.forEach((member, reader) -> end.timings.put(member, reader.timing(seconds)));
        for (ReaderSeries reader : readers) {
            for (int at = 0; reader.isTimed(seconds) && at < reader.partitions.size(); at++) {
                TopicPartition partition = reader.partitions.get(at);
                Reading.Mark before = start.at(partition);
                Reading.Mark after = end.at(partition);
                long lag = reader.lag(at, seconds);
                long paced = reader.readAtItsPace(at, seconds);
                if (after.owner() == before.owner() && after.committed() >= before.committed() && paced >= 0) {
                    // Records come in bursts, and whatever came and does not wait was read.
                    long read = after.committed() == before.committed() && lag > 0
                            ? 0
                            : Math.max(paced, after.end() - before.end() - lag);
                    end.timedReads.put(partition, read);
                    end.marks.put(partition, new Reading.Mark(after.owner(), after.committed(), after.end(), lag));
                }
            }
        }
    }
}
