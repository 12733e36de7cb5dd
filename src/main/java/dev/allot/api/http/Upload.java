package dev.allot.api.http;

import dev.allot.api.limits.Limit;
import dev.allot.api.limits.Limits;
import dev.allot.core.Budget;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import java.io.IOException;

/** A request's body, held to the size limit and to a least speed. Memory is reserved before the bytes are read. */
final class Upload extends ServletInputStream {
    /** The densest JSON, a list of one-digit numbers, takes this much while it is read. */
    private static final int MEMORY_PER_BYTE = 16;

    /** Beyond twice its size, no body takes more than this: the limits on claims, names and racks stop it first. */
    private static final long MOST_EXPANSION = 96 << 20;

    private final ServletInputStream body;
    private final long declaredLength;
    private final Limits limits;
    private final Budget budget;
    private final TransferRate rate;
    private long bytesCovered;

    Upload(ServletInputStream body, long declaredLength, Limits limits, Budget budget) {
        this.body = body;
        this.declaredLength = declaredLength;
        this.limits = limits;
        this.budget = budget;
        rate = new TransferRate(limits);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        // A chunked body declares no length, so its reservation grows as it comes.
        long expected = Math.max(declaredLength, rate.bytes());
        if (expected > bytesCovered) {
            Limit.BODY.check(limits, expected);
            bytesCovered = expected;
            budget.reserve(
                    Budget.Use.REQUEST, Math.min(MEMORY_PER_BYTE * bytesCovered, MOST_EXPANSION + 2 * bytesCovered));
        }
        return rate.timed(() -> body.read(buffer, offset, length));
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public boolean isFinished() {
        return body.isFinished();
    }

    @Override
    public boolean isReady() {
        return body.isReady();
    }

    @Override
    public void setReadListener(ReadListener listener) {
        body.setReadListener(listener);
    }
}
