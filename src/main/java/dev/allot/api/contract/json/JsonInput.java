package dev.allot.api.contract.json;

import dev.allot.api.contract.KnownStrategies;
import dev.allot.api.limits.Limit;
import dev.allot.api.limits.Limits;
import dev.allot.api.refusal.Faults;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;

/**
 * What the deserializers of one body share. Each test looks at the parser's current value. A value of the wrong kind is
 * reported with its pointer and skipped, so that reading goes on to find the other faults.
 */
final class JsonInput {
    final Faults faults;
    final Limits limits;
    final KnownStrategies strategies;
    final NameLists topicLists = NameLists.ofTopics(this);
    final NameLists rackLists = NameLists.ofRacks(this);

    private final byte[] body;
    private final JsonParser parser;

    private final Map<Object, Long> tallies = new HashMap<>();

    JsonInput(byte[] body, JsonParser parser, Faults faults, Limits limits, KnownStrategies strategies) {
        this.body = body;
        this.parser = parser;
        this.faults = faults;
        this.limits = limits;
        this.strategies = strategies;
    }

    static JsonInput of(DeserializationContext context) {
        return (JsonInput) context.getAttribute(JsonInput.class);
    }

    /** Adds to a sum that must stay within a limit, and returns the room that is left. */
    long tally(Object what, Limit limit, long amount) {
        long sum = tallies.merge(what, amount, Long::sum);
        limit.check(limits, sum);
        return limit.in(limits) - sum;
    }

    void fault(String detail) {
        faults.add(parser.streamReadContext().pathAsPointer().toString(), detail);
    }

    /** Reports the current value and moves past it. */
    void reject(String detail) {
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

    boolean isList() {
        return expect(parser.currentToken() == JsonToken.START_ARRAY, "a list");
    }

    boolean nextItem() {
        return parser.nextToken() != JsonToken.END_ARRAY;
    }

    String field() {
        return parser.currentName();
    }

    boolean isNull() {
        return parser.currentToken() == JsonToken.VALUE_NULL;
    }

    /** Where the current token begins among the body's bytes. Negative if the body is not in UTF-8. */
    int offset() {
        return (int) parser.currentTokenLocation().getByteOffset();
    }

    /** Moves past the list that begins here, if its bytes equal those of the body from start to end. */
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

    @Nullable
    String text() {
        return fits(String.class) ? parser.getString() : null;
    }

    /** Whether the value is of the type as it stands. Jackson would turn "2" and 2.7 into 2, and 7 into "7". */
    boolean fits(Class<?> type) {
        if (type == String.class) {
            return expect(parser.currentToken() == JsonToken.VALUE_STRING, "a string");
        } else if (type == Boolean.class) {
            return expect(parser.currentToken().isBoolean(), "true or false");
        } else if (type == Double.class) {
            return expect(parser.currentToken().isNumeric(), "a number")
                    && expect(Double.isFinite(parser.getDoubleValue()), "a finite number");
        } else if (type == Integer.class || type == Long.class) {
            return isWhole(type == Long.class ? Long.MAX_VALUE : Integer.MAX_VALUE);
        }
        return (type != List.class && !type.isArray()) || isList();
    }

    /** Some languages write every number with a point. 4.0 is no fraction. */
    private boolean isWhole(long largest) {
        if (!expect(parser.currentToken().isNumeric(), "a whole number")) {
            return false;
        }
        boolean whole = parser.currentToken() == JsonToken.VALUE_NUMBER_INT
                ? parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER
                : Math.abs(parser.getDoubleValue()) < 1e15 && parser.getDoubleValue() % 1 == 0;
        if (whole && parser.getLongValue() >= -largest && parser.getLongValue() <= largest) {
            return true;
        }
        fault("Use a whole number of at most %d.".formatted(largest));
        return false;
    }

    /** A partition's number, unboxed: there may be millions. */
    int partition() {
        boolean plain = parser.currentToken() == JsonToken.VALUE_NUMBER_INT
                && parser.getNumberType() == JsonParser.NumberType.INT;
        int number = plain || isWhole(Integer.MAX_VALUE) ? parser.getIntValue() : 0;
        if (number < 0) {
            fault("Use a partition's number: 0 or more.");
        }
        return number;
    }

    /** A number from 0 to 1e100. The bound keeps sums and ratios finite. */
    double amount() {
        double value = fits(Double.class) ? parser.getDoubleValue() : 0;
        if (value < 0 || value > 1e100) {
            fault("Use a number from 0 to 1e100.");
        }
        return Math.abs(value); // -0.0 is 0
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
                                case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
                                    Double.isFinite(parser.getDoubleValue()) ? "a number" : "NaN or infinity";
                                default -> parser.getString();
                            }));
        }
        return right;
    }
}
