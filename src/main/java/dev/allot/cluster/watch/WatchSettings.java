package dev.allot.cluster.watch;

import com.google.re2j.Pattern;
import jakarta.validation.constraints.Positive;
import java.time.Duration;
import java.util.function.Predicate;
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
        @DefaultValue("5000") @Positive int maxGroups,
        @DefaultValue("100000") @Positive int maxPartitions,
        @DefaultValue("20000") @Positive int maxSeries) {

    WatchSettings {
        if (interval.toMillis() < 100
                || window.compareTo(interval.multipliedBy(10)) < 0
                || window.compareTo(interval.multipliedBy(200)) > 0) {
            throw new IllegalArgumentException(
                    "allot.watch.interval must be 100ms or more, and allot.watch.window from 10 to 200 times as long.");
        }
        Pattern.compile(groups);
    }

    Predicate<String> watches() {
        return Pattern.compile(groups, Pattern.DOTALL)::matches;
    }
}
