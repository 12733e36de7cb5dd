package dev.allot.diagnose.imports;

import dev.allot.api.refusal.Fault;
import dev.allot.api.refusal.Refusal;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A line of pasted text, without what terminals, chats and wikis add to it. */
record Line(int number, String text) {
    /** Colours and other escape sequences, code marks, and characters of no width. */
    private static final Pattern INVISIBLE = Pattern.compile("(?:\\e|\\^\\[)\\[[\\d;?]*+[A-Za-z]|[`\\uFEFF\\u200B]");

    private static final Pattern PADDING = Pattern.compile("[\\h&&[^\\t ]]|&nbsp;");
    /** Most lines have nothing that the two patterns above could match, and this says so in one quick pass. */
    private static final Pattern PLAIN = Pattern.compile("[ -%'-\\]_a-~]*+");

    private static final Pattern QUOTATION = Pattern.compile("^[\\s>]++");
    private static final Pattern STRING = Pattern.compile("\"([^\"]*+)\",?");
    private static final Pattern COMMENT = Pattern.compile("^(?:#++|//|--|\\*|;)\\s[\\s>]*+");

    /** Up to Kafka 1.0 nothing parts a long id from its host. */
    private static final Pattern ID_AT_HOST = Pattern.compile(Column.Shapes.UUID_ENDING + "(?=/)");

    /** A remark after a row begins with an arrow, a comment's mark or, after a gap, a bracket. */
    private static final Pattern NOTE = Pattern.compile("\\s(?:<[-=<]|[-=]{1,9}>|[←⬅👈]|(?://|#|--)\\s|\\s\\(\\p{L})");

    /** Each remark has one of these, which are far quicker to look for. */
    private static final List<String> NOTE_SIGNS = List.of("<", ">", "←", "⬅", "👈", "//", "#", "--", "(");

    /** A run of offsets, or a member's id before its host: not even a log line has those. */
    private static final Pattern CELLS = Pattern.compile("\\s\\d++(?:[\\s|]++(?:-|\\d++)){3}(?:\\s|$)|"
            + Column.Shapes.UUID_ENDING + "[\\s|]++(?:[^\\s|]++[\\s|]++)?/\\d");

    static Line of(int number, String raw) {
        String text = raw;
        if (!PLAIN.matcher(raw).matches()) {
            text = INVISIBLE.matcher(text).replaceAll("");
            text = PADDING.matcher(text).replaceAll(" ").replace('│', '|');
        }
        text = QUOTATION.matcher(text).replaceFirst("").strip();
        Matcher string = STRING.matcher(text);
        text = string.matches() ? string.group(1).strip() : text;
        boolean hasHostApart =
                text.indexOf('/') == text.lastIndexOf('/') && (text.contains(" /") || !text.contains("/"));
        return new Line(number, hasHostApart ? text : ID_AT_HOST.matcher(text).replaceAll("$0 "));
    }

    String uncommented() {
        return COMMENT.matcher(text).replaceFirst("");
    }

    /** Without a comment's mark before it or a remark after it. */
    String bare() {
        String bare = uncommented();
        Matcher note = NOTE.matcher(bare);
        return NOTE_SIGNS.stream().anyMatch(bare::contains) && note.find() && !hasCells(bare.substring(note.start()))
                ? bare.substring(0, note.start()).strip()
                : bare;
    }

    static boolean hasCells(String text) {
        return CELLS.matcher(text).find();
    }

    Refusal fault(String detail) {
        return fault(number, detail);
    }

    /** The first fault ends the import: what damaged one row has mostly damaged the rest. */
    static Refusal fault(int number, String detail) {
        return Refusal.invalid(List.of(new Fault("", "Line %d: %s".formatted(number, detail), number)));
    }
}
