package dev.allot.imports;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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
    /** The share of the time that a member's commits must span to stand for all of it. */
    private static final double ENOUGH = 0.4;
    /** A member with fewer records waiting is not waited for. */
    private static final int HANDFUL = 50;

    /** Traffic is steady if the quietest third of the time has this share of the busiest third's. */
    private static final double STEADY = 0.4;

    private final Reading start;
    private final Duration sample;
    private final Map<Integer, Track> tracks = new HashMap<>();

    Series(Reading start, Duration sample) {
        this.start = start;
        this.sample = sample;
        start.marks.forEach((partition, mark) -> {
            if (mark.owner() != Reading.NOBODY && mark.committed() >= 0 && mark.end() >= 0) {
                tracks.computeIfAbsent(mark.owner(), owner -> new Track()).add(partition, mark);
            }
        });
    }

    Duration pause() {
        Duration even = sample.dividedBy(LOOKS_PER_SAMPLE);
        return even.compareTo(LEAST_PAUSE) < 0 ? LEAST_PAUSE : even;
    }

    Set<TopicPartition> partitions() {
        return tracks.values().stream()
                .flatMap(track -> track.partitions.stream())
                .collect(Collectors.toSet());
    }

    void see(Map<TopicPartition, Reading.Mark> marks, Duration elapsed) {
        tracks.values().forEach(track -> track.see(marks, elapsed));
    }

    /** Members that commit rarely get up to four times the sample. */
    boolean isDone(Duration elapsed) {
        return elapsed.compareTo(sample) >= 0
                && (elapsed.compareTo(sample.multipliedBy(4)) >= 0
                        || elapsed.compareTo(LONGEST_WAIT) >= 0
                        || tracks.values().stream()
                                .allMatch(track -> track.share(elapsed) >= ENOUGH || track.waiting() < HANDFUL));
    }

    /** Rewrites the second reading. Members whose commits could not be timed keep the plain figures. */
    void sharpen(Reading end, Duration elapsed) {
        end.secondsSinceFirst = elapsed.toMillis() / 1e3;
        tracks.forEach((member, track) -> end.timings.put(member, track.timing(elapsed)));
        for (Track track : tracks.values()) {
            double share = track.share(elapsed);
            for (int at = 0; share >= ENOUGH && at < track.partitions.size(); at++) {
                TopicPartition partition = track.partitions.get(at);
                Reading.Mark before = start.at(partition);
                Reading.Mark after = end.at(partition);
                long lag = track.lastCommit.get(at).lag();
                long between = track.lastCommit.get(at).committed()
                        - track.firstCommit.get(at).committed();
                if (after.owner() == before.owner() && after.committed() >= before.committed() && between >= 0) {
                    // Records come in bursts, and whatever came and does not wait was read.
                    long read = after.committed() == before.committed() && lag > 0
                            ? 0
                            : Math.max(Math.round(between / share), after.end() - before.end() - lag);
                    end.timedReads.put(partition, read);
                    end.marks.put(partition, new Reading.Mark(after.owner(), after.committed(), after.end(), lag));
                }
            }
        }
    }

    /** One member's partitions, as they were at three moments. */
    private static final class Track {
        final List<TopicPartition> partitions = new ArrayList<>();
        List<Reading.Mark> latest = new ArrayList<>();
        List<Reading.Mark> firstCommit = List.of();
        List<Reading.Mark> lastCommit = List.of();

        @Nullable
        Duration firstAt;

        Duration span = Duration.ZERO;

        /** By the time of each look: the sum of the logs' ends. */
        final NavigableMap<Duration, Long> ends = new TreeMap<>();

        /** A commit may have come at any time since the look before. */
        Duration longestGap = Duration.ZERO;

        void add(TopicPartition partition, Reading.Mark mark) {
            partitions.add(partition);
            latest.add(mark);
            ends.merge(Duration.ZERO, mark.end(), Long::sum);
        }

        void see(Map<TopicPartition, Reading.Mark> marks, Duration elapsed) {
            List<Reading.Mark> now = partitions.stream()
                    .map(partition -> marks.getOrDefault(partition, Reading.Mark.UNKNOWN))
                    .toList();
            if (now.stream().anyMatch(mark -> mark.committed() < 0 || mark.end() < 0)) {
                return;
            }
            Duration gap = elapsed.minus(ends.lastKey());
            ends.put(elapsed, now.stream().mapToLong(Reading.Mark::end).sum());
            if (IntStream.range(0, now.size())
                    .anyMatch(at -> now.get(at).committed() != latest.get(at).committed())) {
                if (firstAt == null) {
                    firstAt = elapsed;
                    firstCommit = now;
                }
                lastCommit = now;
                longestGap = gap.compareTo(longestGap) > 0 ? gap : longestGap;
                span = elapsed.minus(firstAt);
            }
            latest = now;
        }

        double share(Duration elapsed) {
            return (double) span.toNanos() / elapsed.toNanos();
        }

        Reading.Timing timing(Duration elapsed) {
            LongSummaryStatistics thirds = IntStream.range(0, 3)
                    .mapToLong(third -> endAt(elapsed.multipliedBy(third + 1L).dividedBy(3))
                            - endAt(elapsed.multipliedBy(third).dividedBy(3)))
                    .summaryStatistics();
            return new Reading.Timing(
                    share(elapsed) >= ENOUGH ? Math.min(1, (double) longestGap.toNanos() / span.toNanos()) : null,
                    thirds.getMin() >= STEADY * thirds.getMax() || thirds.getSum() < HANDFUL);
        }

        private long endAt(Duration time) {
            return requireNonNull(ends.floorEntry(time)).getValue();
        }

        long waiting() {
            return latest.stream().mapToLong(Reading.Mark::lag).sum();
        }
    }
}
