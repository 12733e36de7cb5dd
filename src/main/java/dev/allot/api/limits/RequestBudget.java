package dev.allot.api.limits;

import dev.allot.api.refusal.Reason;
import dev.allot.core.Budget;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One request's lease on the shared memory and processors, and its deadline. Not for several threads. */
public final class RequestBudget implements Budget, AutoCloseable {
    /** A request this small never waits for memory. Few of them compute at once, which bounds their sum. */
    static final long FREE_BYTES = 512 << 10;

    private final Admission admission;
    private final long[] bytesByUse = new long[Use.values().length];
    private long estimate;
    private boolean mayHoldMemory;
    private boolean openEnded;

    /** Set only while the request computes. Waiting for a caller, Redis or a cluster takes no processor. */
    private Processors.@Nullable Turn turn;

    private Processors.@Nullable Turn lastTurn;

    RequestBudget(Admission admission) {
        this.admission = admission;
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // The ordinal only indexes an array of this class.
    public void reserve(Use use, long bytes) {
        if (bytes == bytesByUse[use.ordinal()]) {
            return;
        }
        estimate += bytes - bytesByUse[use.ordinal()];
        bytesByUse[use.ordinal()] = bytes;
        if (turn != null) {
            admission.checkFits(estimate);
            turn.slowTo(lane());
        }
        resize(estimate <= FREE_BYTES ? 0 : estimate);
    }

    @Override
    public void expectSearch() {
        openEnded = true;
        if (turn != null) {
            turn.slowTo(lane());
        }
    }

    @Override
    public <T> T waitFor(Supplier<T> other) {
        return turn == null ? other.get() : turn.aside(other);
    }

    @Override
    public <T> T inTime(Supplier<T> work) {
        // FutureTask delivers a cancel's interrupt before run() returns, so it cannot hit the thread's next request.
        FutureTask<T> task = new FutureTask<>(work::get);
        Processors.Turn mine = admission.processors.new Turn(task, lastTurn);
        turn = mine;
        try (mine) {
            mine.begin(lane());
            task.run();
            return task.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e.getCause());
        } catch (CancellationException | InterruptedException e) {
            Thread.interrupted();
            throw admission.processors.outOfTime();
        } finally {
            lastTurn = mine;
            turn = null;
        }
    }

    private Lane lane() {
        return Lane.of(estimate, openEnded);
    }

    @Override
    public void close() {
        resize(0);
    }

    private void resize(long bytes) {
        mayHoldMemory |= bytes > 0;
        // It waits without a processor, which those that hold the memory may need.
        if (mayHoldMemory && !admission.tryResize(this, bytes) && !waitFor(() -> admission.awaitResize(this, bytes))) {
            throw Reason.BUSY.refusal("Other large requests hold the memory that this one needs. Try again shortly.");
        }
    }
}
