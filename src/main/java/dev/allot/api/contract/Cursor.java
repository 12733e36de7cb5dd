package dev.allot.api.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.allot.api.refusal.Refusal;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Where a page ended, in a form that needs no escaping in a URL. */
public final class Cursor {
    private Cursor() {}

    public static String of(Object last) {
        return Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(last.toString().getBytes(UTF_8));
    }

    /** The id that the page before ended with. It is empty for the first page. */
    public static String text(@Nullable String cursor) {
        try {
            return new String(Base64.getUrlDecoder().decode(requireNonNullElse(cursor, "")), UTF_8);
        } catch (IllegalArgumentException e) {
            throw notOurs();
        }
    }

    /** The generation that the page before ended with. For the first page it is above every generation. */
    public static long number(@Nullable String cursor) {
        String text = text(cursor);
        if (!text.matches("\\d{0,15}")) {
            throw notOurs();
        }
        return text.isEmpty() ? Long.MAX_VALUE : Long.parseLong(text);
    }

    public static Refusal notOurs() {
        return Refusal.invalid("", "'cursor' must be the 'next' of the page before, unchanged.");
    }
}
