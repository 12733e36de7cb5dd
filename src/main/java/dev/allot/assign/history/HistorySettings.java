package dev.allot.assign.history;

import jakarta.validation.constraints.PositiveOrZero;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.hibernate.validator.constraints.time.DurationMin;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.unit.DataSize;
import org.springframework.validation.annotation.Validated;

/** The settings under {@code allot.history}. docs/operations.md says what each is for. */
@Validated
@ConfigurationProperties("allot.history")
public record HistorySettings(
        @DefaultValue("memory") Store store,
        @Nullable DataSize budget,

        @DurationMin(millis = 1) @DurationUnit(ChronoUnit.DAYS) @Nullable
        Duration idleExpiry,

        @DefaultValue("2000") @PositiveOrZero int departedMembers) {

    enum Store {
        MEMORY,
        REDIS
    }

    long budgetBytes() {
        return budget != null
                ? budget.toBytes()
                : Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 5);
    }

    /** Groups last written before this are gone. */
    long expiredBefore(long nowMillis) {
        return idleExpiry == null ? 0 : nowMillis - idleExpiry.toMillis();
    }
}
