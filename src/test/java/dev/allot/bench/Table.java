package dev.allot.bench;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints a Markdown table row by row. */
final class Table {
    private Table() {}

    static void head(String... columns) {
        System.out.println();
        row((Object[]) columns);
        System.out.println("|---".repeat(columns.length) + "|");
    }

    static void row(Object... cells) {
        System.out.println(Stream.of(cells)
                .map(cell -> cell instanceof Double number ? figure(number) : cell.toString())
                .collect(Collectors.joining(" | ", "| ", " |")));
    }

    /** About three significant digits. */
    static String figure(double number) {
        return String.format(
                Locale.ROOT,
                number >= 100 || number == 0 ? "%,.0f" : number >= 10 ? "%.1f" : number >= 0.1 ? "%.2f" : "%.4f",
                number);
    }

    static double median(double[] values) {
        return quantile(values, 0.5);
    }

    static double quantile(double[] values, double share) {
        return Arrays.stream(values).sorted().toArray()[Math.min(values.length - 1, (int) (share * values.length))];
    }
}
