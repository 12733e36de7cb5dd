package dev.allot.requests;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.limits.Deadline;
import dev.allot.limits.Limits;
import dev.allot.web.Faults;
import dev.allot.web.ProblemType;
import dev.allot.web.Refusal;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.HttpOutputMessage;
import org.springframework.http.MediaType;
import org.springframework.http.converter.AbstractHttpMessageConverter;
import org.springframework.stereotype.Component;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Hands JSON bodies to their {@link BodyReader}, and words what the parser itself cannot read. */
@Component
class JsonBodyConverter extends AbstractHttpMessageConverter<Object> {
    private static final int LONGEST_TEXT = 20_000;

    // NaN and Infinity are let through so that they get a pointer, like any other bad number.
    private final JsonFactory parsers = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(LONGEST_TEXT)
                    .maxNameLength(LONGEST_TEXT)
                    .build())
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    private final Map<Class<?>, BodyReader<?>> readers = new HashMap<>();
    private final Limits limits;
    private final Deadline deadline;

    JsonBodyConverter(List<BodyReader<?>> readers, Limits limits, Deadline deadline) {
        super(MediaType.APPLICATION_JSON, new MediaType("application", "*+json"));
        readers.forEach(reader -> this.readers.put(reader.type(), reader));
        this.limits = limits;
        this.deadline = deadline;
    }

    @Override
    protected boolean supports(Class<?> type) {
        return readers.containsKey(type);
    }

    @Override
    protected Object readInternal(Class<?> type, HttpInputMessage message) throws IOException {
        String encoding = message.getHeaders().getFirst(HttpHeaders.CONTENT_ENCODING);
        if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
            throw ProblemType.UNSUPPORTED_MEDIA_TYPE.refusal("Send the body uncompressed, without Content-Encoding.");
        }
        byte[] body = readBody(message);
        return deadline.run(() -> {
            try (JsonParser parser = parsers.createParser(ObjectReadContext.empty(), body)) {
                return read(
                        requireNonNull(readers.get(type)), parser, new JsonInput(body, parser, new Faults(), limits));
            } catch (JacksonIOException e) {
                throw Refusal.invalid("", "Send the body as UTF-8 text.");
            }
        });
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

    private Object read(BodyReader<?> reader, JsonParser parser, JsonInput in) {
        Faults faults = in.faults();
        try {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw Refusal.invalid("", "The body must be a JSON object, with 'topics' and 'members'.");
            }
            Object body = reader.read(in);
            if (parser.nextToken() != null) {
                faults.add("", "Remove what follows the JSON object.");
            }
            faults.refuseIfAny();
            return body;
        } catch (StreamConstraintsException e) {
            in.fault("This text or number is far too long. Shorten it.");
        } catch (UnexpectedEndOfInputException e) {
            in.fault("The JSON ends too early. Send the whole body, and close every bracket and quote.");
        } catch (StreamReadException e) {
            TokenStreamLocation at = requireNonNullElse(e.getLocation(), parser.currentLocation());
            in.fault(
                    "This is not JSON at line %d, column %d. Check the quotes, commas and brackets there, and that the text is UTF-8."
                            .formatted(at.getLineNr(), at.getColumnNr()));
        }
        throw faults.refusal();
    }

    @Override
    public boolean canWrite(Class<?> type, @Nullable MediaType mediaType) {
        return false;
    }

    @Override
    protected void writeInternal(Object body, HttpOutputMessage message) {
        throw new UnsupportedOperationException("Jackson writes the answers.");
    }
}
