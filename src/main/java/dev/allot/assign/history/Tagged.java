package dev.allot.assign.history;

import static java.util.Objects.requireNonNull;

import dev.allot.api.contract.Records;
import dev.allot.core.group.Holdings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The values of stored format 2. Each value begins with a number whose low four bits are its kind. The other bits hold
 * a length, an index or a small value.
 *
 * <p>A record is written as the fields that are present, each tagged with its name, so a new optional field needs no
 * new format. Each text, list of texts and {@link Holdings} gets the next index once it has been written, and a repeat
 * is written as only that index. So 10,000 members that read the same topics store the list once.
 */
final class Tagged {
    // These numbers are stored.
    private static final int NULL = 0;
    private static final int REPEAT = 1;
    private static final int FLAG = 2;
    private static final int INT = 3;
    private static final int LONG = 4;
    private static final int DECIMAL = 5;
    private static final int DECIMALS = 6;
    private static final int TEXT = 7;
    private static final int TEXTS = 8;
    private static final int HOLDINGS = 9;
    private static final int LIST = 10;
    private static final int FIELDS = 11;

    private Tagged() {}

    /** Equal values give equal bytes. */
    static byte[] write(Object value) {
        Writer writer = new Writer();
        writer.write(value);
        return writer.out.toArray();
    }

    /** Records come back as maps, for {@link Records#create}. */
    static Map<?, ?> read(byte[] bytes) {
        return (Map<?, ?>) requireNonNull(new ValueReader(new ByteReader(bytes), new ArrayList<>()).read());
    }

    private static final class Writer {
        final ByteWriter out = new ByteWriter();
        private final Map<Object, Integer> numbers = new HashMap<>();
        /** Thousands of members share one long list, which is then hashed once. */
        private final IdentityHashMap<Object, Integer> numbersOfLists = new IdentityHashMap<>();

        void write(@Nullable Object value) {
            if (value == null) {
                head(NULL, 0);
            } else if (value instanceof String text) {
                once(text, TEXT, () -> out.text(text));
            } else if (value instanceof List<?> list) {
                write(list);
            } else if (value instanceof Record record) {
                write(Records.fields(record));
            } else if (value instanceof Map<?, ?> fields) {
                head(FIELDS, fields.size());
                fields.forEach((name, field) -> {
                    write(name);
                    write(field);
                });
            } else if (value instanceof Holdings holdings) {
                once(holdings, HOLDINGS, () -> out.holdings(holdings));
            } else if (value instanceof Boolean flag) {
                head(FLAG, flag ? 1 : 0);
            } else if (value instanceof Integer number) {
                head(INT, Integer.toUnsignedLong(number));
            } else if (value instanceof Long number) {
                head(LONG, 0);
                out.number(number);
            } else if (value instanceof Double number) {
                head(DECIMAL, 0);
                out.decimal(number);
            } else {
                head(DECIMALS, ((double[]) value).length);
                Arrays.stream((double[]) value).forEach(out::decimal);
            }
        }

        private void write(List<?> list) {
            Integer number = numbersOfLists.get(list);
            if (number != null) {
                head(REPEAT, number);
            } else if (list.stream().allMatch(item -> item == null || item instanceof String)) {
                numbersOfLists.put(list, once(list, TEXTS, () -> out.list(list, this::write)));
            } else {
                head(LIST, 0);
                out.list(list, this::write);
            }
        }

        private int once(Object value, int kind, Runnable content) {
            Integer number = numbers.get(value);
            if (number != null) {
                head(REPEAT, number);
                return number;
            }
            head(kind, 0);
            content.run();
            numbers.put(value, numbers.size());
            return numbers.size() - 1;
        }

        private void head(int kind, long rest) {
            out.number(rest << 4 | kind);
        }
    }

    private record ValueReader(ByteReader in, List<Object> numbered) {
        @Nullable
        Object read() {
            long head = in.number();
            int rest = (int) (head >> 4);
            return switch ((int) (head & 15)) {
                case NULL -> null;
                case REPEAT -> numbered.get(rest);
                case FLAG -> rest != 0;
                case INT -> rest;
                case LONG -> in.number();
                case DECIMAL -> in.decimal();
                case DECIMALS -> in.decimals(rest);
                case TEXT -> number(in.text());
                case TEXTS -> number(in.<@Nullable Object>list(this::read));
                case HOLDINGS -> number(in.holdings());
                case LIST -> in.<@Nullable Object>list(this::read);
                case FIELDS -> fields(rest);
                default -> throw new IllegalStateException("A stored value is of no known kind.");
            };
        }

        private Object number(Object value) {
            numbered.add(value);
            return value;
        }

        private Map<Object, Object> fields(int count) {
            Map<Object, Object> fields = new LinkedHashMap<>();
            while (fields.size() < count) {
                fields.put(read(), read());
            }
            return fields;
        }
    }
}
