package dev.allot.api.http;

import dev.allot.api.limits.Limits;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import org.apache.catalina.connector.ClientAbortException;
import org.springframework.web.server.ResponseStatusException;

/**
 * A response, held to a least speed so that a slow reader cannot keep its request's memory.
 *
 * <p>It also ignores the flush with which Spring ends each answer. A small answer then leaves in one write, with its
 * length, and not as two chunks.
 */
final class Download extends HttpServletResponseWrapper {
    private final TransferRate rate;

    Download(HttpServletResponse response, Limits limits) {
        super(response);
        rate = new TransferRate(limits);
    }

    @Override
    public void flushBuffer() {}

    @Override
    public ServletOutputStream getOutputStream() throws IOException {
        ServletOutputStream out = super.getOutputStream();
        return new ServletOutputStream() {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                try {
                    rate.timed(() -> {
                        out.write(bytes, offset, length);
                        return length;
                    });
                } catch (ResponseStatusException tooSlow) {
                    throw new ClientAbortException(tooSlow);
                }
            }

            @Override
            public void write(int oneByte) throws IOException {
                out.write(oneByte);
            }

            @Override
            public boolean isReady() {
                return out.isReady();
            }

            @Override
            public void setWriteListener(WriteListener listener) {
                out.setWriteListener(listener);
            }
        };
    }
}
