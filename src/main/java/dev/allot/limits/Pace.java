package dev.allot.limits;

import dev.allot.web.ProblemType;
import dev.allot.web.Refusal;
import java.io.IOException;
import java.net.SocketTimeoutException;

/** Holds a body to a least average speed. Only time spent waiting for the caller counts against it. */
final class Pace {
    interface Transfer {
        /** The number of bytes, or -1 at the end. */
        int call() throws IOException;
    }

    private final Limits limits;
    private long bytes;
    private long nanosWaited;

    Pace(Limits limits) {
        this.limits = limits;
    }

    int timed(Transfer transfer) throws IOException {
        long start = System.nanoTime();
        int count;
        try {
            count = transfer.call();
        } catch (IOException e) {
            if (e instanceof SocketTimeoutException || e.getCause() instanceof SocketTimeoutException) {
                throw tooSlow();
            }
            throw e;
        }
        nanosWaited += System.nanoTime() - start;
        bytes += Math.max(0, count);
        if (count > 0
                && nanosWaited
                        > limits.uploadGrace().toNanos()
                                + 1e9 * bytes / limits.uploadRate().toBytes()) {
            throw tooSlow();
        }
        return count;
    }

    long bytes() {
        return bytes;
    }

    private Refusal tooSlow() {
        return ProblemType.UPLOAD_TOO_SLOW.refusal(
                "The body stalled, or came slower than %d KiB a second (allot.limits.upload-rate)."
                        .formatted(limits.uploadRate().toKilobytes()));
    }
}
