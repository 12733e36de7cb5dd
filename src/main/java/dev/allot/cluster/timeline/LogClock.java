package dev.allot.cluster.timeline;

import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.OptionalLong;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Where one partition's log ended at various times, which tells when any offset was written. If it ended at 1,000 at
 * 12:00 and at 2,000 at 12:10, offset 1,500 is taken to be from 12:05.
 *
 * <p>Each reading adds a point. For a record from before the first reading, the broker is asked for offsets by
 * timestamp: first further and further back, and then by bisection, until two points enclose the record closely.
 */
final class LogClock {
    /** Beyond these, only points that enclose somebody's first unread record are kept. */
    private static final int MOST_POINTS = 48;

    /** Two points enclose a record closely if they are no further apart than this share of its age. */
    private static final double CLOSE = 0.08;

    private static final long SECOND = 1000;
    private static final long MINUTE = 60 * SECOND;

    /** Across a longer gap in the readings, the records' timestamps are asked for. */
    private static final long LONGEST_GAP = 15 * MINUTE;

    /** A timestamp from further back is taken to be no real time. */
    private static final long YEAR = Duration.ofDays(365).toMillis();

    /** Each group's first unread offset, at the latest reading. */
    final NavigableSet<Long> unread = new TreeSet<>();

    private long[] times = new long[4];
    private long[] ends = new long[4];
    private int size;

    /** The points from this time on are readings, which say when records came whatever their timestamps say. */
    private long readSince;

    private long oldestTimestamp = Long.MAX_VALUE;

    void add(long millis, long end) {
        if (size > 0 && times[size - 1] == millis) {
            return;
        }
        if (size > 0 && end < ends[size - 1]) {
            // The log was truncated, or made anew.
            size = 0;
            oldestTimestamp = Long.MAX_VALUE;
        }
        if (size == 0 || millis - times[size - 1] > LONGEST_GAP) {
            readSince = millis;
        }
        if (size >= 2 && ends[size - 2] == end && times[size - 1] != readSince) {
            times[size - 1] = millis;
        } else {
            insert(millis, end);
        }
    }

    /** In milliseconds. While the record is not enclosed yet, that is the least that its age can be. */
    long age(long offset, long now) {
        int after = firstPast(offset);
        if (after == size) {
            return 0;
        }
        if (after == 0) {
            return now - (now - times[0] < YEAR ? times[0] : Math.min(oldestTimestamp, readSince));
        }
        double share = (offset + 0.5 - ends[after - 1]) / (ends[after] - ends[after - 1]);
        return Math.max(0, now - times[after - 1] - Math.round(share * (times[after] - times[after - 1])));
    }

    /** Whether the record is known to be no older than {@link #age} says, give or take a little. */
    boolean encloses(long offset) {
        return firstPast(offset) > 0;
    }

    /** The timestamp to look up next, if any would help. */
    OptionalLong nextLookup(long now) {
        for (long offset : unread) {
            int after = firstPast(offset);
            if (after == 0 && now - times[0] < YEAR) {
                // Lookups far back are slow on tiered storage, so the search widens step by step.
                return OptionalLong.of(now - Math.min(YEAR, Math.max(MINUTE, 8 * (now - times[0]))));
            }
            if (after > 0
                    && after < size
                    && times[after] <= readSince
                    && times[after] - times[after - 1] > Math.max(2 * SECOND, CLOSE * (now - times[after]))) {
                return OptionalLong.of((times[after - 1] + times[after]) / 2);
            }
        }
        return OptionalLong.empty();
    }

    /** The answer to a lookup: the first record from that time on, or -1 for both if there is none. */
    void found(long asked, long offset, long timestamp) {
        insert(asked, offset < 0 ? Long.MAX_VALUE : offset);
        if (offset >= 0 && timestamp < readSince) {
            oldestTimestamp = Math.min(oldestTimestamp, timestamp);
            insert(timestamp, offset);
            insert(timestamp + 1, offset + 1);
        }
    }

    /** Forgets what nobody has yet to read, and thins out the rest where that costs the least precision. */
    void prune(long now) {
        remove(0, Math.max(0, (unread.isEmpty() ? size : firstPast(unread.first())) - 1));
        readSince = Math.max(readSince, times[0]);
        while (size > MOST_POINTS + 2 * unread.size()) {
            int needless = IntStream.range(1, size - 1)
                    .filter(at -> unread.subSet(ends[at - 1], ends[at + 1]).isEmpty())
                    .boxed()
                    .min(Comparator.comparingDouble(
                            at -> (times[at + 1] - times[at - 1]) / (now - times[at + 1] + 1.0)))
                    .orElseThrow();
            remove(needless, needless + 1);
        }
    }

    /** The first point at which the record had been written. */
    private int firstPast(long offset) {
        int at = size;
        while (at > 0 && ends[at - 1] > offset) {
            at--;
        }
        return at;
    }

    /** A log only grows, so the point is made to fit between its neighbours. */
    private void insert(long millis, long end) {
        int found = Arrays.binarySearch(times, 0, size, millis);
        if (found >= 0) {
            return;
        }
        int at = -found - 1;
        long fitting = Math.max(at == 0 ? 0 : ends[at - 1], Math.min(end, at == size ? end : ends[at]));
        if (size == times.length) {
            times = Arrays.copyOf(times, size * 3 / 2);
            ends = Arrays.copyOf(ends, times.length);
        }
        System.arraycopy(times, at, times, at + 1, size - at);
        System.arraycopy(ends, at, ends, at + 1, size - at);
        times[at] = millis;
        ends[at] = fitting;
        size++;
    }

    private void remove(int from, int to) {
        System.arraycopy(times, to, times, from, size - to);
        System.arraycopy(ends, to, ends, from, size - to);
        size -= to - from;
    }
}
