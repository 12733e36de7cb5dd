package dev.allot.assign.fleet;

import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.PositiveOrZero;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.hibernate.validator.constraints.time.DurationMax;
import org.hibernate.validator.constraints.time.DurationMin;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.validation.annotation.Validated;

/** The settings under {@code allot.fleets}. docs/workers.md says what each is for. */
@Validated
@ConfigurationProperties("allot.fleets")
record FleetSettings(
        @DefaultValue("15s") @DurationMin(seconds = 1) @DurationMax(hours = 1) @DurationUnit(ChronoUnit.SECONDS)
        Duration lease,

        @DefaultValue("1000") @PositiveOrZero int maxFleets,
        @DefaultValue("100000") @Positive int maxSize,

        @DefaultValue("7d") @DurationMin(seconds = 1) @DurationUnit(ChronoUnit.DAYS)
        Duration idleExpiry) {}
