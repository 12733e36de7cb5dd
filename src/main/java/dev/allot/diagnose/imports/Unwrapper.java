package dev.allot.diagnose.imports;

import dev.allot.core.Cancellation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Rejoins the tables that a terminal broke at one column. Every row must come in as many pieces as its header, and the
 * header must come out with known titles alone. Otherwise the table is left as it is, to be refused.
 *
 * @param gap 0 if the longest piece reaches the edge, or 1 if the spaces at the ends of all pieces were lost
 */
record Unwrapper(int gap) {
    /** No terminal is wider. */
    private static final int WIDEST = 500;

    Stream<String> rejoin(Stream<String> text) {
        List<String> lines = text.toList();
        List<String> whole = new ArrayList<>();
        for (int at = 0, end; at < lines.size(); at = end) {
            int pieces = piecesOfHeader(lines, at);
            end = at + pieces;
            while (pieces > 1 && end < lines.size() && !lines.get(end).isBlank() && !isHeader(lines.get(end))) {
                end += pieces;
            }
            end = Math.min(end, lines.size());
            whole.addAll(pieces > 1 ? rejoin(lines.subList(at, end), pieces) : lines.subList(at, end));
        }
        return whole.stream();
    }

    private static int piecesOfHeader(List<String> lines, int at) {
        int pieces = 1;
        while (isHeader(lines.get(at))
                && at + pieces < lines.size()
                && Header.isEndOfOne(lines.get(at + pieces).strip())) {
            pieces++;
        }
        return pieces;
    }

    private static boolean isHeader(String line) {
        Cancellation.check();
        return Header.of(line.strip()).isPresent();
    }

    private List<String> rejoin(List<String> table, int pieces) {
        int width = gap
                + IntStream.range(0, table.size())
                        .filter(at -> at % pieces < pieces - 1)
                        .map(at -> table.get(at).length())
                        .max()
                        .orElseThrow();
        if (table.size() % pieces != 0 || width > WIDEST) {
            return table;
        }
        List<String> rows = IntStream.range(0, table.size() / pieces)
                .mapToObj(row -> table.subList(row * pieces, (row + 1) * pieces).stream()
                        .map(piece -> piece + " ".repeat(Math.max(0, width - piece.length())))
                        .collect(Collectors.joining()))
                .toList();
        return Header.of(rows.get(0).strip())
                        .filter(header -> !header.has(Column.UNKNOWN))
                        .isPresent()
                ? rows
                : table;
    }
}
