package dev.allot.cluster.watch;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cluster at its last reading.
 *
 * @param readAt by {@link ClusterReader#now()}. Null until a reading has succeeded.
 * @param problem why the latest attempt failed, if it did
 * @param groups by id, worst first
 */
record Overview(
        @Nullable Long readAt,
        Duration took,
        boolean stale,
        @Nullable String problem,
        int leftOut,
        Map<String, Verdict> groups) {

    static final Overview UNREAD = new Overview(null, Duration.ZERO, true, null, 0, Map.of());

    static Map<String, Verdict> ranked(Stream<Verdict> verdicts) {
        Map<String, Verdict> groups = new LinkedHashMap<>();
        verdicts.map(verdict -> Map.entry(verdict.row().rank(), verdict))
                .sorted(Map.Entry.comparingByKey())
                .forEachOrdered(entry -> groups.put(entry.getKey().groupId(), entry.getValue()));
        return groups;
    }

    Overview failed(String why) {
        return new Overview(readAt, took, stale, why, leftOut, groups);
    }

    Overview asStale() {
        return new Overview(
                readAt,
                took,
                true,
                problem,
                leftOut,
                ranked(groups.values().stream()
                        .map(verdict -> verdict.asStale(verdict.row().problem()))));
    }
}
