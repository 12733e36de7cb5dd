package dev.allot.api.contract.json;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.CrossChecked;
import dev.allot.api.contract.GroupRequest;
import dev.allot.api.contract.Inspection;
import dev.allot.api.contract.KnownStrategies;
import dev.allot.api.limits.Limits;
import dev.allot.api.refusal.Faults;
import dev.allot.api.refusal.Refusal;
import dev.allot.core.Budget;
import org.springframework.stereotype.Component;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * From a body's bytes to a valid request: Jackson binds it and Bean Validation checks it. One refusal has all faults.
 */
@Component
public class RequestReader {
    private static final int LONGEST_TEXT = 20_000;

    // NaN and Infinity are let through so that they get a pointer, like any other bad number.
    private final JsonMapper json = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(LONGEST_TEXT)
                            .maxNameLength(LONGEST_TEXT)
                            .build())
                    .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                    .build())
            .disable(DeserializationFeature.WRAP_EXCEPTIONS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .addModule(StrictRecord.module())
            .build();
    private final Constraints constraints = new Constraints();
    private final KnownStrategies strategies;
    private final Limits limits;

    public RequestReader(KnownStrategies strategies, Limits limits) {
        this.strategies = strategies;
        this.limits = limits;
    }

    /** Only a group waits for its turn at a processor. A heartbeat must not queue behind computations. */
    public <T extends CrossChecked> T read(byte[] body, Class<T> type, Budget budget) {
        return (isGroup(type) ? budget : Budget.UNLIMITED).inTime(() -> {
            Faults faults = new Faults();
            T request = bind(body, type, faults);
            constraints.check(request, new Inspection(strategies, limits, faults), faults);
            faults.refuseIfAny();
            return request;
        });
    }

    private static boolean isGroup(Class<?> type) {
        return GroupRequest.class.isAssignableFrom(type);
    }

    private <T> T bind(byte[] body, Class<T> type, Faults faults) {
        try (JsonParser parser = json.createParser(body)) {
            JsonInput in = new JsonInput(body, parser, faults, limits, strategies);
            try {
                if (parser.nextToken() != JsonToken.START_OBJECT) {
                    throw Refusal.invalid(
                            "",
                            "The body must be a JSON object%s."
                                    .formatted(isGroup(type) ? ", with 'topics' and 'members'" : ""));
                }
                T request =
                        json.readerFor(type).withAttribute(JsonInput.class, in).readValue(parser);
                if (parser.nextToken() != null) {
                    faults.add("", "Remove what follows the JSON object.");
                }
                return request;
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
        } catch (JacksonIOException e) {
            throw Refusal.invalid("", "Send the body as UTF-8 text.");
        }
    }
}
