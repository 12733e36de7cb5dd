package dev.allot.api.contract;

import com.google.re2j.Pattern;
import java.util.Deque;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A quick test for the plain text that every match of a pattern must contain. For {@code orders-(eu|us).*}, a name must
 * contain "orders-", and also "eu" or "us". That takes a small part of the time that RE2/J takes to match, and rules
 * out most topics. For a pattern with syntax that this class does not follow, every name passes.
 */
final class PatternPrefilter {
    @SuppressWarnings("UnnecessaryLambda") // both() recognises it by its identity.
    private static final Predicate<String> ANYTHING = name -> true;

    private static final String IGNORE_CASE = "(?i)";

    /**
     * Tokens that change how their neighbours are read: flags, named groups, quoted text, numbered escapes and the
     * like.
     */
    private static final Pattern OBSCURE = Pattern.compile("\\(\\?[^:]|\\\\[0-9QpPx]|\\[:");

    private final Deque<String> tokens;
    private final boolean ignoresCase;

    private PatternPrefilter(String pattern, boolean ignoresCase) {
        tokens = Patterns.tokens(pattern);
        this.ignoresCase = ignoresCase;
    }

    /** Passes every name that a valid pattern matches. */
    static Predicate<String> of(String pattern) {
        boolean ignoresCase = pattern.startsWith(IGNORE_CASE);
        String rest = ignoresCase ? pattern.substring(IGNORE_CASE.length()) : pattern;
        if (OBSCURE.matcher(rest).find()) {
            return ANYTHING;
        }
        Predicate<String> prefilter = new PatternPrefilter(rest, ignoresCase).alternatives();
        // RE2 folds some letters beyond ASCII onto plain ones.
        return ignoresCase ? name -> prefilter.test(name.toLowerCase(Locale.ROOT)) || !isAscii(name) : prefilter;
    }

    private Predicate<String> alternatives() {
        Predicate<String> any = sequence();
        while (skip("|")) {
            any = any.or(sequence());
        }
        return any;
    }

    private Predicate<String> sequence() {
        Predicate<String> all = ANYTHING;
        StringBuilder run = new StringBuilder();
        while (!tokens.isEmpty() && !at("|") && !at(")")) {
            String token = tokens.remove();
            Predicate<String> group = token.equals("(") ? group() : ANYTHING;
            String text = textOf(token);
            boolean repeated = skipRepeats();
            if (text != null && !repeated) {
                run.append(ignoresCase ? text.toLowerCase(Locale.ROOT) : text);
            } else {
                all = both(both(all, containing(run)), repeated ? ANYTHING : group);
                run.setLength(0);
            }
        }
        return both(all, containing(run));
    }

    private Predicate<String> group() {
        if (skip("?")) {
            skip(":");
        }
        Predicate<String> inside = alternatives();
        skip(")");
        return inside;
    }

    private boolean skipRepeats() {
        int before = tokens.size();
        while (!tokens.isEmpty() && "*+?{".indexOf(tokens.element().charAt(0)) >= 0) {
            tokens.remove();
        }
        return tokens.size() < before;
    }

    /** The character that a token stands for, if it is one that topic names are made of. */
    private static @Nullable String textOf(String token) {
        if (token.equals("\\.") || token.equals("\\-")) {
            return token.substring(1);
        }
        char first = token.charAt(0);
        return first < 128 && (Character.isLetterOrDigit(first) || first == '-' || first == '_') ? token : null;
    }

    private static Predicate<String> containing(StringBuilder run) {
        String text = run.toString();
        return text.isEmpty() ? ANYTHING : name -> name.contains(text);
    }

    private static Predicate<String> both(Predicate<String> one, Predicate<String> other) {
        return one.equals(ANYTHING) ? other : other.equals(ANYTHING) ? one : one.and(other);
    }

    private static boolean isAscii(String name) {
        for (int at = 0; at < name.length(); at++) {
            if (name.charAt(at) >= 128) {
                return false;
            }
        }
        return true;
    }

    private boolean at(String token) {
        return token.equals(tokens.peek());
    }

    private boolean skip(String token) {
        return at(token) && tokens.remove(token);
    }
}
