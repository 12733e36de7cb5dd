package dev.allot.api.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.allot.api.refusal.Refusal;
import dev.allot.core.Budget;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

@Timeout(60) // The faults are waits that never end.
class ProcessorsTest {
    private static final long LARGE = 1 << 20;
    private static final int SEATS = 16;

    private final Limits limits = new Binder(new MapConfigurationPropertySource(
                    Map.of("limits.computations", "1", "limits.deadline", "1h", "limits.memory", "1GB")))
            .bindOrCreate("limits", Limits.class);

    @AutoClose
    private final Admission admission = new Admission(limits, new SimpleMeterRegistry());

    @AutoClose("shutdownNow")
    private final ExecutorService threads = Executors.newCachedThreadPool();

    private final CountDownLatch released = new CountDownLatch(1);
    private final AtomicInteger pastTheGate = new AtomicInteger();

    /** Its size is known only once it runs, as a simulation's is. */
    private CompletableFuture<String> startSlow(long bytes) {
        return startSlow(budget -> budget.reserve(Budget.Use.RESULTS, bytes));
    }

    private CompletableFuture<String> startSlow(Consumer<Budget> declare) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try (RequestBudget budget = admission.open()) {
                        return budget.inTime(() -> {
                            declare.accept(budget);
                            pastTheGate.incrementAndGet();
                            try {
                                released.await();
                            } catch (InterruptedException stopped) {
                                throw new CancellationException();
                            }
                            return "done";
                        });
                    } catch (Refusal refusal) {
                        return refusal.reason.name();
                    }
                },
                threads);
    }

    private void computeSomethingSmall() {
        try (RequestBudget budget = admission.open()) {
            assertThat(budget.inTime(() -> "small")).isEqualTo("small");
        }
    }

    @Test
    void largeWorkTakesTurnsAndTheExcessIsShedWhileSmallWorkGoesOn() {
        List<CompletableFuture<String>> calls =
                Stream.generate(() -> startSlow(LARGE)).limit(1 + SEATS + 5).toList();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> calls.stream().filter(CompletableFuture::isDone).count() == 5);
        computeSomethingSmall();
        assertThat(pastTheGate).hasValue(1);

        released.countDown();
        assertThat(calls.stream().collect(Collectors.groupingBy(CompletableFuture::join, Collectors.counting())))
                .isEqualTo(Map.of("done", 1L + SEATS, "BUSY", 5L));
    }

    @Test
    void searchesTakeTurnsApartFromSmallAndLargeWork() {
        List<CompletableFuture<String>> calls =
                List.of(startSlow(Budget::expectSearch), startSlow(Budget::expectSearch), startSlow(LARGE));
        await().until(() -> pastTheGate.get() == 2);
        computeSomethingSmall();
        assertThat(pastTheGate).hasValue(2);

        released.countDown();
        assertThat(calls.stream().map(CompletableFuture::join)).containsOnly("done");
    }

    @Test
    void workThatLookedSmallAndRunsOnLeavesItsLane() {
        CompletableFuture<String> call = startSlow(0);
        await().until(() -> pastTheGate.get() == 1);

        computeSomethingSmall();

        assertThat(call).isNotDone();
        released.countDown();
        assertThat(call.join()).isEqualTo("done");
    }

    @Test
    void aRequestThatOnlyWaitsTakesNoProcessor() {
        try (RequestBudget sampling = admission.open()) {
            sampling.reserve(Budget.Use.RESULTS, LARGE);
            sampling.inTime(() -> "first reading");
            released.countDown();

            assertThat(startSlow(LARGE).join()).isEqualTo("done");
        }
    }
}
