package dev.allot.cluster.watch;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.GroupTopic;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which groups an overview lists.
 *
 * @param words each must be part of what the row shows, or of one of the group's topics
 * @param status empty for any
 */
record GroupSearch(List<String> words, String status) {
    private static final Map<String, String> STEERING =
            Map.of("act", "steering", "paused", "steering is paused", "unable", "unable to steer");

    static GroupSearch of(@Nullable String text, @Nullable String status) {
        return new GroupSearch(
                Stream.of(requireNonNullElse(text, "").toLowerCase(Locale.ROOT).split("[\\s,]+"))
                        .filter(word -> !word.isEmpty())
                        .distinct()
                        .toList(),
                requireNonNullElse(status, ""));
    }

    boolean finds(GroupRow row, Verdict verdict) {
        return (status.isEmpty() || status.equals(row.status()))
                && words.stream()
                        .allMatch(word -> texts(row, verdict)
                                .anyMatch(text -> text.toLowerCase(Locale.ROOT).contains(word)));
    }

    private static Stream<String> texts(GroupRow row, Verdict verdict) {
        Stream<String> shown = Stream.of(
                row.groupId(),
                row.status(),
                row.stale() ? "stale" : "",
                requireNonNullElse(row.problem(), ""),
                STEERING.getOrDefault(String.valueOf(row.steering()), ""));
        Stream<String> topics = Stream.ofNullable(verdict.imported())
                .flatMap(group -> group.request().group().topics().stream())
                .map(GroupTopic::name);
        return Stream.of(shown, row.findings().stream(), topics).flatMap(some -> some);
    }
}
