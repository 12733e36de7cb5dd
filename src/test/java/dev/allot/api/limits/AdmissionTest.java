package dev.allot.api.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.allot.api.refusal.Refusal;
import dev.allot.core.Budget;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

@Timeout(60) // The faults are waits that never end.
class AdmissionTest {
    private static final long MIB = 1 << 20;

    private final Limits limits = new Binder(new MapConfigurationPropertySource(
                    Map.of("limits.memory", "100MB", "limits.admission-wait", "1h", "limits.computations", "1")))
            .bindOrCreate("limits", Limits.class);

    @AutoClose
    private final Admission admission = new Admission(limits, new SimpleMeterRegistry());

    @AutoClose("shutdownNow")
    private final ExecutorService threads = Executors.newCachedThreadPool();

    private RequestBudget holding(long mib) {
        RequestBudget request = admission.open();
        request.reserve(Budget.Use.REQUEST, mib * MIB);
        return request;
    }

    /** Returns once the request waits for it. */
    private CompletableFuture<Void> waitingFor(RequestBudget request, long mib) {
        CompletableFuture<Thread> thread = new CompletableFuture<>();
        CompletableFuture<Void> call = CompletableFuture.runAsync(
                () -> {
                    thread.complete(Thread.currentThread());
                    request.reserve(Budget.Use.SOLVER, mib * MIB);
                },
                threads);
        await().until(() -> thread.join().getState() == Thread.State.TIMED_WAITING);
        assertThat(call).isNotDone();
        return call;
    }

    @Test
    void ofTwoThatNeedEachOthersMemoryTheLaterGivesWay() {
        RequestBudget first = holding(40);
        RequestBudget second = holding(40);
        CompletableFuture<Void> growing = waitingFor(first, 30);

        assertThatThrownBy(() -> second.reserve(Budget.Use.SOLVER, 30 * MIB)).isInstanceOf(Refusal.class);
        second.close();
        growing.join();
        assertThat(admission.used()).isEqualTo(70 * MIB);
    }

    @Test
    void theLaterGivesWayEvenIfItWaitedFirst() {
        RequestBudget first = holding(40);
        RequestBudget second = holding(40);
        CompletableFuture<Void> later = waitingFor(second, 30);
        CompletableFuture<Void> earlier = waitingFor(first, 30);

        assertThatThrownBy(later::join).hasCauseInstanceOf(Refusal.class);
        second.close();
        earlier.join();
    }

    @Test
    void newcomersDoNotTakeTheRoomThatAnEarlierOneWaitsFor() {
        List<RequestBudget> crowd = Stream.generate(() -> holding(4)).limit(20).toList();
        CompletableFuture<Void> growing = waitingFor(crowd.get(0), 16);
        CompletableFuture<Void> newcomer = waitingFor(admission.open(), 4);

        crowd.subList(1, 3).forEach(RequestBudget::close);
        growing.join();
        newcomer.join();
    }

    @Test
    void oneThatWaitsForMemoryLetsItsHolderCompute() {
        RequestBudget holder = holding(80);
        CompletableFuture<Thread> thread = new CompletableFuture<>();
        CompletableFuture<String> late = CompletableFuture.supplyAsync(
                () -> {
                    RequestBudget request = admission.open();
                    return request.inTime(() -> {
                        thread.complete(Thread.currentThread());
                        request.reserve(Budget.Use.RESULTS, 20 * MIB);
                        return "late";
                    });
                },
                threads);
        await().until(() -> thread.join().getState() == Thread.State.TIMED_WAITING);

        assertThat(holder.inTime(() -> "holder")).isEqualTo("holder");
        holder.close();
        assertThat(late.join()).isEqualTo("late");
    }

    @Test
    void modestRequestsPassAmongLargeOnes() {
        holding(45);
        holding(45);
        holding(5);
        holding(5);

        assertThat(admission.used()).isEqualTo(100 * MIB);
    }
}
