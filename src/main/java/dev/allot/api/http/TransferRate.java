package dev.allot.api.http;

import dev.allot.api.limits.Limits;
import java.io.IOException;
import java.net.SocketTimeoutException;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** Holds a body to a least average speed. Only time spent waiting for the caller counts against it. */
final class TransferRate {
    interface Transfer {
        /** The number of bytes, or -1 at the end. */
        int call() throws IOException;
    }

    private final Limits limits;
    private long bytes;
    private long nanosWaited;

    TransferRate(Limits limits) {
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

    private static ResponseStatusException tooSlow() {
        return new ResponseStatusException(HttpStatus.REQUEST_TIMEOUT);
    }
}
