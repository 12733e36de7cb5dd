package dev.allot.cluster.watch;

import static java.util.Objects.requireNonNull;

import dev.allot.api.contract.Cursor;
import dev.allot.cluster.steer.Steering;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a cluster's groups are doing.
 *
 * @param readAt When it was last read. Absent until then.
 * @param stale True if the latest reading failed or is overdue. No group is then called healthy.
 * @param problem Why the latest reading failed.
 * @param counts How many groups have each status, whatever the search.
 * @param leftOut How many groups are not watched, because of `allot.watch.max-groups` or `allot.watch.max-partitions`.
 *     Groups that are steered, scaled or committing are the last to be left out.
 * @param groups By status, worst first. Within a status, those that are furthest behind come first.
 * @param next The cursor for the next page. Absent on the last.
 */
public record ClusterHealth(
        @Nullable Instant readAt,
        boolean stale,
        @Nullable String problem,
        Map<String, Integer> counts,
        int leftOut,
        List<GroupRow> groups,
        @Nullable String next) {

    /** For groups that no watch has read. */
    public static ClusterHealth of(List<GroupRow> rows) {
        return new ClusterHealth(
                null,
                false,
                null,
                count(rows),
                0,
                rows.stream().sorted(GroupRow.WORST_FIRST).toList(),
                null);
    }

    ClusterHealth read(Instant at, int withoutRoom) {
        return new ClusterHealth(at, stale, problem, counts, withoutRoom, groups, next);
    }

    static ClusterHealth of(
            Overview overview,
            BiFunction<String, Boolean, Steering> steering,
            GroupSearch search,
            @Nullable String cursor,
            int limit) {
        List<GroupRow> all =
                overview.groups().values().stream().map(Verdict::row).toList();

        GroupRow.Rank after = rank(cursor);
        List<GroupRow> rows = all.stream()
                .dropWhile(row -> after != null && row.rank().compareTo(after) <= 0)
                .map(row ->
                        row.steeredIn(steering.apply(row.groupId(), row.stale()).mode()))
                .filter(row ->
                        search.finds(row, requireNonNull(overview.groups().get(row.groupId()))))
                .limit(limit + 1L)
                .toList();
        return new ClusterHealth(
                overview.readAt() == null ? null : Instant.ofEpochMilli(overview.readAt()),
                overview.stale(),
                overview.problem(),
                count(all),
                overview.leftOut(),
                rows.subList(0, Math.min(limit, rows.size())),
                rows.size() > limit ? cursor(rows.get(limit - 1).rank()) : null);
    }

    static Map<String, Integer> count(List<GroupRow> rows) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        Stream.of(Status.values()).forEach(status -> counts.put(status.code, 0));
        rows.forEach(row -> counts.merge(row.status(), 1, Integer::sum));
        return counts;
    }

    private static String cursor(GroupRow.Rank last) {
        return Cursor.of(last.status() + " " + last.lagSeconds() + " " + last.lag() + " " + last.groupId());
    }

    private static GroupRow.@Nullable Rank rank(@Nullable String cursor) {
        String[] parts = Cursor.text(cursor).split(" ", 4);
        try {
            return parts[0].isEmpty()
                    ? null
                    : new GroupRow.Rank(
                            Status.valueOf(parts[0]), Double.parseDouble(parts[1]), Long.parseLong(parts[2]), parts[3]);
        } catch (IllegalArgumentException | ArrayIndexOutOfBoundsException e) {
            throw Cursor.notOurs();
        }
    }
}
