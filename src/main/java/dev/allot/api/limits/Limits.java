package dev.allot.api.limits;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.Positive;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;
import org.springframework.validation.annotation.Validated;

/** The settings under {@code allot.limits}. docs/operations.md says what each is for. */
@Validated
@ConfigurationProperties("allot.limits")
public record Limits(
        @DefaultValue("64MB") DataSize body,
        @DefaultValue("20000") @Positive int members,
        @DefaultValue("20000") @Positive int topics,
        @DefaultValue("2000000") @Positive @Max(100_000_000) int partitions,
        @DefaultValue("4000000") @Positive int claims,
        @DefaultValue("4000000") @Positive int subscriptions,
        @DefaultValue("20000") @Positive int racks,
        @DefaultValue("500000") @Positive int replicas,
        @DefaultValue("16") @Min(8) int nesting,
        @DefaultValue("2000") @Positive int patternSize,
        @DefaultValue("10000") @Positive int events,
        @DefaultValue("15000000") @Positive int whatIf,
        @DefaultValue("10s") Duration deadline,
        @Nullable DataSize memory,
        @Positive @Nullable Integer computations,
        @DefaultValue("2s") Duration admissionWait,
        @DefaultValue("5s") Duration uploadGrace,
        @DefaultValue("256KB") DataSize uploadRate,
        @DefaultValue("10s") Duration clusterTimeout,
        @DefaultValue("2") @Positive int assignorThreads) {

    /** What all requests in flight may take together. */
    long memoryBytes() {
        return memory != null ? memory.toBytes() : Runtime.getRuntime().maxMemory() * 2 / 5;
    }

    int computationsAtOnce() {
        return computations != null
                ? computations
                : Math.max(2, Runtime.getRuntime().availableProcessors());
    }
}
