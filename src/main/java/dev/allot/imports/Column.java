package dev.allot.imports;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** A column that kafka-consumer-groups.sh prints, and what its cells look like. {@code -} is a missing value. */
enum Column {
    GROUP(1, 12, ".*"),
    TOPIC(1, 1, Shapes.NAME),
    PARTITION(1, 1, "-|\\d{1,9}"),
    LEADER_EPOCH(1, 1, Shapes.NUMBER),
    CURRENT_OFFSET(1, 1, Shapes.NUMBER),
    LOG_END_OFFSET(1, 1, Shapes.NUMBER),
    LAG(1, 1, Shapes.NUMBER),
    /** Only a client id brings spaces into it, and a UUID then follows. */
    CONSUMER_ID(1, 12, "\\S+|.*" + Shapes.UUID_ENDING),
    /** Blank for a dynamic member. */
    GROUP_INSTANCE_ID(0, 1, "|" + Shapes.NAME),
    HOST(1, 1, "-|\\S*/\\S*|[\\d.]{7,}|\\p{XDigit}*:[\\p{XDigit}:]+"),
    /** Where the last row has no line end, the shell's prompt and the next command follow it. */
    CLIENT_ID(0, 40, ".*"),
    PARTITIONS(1, 1, "\\d{1,9}"),
    /** Up to Kafka 3.9: {@code orders(0,1), audit(2)}. Some releases leave the names out. It is the last column. */
    ASSIGNMENT(1, Integer.MAX_VALUE, "(?:-|(?:" + Shapes.NAME + ")?\\().*"),
    CURRENT_EPOCH(1, 1, Shapes.NUMBER),
    /** From Kafka 4.0: {@code orders:0,1;audit:2}. */
    CURRENT_ASSIGNMENT(1, 1, Shapes.ASSIGNED),
    TARGET_EPOCH(1, 1, Shapes.NUMBER),
    TARGET_ASSIGNMENT(1, 1, Shapes.ASSIGNED),
    UPGRADED(1, 1, "-|true|false");

    static final class Shapes {
        static final String NAME = "[\\w.-]{1,249}";
        static final String NUMBER = "-|-?\\d{1,18}";
        static final String ASSIGNED = "-|" + NAME + ":[\\w.,:;-]*";
        static final String UUID_ENDING = "-\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";

        private Shapes() {}
    }

    final int fewestWords;
    final int mostWords;
    private final Pattern shape;

    Column(int fewestWords, int mostWords, String shape) {
        this.fewestWords = fewestWords;
        this.mostWords = mostWords;
        this.shape = Pattern.compile(shape);
    }

    static Optional<Column> titled(String title) {
        String name = title.toUpperCase(Locale.ROOT).replace("#", "").replace('-', '_');
        return Arrays.stream(values())
                .filter(column -> column.name().equals(name))
                .findFirst();
    }

    boolean accepts(String cell) {
        return shape.matcher(cell).matches();
    }
}
