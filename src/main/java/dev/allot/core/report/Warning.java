package dev.allot.core.report;

import java.util.Collection;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Something that did not stop the answer but deserves a look.
 *
 * @param code What kind of thing it is. More codes may be added.
 * @param message A sentence with a few examples and the total.
 */
public record Warning(String code, String message) {
    private static final int EXAMPLES = 3;

    /** A warning that ends with the first few of the examples, or nothing if there are none. */
    public static Optional<Warning> about(String code, String subject, Collection<String> examples) {
        return examples.isEmpty()
                ? Optional.empty()
                : Optional.of(about(code, subject, examples.stream(), examples.size()));
    }

    public static Warning about(String code, String subject, Stream<String> examples, long total) {
        return new Warning(code, "%s: %s.".formatted(subject, list(examples, total)));
    }

    /** Such as {@code a, b, c, … (7 in all)}. */
    public static String list(Stream<String> examples, long total) {
        return examples.limit(EXAMPLES).collect(Collectors.joining(", ")) + (total > EXAMPLES ? ", …" : "") + " ("
                + total + " in all)";
    }
}
