package dev.allot.api.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.allot.core.Cancellation;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Checks and matches subscription patterns. RE2 matches in linear time, but compiling is unbounded and cannot be
 * interrupted.
 */
public final class Patterns {
    /**
     * One token: quoted text, flags, an escape, a class, a counted repeat with its larger bound, or any other
     * character.
     */
    private static final Pattern TOKEN = Pattern.compile(
            "(?s)(\\\\Q.*?(?:\\\\E|$))|\\(\\?[imsU-]*\\)|\\\\[pPx]\\{[^}]*\\}|\\\\.|\\[\\^?\\]?(?:\\[:\\^?[a-z]+:\\]|\\\\.|[^\\]])*\\]|\\{(\\d{1,4})(?:,(\\d{1,4})?)?\\}|.");

    /** Tokens that match nothing, so that a repeat after one applies to the item before it. */
    private static final Pattern INVISIBLE = Pattern.compile("\\(\\?[imsU-]*\\)|\\\\Q\\\\E");

    private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[msU]*i");

    /** RE2/J 1.8 never returns from folding the case of U+1C80 to U+1C88, alone or within a range. */
    private static final Pattern UNFOLDABLE = Pattern.compile("[\\x{1C80}-\\x{10FFFF}]|\\\\x\\{");

    private Patterns() {}

    /** Whether a whole name matches a pattern that has no fault. */
    public static Predicate<String> matcher(String pattern) {
        Pattern compiled = Pattern.compile(pattern);
        return PatternPrefilter.of(pattern).and(name -> {
            Cancellation.check();
            return compiled.matches(name);
        });
    }

    static Deque<String> tokens(String pattern) {
        Deque<String> tokens = new ArrayDeque<>();
        for (Matcher token = TOKEN.matcher(pattern); token.find(); ) {
            tokens.add(token.group());
        }
        return tokens;
    }

    /** What is wrong with a pattern, as a sentence. */
    static Optional<String> fault(String pattern, int largest) {
        Cancellation.check();
        if (pattern.isEmpty()) {
            return Optional.of("An empty pattern matches no topic. Write one, or leave it out.");
        }
        if (!UTF_8.newEncoder().canEncode(pattern)) {
            return Optional.of("Remove the half of a surrogate pair from this pattern.");
        }
        if (pattern.length() > largest || expandedSize(pattern, largest) > largest) {
            return Optional.of(
                    "With its repeats written out, this pattern is longer than %d (allot.limits.pattern-size). Simplify it."
                            .formatted(largest));
        }
        if (IGNORES_CASE.matcher(pattern).find() && UNFOLDABLE.matcher(pattern).find()) {
            return Optional.of(
                    "A pattern that ignores case cannot hold \\x{…} or characters from U+1C80 on. Spell out both cases instead.");
        }
        try {
            Pattern.compile(pattern);
            return Optional.empty();
        } catch (PatternSyntaxException e) {
            return Optional.of("This is not an RE2 pattern: %s. For every topic that begins with 'log', write 'log.*'."
                    .formatted(e.getDescription()));
        }
    }

    /** Counts tokens, each as often as the repeats around it copy it. Stops once the count is past the largest. */
    private static long expandedSize(String pattern, int largest) {
        Deque<Long> sizeAtOpenGroups = new ArrayDeque<>();
        long size = 0;
        long lastItem = 0;
        for (Matcher token = TOKEN.matcher(pattern); size <= largest && token.find(); ) {
            if (token.group(2) != null) {
                long copies = Math.max(1, Long.parseLong(requireNonNullElse(token.group(3), token.group(2))));

                long added = lastItem * (copies - 1) + copies;
                size += added;
                lastItem += added;
                continue;
            }
            if (INVISIBLE.matches(token.group())) {
                continue;
            }
            size += token.group(1) == null ? 1 : token.group().length();
            switch (token.group()) {
                case "(" -> sizeAtOpenGroups.push(size - 1);
                case ")" -> lastItem = size - (sizeAtOpenGroups.isEmpty() ? 0 : sizeAtOpenGroups.pop());
                case "*", "+", "?" -> lastItem++;
                default -> lastItem = 1;
            }
        }
        return size;
    }
}
