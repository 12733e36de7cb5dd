package dev.allot.imports;

import dev.allot.core.Cancellation;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A table's header, which reads the lines below it.
 *
 * <p>Cells may hold spaces or be blank, and a chat may have collapsed the padding, so neither splitting nor column
 * positions will do. Every way to share a line's words among the columns is tried. The reading whose cells agree best
 * wins, then the one best aligned with the header. If two still tie, the line is ambiguous.
 */
final class Header {
    private static final Pattern WORD = Pattern.compile("\\S+");
    private static final Pattern SPACING = Pattern.compile("\\s+");

    /** No row has more words than its member has topics, with a few besides. */
    private static final int MOST_WORDS = 50_000;

    private final List<Column> columns = new ArrayList<>();
    private final List<Integer> starts = new ArrayList<>();

    /** Nothing unless the line is the header of an offsets or a members view. */
    static Optional<Header> of(String line) {
        Header header = new Header();
        for (Iterator<MatchResult> words = WORD.matcher(line).results().iterator(); words.hasNext(); ) {
            MatchResult word = words.next();
            Optional<Column> column = Column.titled(word.group()).filter(titled -> !header.has(titled));
            if (column.isEmpty()) {
                return Optional.empty();
            }
            header.columns.add(column.get());
            header.starts.add(word.start());
        }
        boolean complete = header.has(Column.CONSUMER_ID)
                && header.has(Column.CLIENT_ID)
                && (header.has(Column.PARTITIONS) || (header.has(Column.TOPIC) && header.has(Column.PARTITION)));
        return complete ? Optional.of(header) : Optional.empty();
    }

    boolean has(Column column) {
        return columns.contains(column);
    }

    /** The best readings of a line: none if it is no row, and several if it is ambiguous. */
    List<Row> read(String line) {
        Search search = new Search(line);
        search.fill(0, 0, 0);
        return search.best;
    }

    private final class Search {
        private final String line;
        private final List<MatchResult> words;
        private final Map<Column, String> cells = new EnumMap<>(Column.class);
        private final List<Row> best = new ArrayList<>();
        private int bestScore;

        Search(String line) {
            this.line = line;
            words = WORD.matcher(line).results().limit(MOST_WORDS).toList();
        }

        /** As deep as the header has columns. */
        void fill(int index, int firstWord, int aligned) {
            Cancellation.check();
            if (index == columns.size()) {
                offer(aligned);
                return;
            }
            Column column = columns.get(index);
            int left = words.size() - firstWord;
            int fewest = index == columns.size() - 1 ? Math.max(left, column.fewestWords) : column.fewestWords;
            for (int count = fewest; count <= Math.min(left, column.mostWords); count++) {
                String cell = count == 0
                        ? ""
                        : line.substring(
                                words.get(firstWord).start(),
                                words.get(firstWord + count - 1).end());
                if (column.accepts(cell)) {
                    cells.put(
                            column,
                            count > 1 && cell.contains("\t")
                                    ? SPACING.matcher(cell).replaceAll(" ")
                                    : cell);
                    fill(
                            index + 1,
                            firstWord + count,
                            aligned + (count > 0 && words.get(firstWord).start() == starts.get(index) ? 1 : 0));
                }
            }
        }

        private void offer(int aligned) {
            Row row = new Row(new EnumMap<>(cells));
            int plausibility = row.plausibility();
            // A few columns line up by chance even in collapsed text.
            int score = 2 * plausibility
                    + (aligned
                                    == cells.values().stream()
                                            .filter(cell -> !cell.isEmpty())
                                            .count()
                            ? 1
                            : 0);
            if (plausibility > 0 && score >= bestScore) {
                if (score > bestScore) {
                    best.clear();
                }
                bestScore = score;
                best.add(row);
            }
        }
    }
}
