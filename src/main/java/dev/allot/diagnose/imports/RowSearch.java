package dev.allot.diagnose.imports;

import dev.allot.core.Cancellation;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Divides a line that has only spaces between its cells.
 *
 * <p>Cells may hold spaces or be blank, and a chat may have collapsed the padding, so neither splitting nor column
 * positions will do. Every way to share the words among the columns is tried. The reading whose cells agree best wins,
 * then one that is aligned with the header. If two still tie, the line is ambiguous.
 */
final class RowSearch {
    private static final Pattern SPACING = Pattern.compile("\\s+");

    /** No row has more words than its member has topics, with a few besides. */
    private static final int MOST_WORDS = 50_000;

    /** How often the search may go over a line, which keeps it linear whatever the header. */
    private static final int MOST_PASSES = 500;

    private final List<Column> columns;
    private final List<Integer> starts;
    private final String line;
    private final List<MatchResult> words;
    private final Row row = new Row();
    private final List<Row> best = new ArrayList<>();
    private int bestScore;
    private long charactersLeft;

    RowSearch(List<Column> columns, List<Integer> starts, String line) {
        this.columns = columns;
        this.starts = starts;
        this.line = line;
        words = Header.WORD.matcher(line).results().limit(MOST_WORDS).toList();
        charactersLeft = (long) MOST_PASSES * line.length();
    }

    List<Row> best() {
        fill(0, 0, true);
        return charactersLeft < 0 ? List.of() : best;
    }

    /** As deep as the header has columns. */
    private void fill(int index, int firstWord, boolean aligned) {
        Cancellation.check();
        if (index == columns.size()) {
            offer(aligned);
            return;
        }
        Column column = columns.get(index);
        int left = words.size() - firstWord;
        int fewest = index == columns.size() - 1 ? Math.max(left, column.fewestWords) : column.fewestWords;
        for (int count = fewest; count <= Math.min(left, column.mostWords) && charactersLeft >= 0; count++) {
            String cell = count == 0
                    ? ""
                    : line.substring(
                            words.get(firstWord).start(),
                            words.get(firstWord + count - 1).end());
            charactersLeft -= cell.length() + 1;
            if (column.accepts(cell)) {
                row.cells()
                        .put(column, cell.contains("\t") ? SPACING.matcher(cell).replaceAll(" ") : cell);
                fill(
                        index + 1,
                        firstWord + count,
                        aligned && (count == 0 || words.get(firstWord).start() == starts.get(index)));
            }
        }
    }

    private void offer(boolean aligned) {
        charactersLeft -= line.length();
        int plausibility = row.plausibility();
        int score = 2 * plausibility + (aligned ? 1 : 0);
        if (plausibility > 0 && score >= bestScore) {
            if (score > bestScore) {
                best.clear();
            }
            bestScore = score;
            best.add(new Row(new EnumMap<>(row.cells())));
        }
    }
}
