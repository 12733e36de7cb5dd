package dev.allot.api.contract;

import java.util.Optional;

/** The rule for ids and names. They are never trimmed or case-folded. */
public final class Names {
    public static final int LONGEST = 255;

    private Names() {}

    /** What is wrong with a name, as a sentence. */
    public static Optional<String> fault(String name) {
        if (name.isEmpty() || (name.length() > LONGEST && name.codePointCount(0, name.length()) > LONGEST)) {
            return Optional.of("Use 1 to 255 characters.");
        }
        for (int at = 0; at < name.length(); ) {
            int character = name.codePointAt(at);
            if (Character.isISOControl(character)
                    || (character >= Character.MIN_SURROGATE && character <= Character.MAX_SURROGATE)) {
                return Optional.of("Remove U+%04X: a name cannot hold a control character or half a surrogate pair."
                        .formatted(character));
            }
            at += Character.charCount(character);
        }
        return Optional.empty();
    }
}
