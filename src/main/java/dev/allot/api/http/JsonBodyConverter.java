package dev.allot.api.http;

import dev.allot.api.contract.CrossChecked;
import dev.allot.api.contract.json.RequestReader;
import dev.allot.core.Budget;
import jakarta.servlet.http.HttpServletRequest;
import java.io.DataInputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.HttpOutputMessage;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.converter.AbstractHttpMessageConverter;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;

/** Hands JSON bodies to the {@link RequestReader}. */
@Component
class JsonBodyConverter extends AbstractHttpMessageConverter<CrossChecked> {
    private final RequestReader reader;
    /** A proxy for the request at hand. */
    private final HttpServletRequest request;

    JsonBodyConverter(RequestReader reader, HttpServletRequest request) {
        super(MediaType.APPLICATION_JSON, new MediaType("application", "*+json"));
        this.reader = reader;
        this.request = request;
    }

    @Override
    protected boolean supports(Class<?> type) {
        return CrossChecked.class.isAssignableFrom(type);
    }

    @Override
    protected CrossChecked readInternal(Class<? extends CrossChecked> type, HttpInputMessage message)
            throws IOException {
        String encoding = message.getHeaders().getFirst(HttpHeaders.CONTENT_ENCODING);
        if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
            throw new ResponseStatusException(HttpStatus.UNSUPPORTED_MEDIA_TYPE);
        }
        return reader.read(readBody(message), type, (Budget) request.getAttribute(AdmissionFilter.BUDGET));
    }

    /** A known length saves a copy. Spring has peeked at the body by now, so that length has passed the limits. */
    private static byte[] readBody(HttpInputMessage message) throws IOException {
        long length = message.getHeaders().getContentLength();
        if (length < 0) {
            return message.getBody().readAllBytes();
        }
        byte[] body = new byte[Math.toIntExact(length)];
        new DataInputStream(message.getBody()).readFully(body);
        return body;
    }

    @Override
    public boolean canWrite(Class<?> type, @Nullable MediaType mediaType) {
        return false;
    }

    @Override
    protected void writeInternal(CrossChecked body, HttpOutputMessage message) {
        throw new UnsupportedOperationException("Jackson writes the answers.");
    }
}
