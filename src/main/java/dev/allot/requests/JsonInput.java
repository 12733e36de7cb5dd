package dev.allot.requests;

import dev.allot.contract.Names;
import dev.allot.limits.Limit;
import dev.allot.limits.Limits;
import dev.allot.web.Faults;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.SerializableString;

/**
 * A strict cursor over streaming JSON. Each read looks at the current value. A value of the wrong kind is reported with
 * its pointer and skipped, and the read gives null, so that reading goes on to find the other faults.
 */
public final class JsonInput {
    private final byte[] body;
    private final JsonParser parser;
    private final Faults faults;
    private final Limits limits;

    JsonInput(byte[] body, JsonParser parser, Faults faults, Limits limits) {
        this.body = body;
        this.parser = parser;
        this.faults = faults;
        this.limits = limits;
    }

    public Faults faults() {
        return faults;
    }

    Limits limits() {
        return limits;
    }

    public String pointer() {
        return parser.streamReadContext().pathAsPointer().toString();
    }

    public void fault(String detail) {
        faults.add(pointer(), detail);
    }

    /** Reports the current value and moves past it. */
    public void reject(String detail) {
        fault(detail);
        skip();
    }

    private void skip() {
        for (int open = parser.currentToken().isStructStart() ? 1 : 0; open > 0; ) {
            Limit.NESTING.check(limits, parser.streamReadContext().getNestingDepth());
            JsonToken token = parser.nextToken();
            open += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        }
    }

    /**
     * Reads an object with fixed fields. The reader gets the name of each that is known and not null.
     *
     * @return whether it was an object
     */
    public boolean fields(List<String> known, List<String> required, Consumer<String> reader) {
        if (!isObject()) {
            return false;
        }
        long seen = 0;
        long given = 0;
        for (String field = nextKey(); field != null; field = nextKey()) {
            int index = known.indexOf(field);
            if (index < 0) {
                reject("There is no such field. Use one of: " + String.join(", ", known) + ".");
            } else if ((seen >> index & 1) != 0) {
                rejectRepeatedKey();
            } else {
                seen |= 1L << index;
                if (!isNull()) {
                    given |= 1L << index;
                    reader.accept(field);
                }
            }
        }
        for (String field : required) {
            if ((given >> known.indexOf(field) & 1) == 0) {
                faults.add(pointer() + "/" + field, "Add '" + field + "': it is required.");
            }
        }
        return true;
    }

    void rejectRepeatedKey() {
        reject("This key appears twice in its object. Keep one.");
    }

    boolean isObject() {
        return expect(parser.currentToken() == JsonToken.START_OBJECT, "an object");
    }

    /** Moves to the next value of an object and returns its key, or null at the end. */
    @Nullable
    String nextKey() {
        String key = parser.nextName();
        if (key != null) {
            parser.nextToken();
        }
        return key;
    }

    /** The same, but quicker if the key is the guess. It then returns the guess's own string. */
    @Nullable
    String nextKey(SerializableString guess) {
        boolean guessed = parser.nextName(guess);
        if (parser.currentToken() != JsonToken.PROPERTY_NAME) {
            return null;
        }
        String key = guessed ? guess.getValue() : parser.currentName();
        parser.nextToken();
        return key;
    }

    public boolean isList() {
        return expect(parser.currentToken() == JsonToken.START_ARRAY, "a list");
    }

    public boolean nextItem() {
        return parser.nextToken() != JsonToken.END_ARRAY;
    }

    boolean isNull() {
        return parser.currentToken() == JsonToken.VALUE_NULL;
    }

    /** Where the current token begins among the body's bytes. Negative if the body is not in UTF-8. */
    int offset() {
        return (int) parser.currentTokenLocation().getByteOffset();
    }

    /** Moves past the list that begins here if its bytes repeat an earlier stretch. That halves the time for its strings. */
    boolean skipIfRepeats(int start, int end) {
        int here = offset();
        boolean repeats = start >= 0
                && end - start <= body.length - here
                && Arrays.equals(body, start, end, body, here, here + end - start);
        if (repeats) {
            parser.skipChildren();
        }
        return repeats;
    }

    public @Nullable String text() {
        return expect(parser.currentToken() == JsonToken.VALUE_STRING, "a string") ? parser.getString() : null;
    }

    /** A string that passes a check, which says what is wrong with it if anything. */
    public @Nullable String text(Function<String, Optional<String>> check) {
        String text = text();
        Optional<String> wrong = text == null ? Optional.empty() : check.apply(text);
        wrong.ifPresent(this::fault);
        return wrong.isEmpty() ? text : null;
    }

    public @Nullable String name() {
        return text(Names::fault);
    }

    public @Nullable Boolean flag() {
        return expect(parser.currentToken().isBoolean(), "true or false") ? parser.getBooleanValue() : null;
    }

    public @Nullable Long whole(long min, long max) {
        if (!expect(parser.currentToken().isNumeric(), "a whole number")) {
            return null;
        }
        Long value = null;
        if (parser.currentToken() == JsonToken.VALUE_NUMBER_INT) {
            value = parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER ? null : parser.getLongValue();
        } else if (Math.abs(parser.getDoubleValue()) < 1e15 && parser.getDoubleValue() % 1 == 0) {
            // Some languages write every number with a point. 4.0 is no fraction.
            value = (long) parser.getDoubleValue();
        }
        if (value == null || value < min || value > max) {
            fault("Use a whole number from %d to %d.".formatted(min, max));
            return null;
        }
        return value;
    }

    /** A whole number, 0 or more, or -1 after a fault. It is not boxed: there may be millions. */
    public int count() {
        if (parser.currentToken() == JsonToken.VALUE_NUMBER_INT
                && parser.getNumberType() == JsonParser.NumberType.INT
                && parser.getIntValue() >= 0) {
            return parser.getIntValue();
        }
        Long value = whole(0, Integer.MAX_VALUE);
        return value == null ? -1 : value.intValue();
    }

    /** A number in a range, or {@code min} after a fault. */
    double number(double min, double max, String range) {
        if (!expect(parser.currentToken().isNumeric(), "a number")) {
            return min;
        }
        double value = parser.getDoubleValue();
        if (value >= min && value <= max) {
            return value == 0 ? 0 : value; // -0.0 is 0
        }
        fault("Use a number " + range + ".");
        return min;
    }

    private boolean expect(boolean right, String kind) {
        if (!right) {
            reject("Use %s here, not %s."
                    .formatted(
                            kind,
                            switch (parser.currentToken()) {
                                case START_OBJECT -> "an object";
                                case START_ARRAY -> "a list";
                                case VALUE_STRING -> "a string";
                                case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> "a number";
                                default -> parser.getString();
                            }));
        }
        return right;
    }
}
