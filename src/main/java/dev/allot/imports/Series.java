package dev.allot.imports;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Any number of looks at a group between two readings. A committed offset trails its consumer by up to a commit interval,
 * which would blur 15 seconds by a third. So a member's speed is taken from its first commit to its last, and its lag
 * just after the last. The looks also show whether its records came steadily, or in a burst.
 */
final class Series {
    private static final int LOOKS_PER_SAMPLE = 60;
    private static final Duration LEAST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);
    private final Reading start;
    private final Duration sample;
    private final Map<Integer, ReaderSeries> ofMembers = new HashMap<>();

    /** With one for each partition that has no owner, since whoever reads it may commit on a clock of its own. */
    private final List<ReaderSeries> tracks = new ArrayList<>();

    Series(Reading start, Duration sample) {
        this.start = start;
        this.sample = sample;
        start.marks.forEach((partition, mark) -> {
            if (mark.committed() >= 0 && mark.end() >= 0) {
                ReaderSeries track = mark.owner() == Reading.NOBODY
                        ? newTrack()
                        : ofMembers.computeIfAbsent(mark.owner(), owner -> newTrack());
                track.add(partition, mark);
            }
        });
    }

    private ReaderSeries newTrack() {
        ReaderSeries track = new ReaderSeries();
        tracks.add(track);
        return track;
    }

    Duration pause() {
        Duration even = sample.dividedBy(LOOKS_PER_SAMPLE);
        return even.compareTo(LEAST_PAUSE) < 0 ? LEAST_PAUSE : even;
    }

    Set<TopicPartition> partitions() {
        return tracks.stream().flatMap(track -> track.partitions.stream()).collect(Collectors.toSet());
    }

    void see(Function<TopicPartition, Reading.@Nullable Mark> marks, Duration elapsed) {
        tracks.forEach(track -> track.see(marks, seconds(elapsed)));
    }

    private static double seconds(Duration time) {
        return time.toNanos() / 1e9;
    }

    /** Members that commit rarely get up to four times the sample. */
    boolean isDone(Duration elapsed) {
        return elapsed.compareTo(sample) >= 0
                && (elapsed.compareTo(sample.multipliedBy(4)) >= 0
                        || elapsed.compareTo(LONGEST_WAIT) >= 0
                        || ofMembers.values().stream()
                                .allMatch(track -> track.isTimed(seconds(elapsed)) || track.hasLittleWaiting()));
    }

    /** Rewrites the second reading. Members whose commits could not be timed keep the plain figures. */
    void sharpen(Reading end, Duration elapsed) {
        double seconds = seconds(elapsed);
        end.secondsSinceFirst = elapsed.toMillis() / 1e3;
        ofMembers.forEach((member, track) -> end.timings.put(member, track.timing(seconds)));
        for (ReaderSeries track : tracks) {
            for (int at = 0; track.isTimed(seconds) && at < track.partitions.size(); at++) {
                TopicPartition partition = track.partitions.get(at);
                Reading.Mark before = start.at(partition);
                Reading.Mark after = end.at(partition);
                long lag = track.lag(at, seconds);
                long paced = track.readAtItsPace(at, seconds);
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
