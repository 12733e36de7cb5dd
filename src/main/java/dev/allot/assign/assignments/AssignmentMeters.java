package dev.allot.assign.assignments;

import dev.allot.api.contract.AssignmentResponse;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** What operators see of assignments. The only label is a strategy's canonical name, never a caller's text. */
@Component
class AssignmentMeters {

    private static final Duration[] TIMES =
            Stream.of(1, 10, 100, 1000, 10_000).map(Duration::ofMillis).toArray(Duration[]::new);

    private final MeterRegistry registry;

    AssignmentMeters(MeterRegistry registry) {
        this.registry = registry;
    }

    void record(AssignmentResponse response, long strategyNanos) {
        if (response.replayed() != null) {
            registry.counter("allot.replays").increment();
            return;
        }
        String strategy = response.strategy();
        Timer.builder("allot.assign")
                .tag("strategy", strategy)
                .serviceLevelObjectives(TIMES)
                .register(registry)
                .record(strategyNanos, TimeUnit.NANOSECONDS);
        size("allot.group.members", strategy, response.metrics().balance().members());
        size("allot.group.partitions", strategy, response.metrics().balance().partitions());
        size("allot.moved.partitions", strategy, response.metrics().migration().moved());
    }

    private void size(String name, String strategy, int size) {
        DistributionSummary.builder(name)
                .tag("strategy", strategy)
                .serviceLevelObjectives(1, 10, 100, 1e3, 1e4, 1e5, 1e6)
                .register(registry)
                .record(size);
    }
}
