package dev.allot.api.http;

import dev.allot.api.limits.Limit;
import dev.allot.api.limits.Limits;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.ActionCode;
import org.apache.tomcat.util.net.ApplicationBufferHandler;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;

/**
 * Sends an early answer whole, then reads what is left of the body. Closing on unread bytes would reset the connection,
 * and a caller that is still sending would never see why it was refused. Tomcat's own draining has no time limit, and
 * is skipped after {@code Expect: 100-continue}.
 */
@Component
class UnreadBodyValve extends ValveBase implements WebServerFactoryCustomizer<TomcatServletWebServerFactory> {
    private final Limits limits;

    UnreadBodyValve(Limits limits) {
        super(true);
        this.limits = limits;
    }

    @Override
    public void customize(TomcatServletWebServerFactory factory) {
        factory.addEngineValves(this);
    }

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
        getNext().invoke(request, response);
        org.apache.coyote.Request raw = request.getCoyoteRequest();
        boolean hasBody = raw.getContentLengthLong() > 0 || request.getHeader(HttpHeaders.TRANSFER_ENCODING) != null;
        if (hasBody
                && !raw.isFinished()
                && (response.getStatus() == HttpStatus.REQUEST_TIMEOUT.value() || !drained(raw, response))) {
            raw.action(ActionCode.DISABLE_SWALLOW_INPUT, null);
        }
    }

    private boolean drained(org.apache.coyote.Request raw, Response response) {
        TransferRate rate = new TransferRate(limits);
        ApplicationBufferHandler discard = new Discard();
        try {
            // This closes the servlet's input too, so the rest is read beneath it.
            response.finishResponse();
            while (rate.bytes() <= 2 * Limit.BODY.in(limits)) {
                if (rate.timed(() -> raw.doRead(discard)) < 0) {
                    return true;
                }
            }
            return false;
        } catch (IOException | ResponseStatusException callerLeftOrStalled) {
            return false;
        }
    }

    private static final class Discard implements ApplicationBufferHandler {
        private ByteBuffer buffer = ByteBuffer.allocate(0);

        @Override
        public void setByteBuffer(ByteBuffer buffer) {
            this.buffer = buffer;
        }

        @Override
        public ByteBuffer getByteBuffer() {
            return buffer;
        }

        @Override
        public void expand(int size) {}
    }
}
