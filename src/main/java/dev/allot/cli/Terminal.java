package dev.allot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;

/**
 * Where a command reads and writes. Whatever is printed is stripped of control characters, so users' text stays text.
 */
final class Terminal {
    private static final int WIDTH = 100;

    enum Style {
        PLAIN(""),
        STRONG("1"),
        BAD("1;31"),
        GOOD("1;32"),
        SETTING("36");

        private final String code;

        Style(String code) {
            this.code = code;
        }
    }

    final InputStream in;
    final PrintWriter out;
    final PrintWriter err;
    private final boolean colour;

    Terminal(InputStream in, PrintWriter out, PrintWriter err, boolean colour) {
        this.in = in;
        this.out = out;
        this.err = err;
        this.colour = colour;
    }

    static Terminal ofProcess() {
        PrintWriter out = new PrintWriter(new OutputStreamWriter(System.out, UTF_8));
        return new Terminal(
                System.in,
                out,
                new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true),
                CommandLine.Help.Ansi.AUTO.enabled());
    }

    void complain(String text) {
        err.println(printable(text));
        err.flush();
    }

    void heading(String text) {
        out.println();
        line(Style.STRONG, text);
    }

    void line(Style style, String text) {
        out.println(styled(style, printable(text)));
    }

    /** A paragraph whose later lines are indented as far as its label reaches. */
    void item(Style style, String label, String text) {
        StringBuilder line = new StringBuilder(styled(style, printable(label)));
        int column = label.length();
        for (String word : printable(text).split(" ", -1)) {
            if (column + word.length() >= WIDTH && column > label.length()) {
                line.append(System.lineSeparator()).append(" ".repeat(label.length()));
                column = label.length();
            }
            line.append(' ').append(word);
            column += word.length() + 1;
        }
        out.println(line);
    }

    /** The first row has the titles. A column with nothing below its title is left out, and figures align right. */
    void table(List<List<String>> rows) {
        int[] widths = new int[rows.get(0).size()];
        boolean[] figures = new boolean[widths.length];
        for (int index = 0; index < widths.length; index++) {
            int column = index;
            if (rows.stream().skip(1).anyMatch(row -> !row.get(column).isEmpty())) {
                widths[column] = rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow();
                figures[column] = column > 0
                        && rows.stream()
                                .skip(1)
                                .allMatch(row -> row.get(column).matches("[\\d,]*(\\.\\d+| to [\\d,]+)?"));
            }
        }
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                if (widths[column] > 0) {
                    line.append(
                            ("  %" + (figures[column] ? "" : "-") + widths[column] + "s").formatted(row.get(column)));
                }
            }
            line(Style.PLAIN, line.toString().stripTrailing());
        }
    }

    private String styled(Style style, String text) {
        return colour && style != Style.PLAIN ? "\033[" + style.code + "m" + text + "\033[0m" : text;
    }

    /** Marks that reverse the direction of text go too. */
    private static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069]", "\uFFFD");
    }
}
