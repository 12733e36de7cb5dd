package dev.allot.diagnose.imports;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's header: its columns in their order, and how the lines below it are divided. */
final class Header {
    /** What a table shows, which follows from its columns. */
    enum View {
        OFFSETS,
        MEMBERS,
        STATE,
        /** It says nothing of who reads what, as the output of a reset. */
        OTHER
    }

    static final Pattern WORD = Pattern.compile(Column.Shapes.PLACEHOLDER + "\\S*|\\S+");

    /** A cell and its delimiter. It may be quoted, as a spreadsheet saves it. */
    private static final List<Pattern> DELIMITED = Stream.of("|", ",", ";")
            .map(mark -> Pattern.compile("\\G(?:\\s*+\"([^\"]*+)\"\\s*+|([^#]*+))(?:[#]|$)".replace("#", mark)))
            .toList();

    /** A frame, a bullet or a comment's mark, which the rows may have too. */
    private static final Pattern MARGIN = Pattern.compile("^[^\\p{L}\\d\\s\"]*+");

    /** Every header that matters has one of these words. It spares other lines the search for titles. */
    private static final Pattern KEY_TITLE = Pattern.compile("(?i)topic|partition|assignment|balancer");

    /** Delimiters leave no doubt where these begin and end, so they may hold anything. */
    private static final Set<Column> FREE_TEXT = EnumSet.of(Column.CONSUMER_ID, Column.MEMBER_ID, Column.HOST);

    /** A tool joins a title's words with hyphens or with spaces, never with both. */
    private static final Pattern SPACED_TITLE = Pattern.compile("[#*]*+\\p{L}++(?:\\s++(?:%|\\(?\\p{L}++[)*]*+)){1,2}");

    /** They stand for columns that were cut off. */
    private static final Pattern DOTS_AT_END = Pattern.compile("\\s(?:\\.{2,9}|…)$");

    private static final int LONGEST = 10_000;
    private static final int MOST_COLUMNS = 40;
    private static final int LONGEST_TITLE_IN_WORDS = 3;

    private final String margin;
    private final @Nullable Pattern delimited;
    private final List<Column> columns = new ArrayList<>();
    private final Map<String, Column> accepted = new HashMap<>();
    private final List<Integer> starts = new ArrayList<>();
    private final Set<Column> present = EnumSet.noneOf(Column.class);

    private Header(String line, @Nullable Pattern delimited) {
        this.delimited = delimited;
        margin = MARGIN.matcher(line).results().findFirst().orElseThrow().group();
        String text = DOTS_AT_END.matcher(withoutMargin(line)).replaceFirst("");
        if (delimited == null) {
            readTitles(text);
        } else {
            List<String> titles = cells(delimited, text);
            while (!titles.isEmpty() && titles.get(titles.size() - 1).isEmpty()) {
                titles.remove(titles.size() - 1);
            }
            titles.forEach(title -> columns.add(Column.titled(title).orElse(Column.UNKNOWN)));
        }
        present.addAll(columns);
    }

    /** Nothing unless the line is mostly known titles. */
    static Optional<Header> of(String line) {
        return line.length() > LONGEST || !KEY_TITLE.matcher(line).find()
                ? Optional.empty()
                : Stream.concat(
                                DELIMITED.stream().map(delimited -> new Header(line, delimited)),
                                Stream.of(line).map(spaced -> new Header(spaced, null)))
                        .filter(Header::isHeader)
                        .findFirst();
    }

    /** Whether the line could be what a terminal broke off the end of a header. */
    static boolean isEndOfOne(String line) {
        List<Column> titles = line.length() > LONGEST ? List.of() : new Header(line, null).columns;
        return !titles.isEmpty()
                && !titles.subList(titles.size() > 1 ? 1 : 0, titles.size()).contains(Column.UNKNOWN);
    }

    private void readTitles(String text) {
        List<MatchResult> words =
                WORD.matcher(text).results().limit(2 * MOST_COLUMNS).toList();
        for (int first = 0, count; first < words.size(); first += count) {
            Column column = Column.UNKNOWN;
            count = 1;
            for (int tried = 1; tried <= Math.min(LONGEST_TITLE_IN_WORDS, words.size() - first); tried++) {
                String title = text.substring(
                        words.get(first).start(), words.get(first + tried - 1).end());
                Optional<Column> known =
                        tried == 1 || SPACED_TITLE.matcher(title).matches() ? Column.titled(title) : Optional.empty();
                if (known.isPresent()) {
                    column = known.get();
                    count = tried;
                }
            }
            columns.add(column);
            starts.add(words.get(first).start());
        }
    }

    private boolean isHeader() {
        int unknown = Collections.frequency(columns, Column.UNKNOWN);
        int known = columns.size() - unknown;
        return columns.size() <= MOST_COLUMNS
                && known >= Math.max(2 * unknown, view() == View.OTHER ? 3 : 2)
                && present.stream()
                        .allMatch(column -> column.mayRepeat() || Collections.frequency(columns, column) == 1);
    }

    boolean has(Column... any) {
        return !Collections.disjoint(present, Arrays.asList(any));
    }

    boolean showsOffsets() {
        return has(Column.COMMITTED, Column.END, Column.LAG);
    }

    boolean showsOwners() {
        return has(Column.CONSUMER_ID, Column.MEMBER_ID, Column.HOST);
    }

    View view() {
        if (has(Column.TOPIC) && has(Column.PARTITION) && (showsOffsets() || showsOwners())) {
            return View.OFFSETS;
        }
        if (showsOwners() && has(Column.PARTITIONS, Column.ASSIGNMENT, Column.CURRENT_ASSIGNMENT)) {
            return View.MEMBERS;
        }
        return has(Column.ASSIGNOR) ? View.STATE : View.OTHER;
    }

    /** The best readings of a line: none if it is no row, and several if it is ambiguous. */
    List<Row> read(String line) {
        String text = withoutMargin(line);
        if (delimited == null) {
            Row plain = plainRow(text);
            return plain != null ? List.of(plain) : new RowSearch(columns, starts, text).best();
        }
        List<String> cells = cells(delimited, text);
        Row row = new Row();
        for (int index = 0; index < Math.min(columns.size(), cells.size()); index++) {
            Column column = columns.get(index);
            String cell = cells.get(index).isEmpty() ? "-" : cells.get(index);
            if (!column.accepts(cell) && !FREE_TEXT.contains(column)) {
                return List.of();
            }
            row.cells().put(column, cell);
        }
        return cells.size() < columns.size() ? List.of() : List.of(row);
    }

    /** Nearly every row has one word in each cell, and then needs no search. */
    private @Nullable Row plainRow(String text) {
        StringTokenizer words = new StringTokenizer(text);
        Row row = new Row();
        for (Column column : columns) {
            if (!words.hasMoreTokens()) {
                return null;
            }
            String cell = words.nextToken();
            // The same ids and hosts come again and again, and their patterns are the slowest.
            boolean isKnown = FREE_TEXT.contains(column) && Objects.equals(accepted.get(cell), column);
            if (cell.startsWith("<") || (!isKnown && !column.accepts(cell))) {
                return null;
            } else if (!isKnown && FREE_TEXT.contains(column)) {
                accepted.put(cell, column);
            }
            row.cells().put(column, cell);
        }
        // Where an instance id may be blank, the same words could be shared out in another way.
        return !words.hasMoreTokens() && row.plausibility() > (has(Column.INSTANCE_ID) ? 3 : 0) ? row : null;
    }

    private String withoutMargin(String line) {
        return line.startsWith(margin) ? line.substring(margin.length()).stripLeading() : line;
    }

    private static List<String> cells(Pattern delimited, String text) {
        List<String> cells = new ArrayList<>();
        Matcher cell = delimited.matcher(text);
        for (boolean more = true; more && cells.size() <= MOST_COLUMNS && cell.find(); ) {
            int group = cell.group(1) == null ? 2 : 1;
            cells.add(cell.group(group).strip());
            more = cell.end() < text.length() || cell.end(group) + (group == 1 ? 1 : 0) < cell.end();
        }
        return cells;
    }
}
