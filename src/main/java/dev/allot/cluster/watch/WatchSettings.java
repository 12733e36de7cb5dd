package dev.allot.cluster.watch;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.allot.cluster.timeline.Scope;
import jakarta.validation.constraints.Positive;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.validation.annotation.Validated;

/** The settings under {@code allot.watch}. docs/watch.md says what each is for. */
@Validated
@ConfigurationProperties("allot.watch")
record WatchSettings(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("10s") Duration interval,
        @DefaultValue("5m") Duration window,
        @DefaultValue(".*") String groups,
        @Nullable String ignoreGroups,
        @Nullable String ignoreTopics,
        @DefaultValue("5000") @Positive int maxGroups,
        @DefaultValue("100000") @Positive int maxPartitions,
        @DefaultValue("20000") @Positive int maxSeries,
        @DefaultValue("topic") Detail metrics) {
    /** The finest level that has metrics. */
    enum Detail {
        GROUP,
        TOPIC,
        PARTITION
    }

    WatchSettings {
        if (interval.toMillis() < 100
                || window.compareTo(interval.multipliedBy(10)) < 0
                || window.compareTo(interval.multipliedBy(200)) > 0) {
            throw new IllegalArgumentException(
                    "allot.watch.interval must be 100ms or more, and allot.watch.window from 10 to 200 times as long.");
        }
        matcher("groups", groups);
        matcher("ignore-groups", ignoreGroups);
        matcher("ignore-topics", ignoreTopics);
    }

    Scope scope(Predicate<String> isActedOn, Function<String, SortedMap<String, List<String>>> fleets) {
        return new Scope(
                matcher("groups", groups)
                        .and(matcher("ignore-groups", ignoreGroups).negate()),
                matcher("ignore-topics", ignoreTopics).negate(),
                maxGroups,
                maxPartitions,
                isActedOn,
                fleets);
    }

    /** A pattern that is not set, or blank, matches nothing. */
    private static Predicate<String> matcher(String setting, @Nullable String pattern) {
        try {
            return pattern == null || pattern.isBlank()
                    ? name -> false
                    : Pattern.compile(pattern, Pattern.DOTALL)::matches;
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(
                    "allot.watch.%s must be an RE2 pattern for a whole name, such as test-.*|debug. %s"
                            .formatted(setting, e.getMessage()));
        }
    }
}
