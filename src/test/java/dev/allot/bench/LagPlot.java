package dev.allot.bench;

import dev.allot.plugin.Scenario;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Lag over time, as SVG: a panel for each kind of traffic, and a line for each seed and assignor. */
final class LagPlot {
    private static final int WIDTH = 250;
    private static final int HEIGHT = 190;
    private static final int LEFT = 62;
    private static final int TOP = 62;
    private static final int GAP = 30;
    private static final String KAFKA = "#c2410c";
    private static final String OURS = "#1d4ed8";

    private record Line(Scenario scenario, int seed, String colour) {}

    private final List<Integer> percents = new ArrayList<>();
    private final Map<Line, List<Long>> lags = new LinkedHashMap<>();
    private final StringBuilder svg = new StringBuilder();

    /** One second's figures. */
    void add(int percent, List<Race> races) {
        percents.add(percent);
        for (Race race : races) {
            add(
                    new Line(race.scenario(), race.seed(), KAFKA),
                    race.groups().get(0).lag());
            add(
                    new Line(race.scenario(), race.seed(), OURS),
                    race.groups().get(1).lag());
        }
    }

    private void add(Line line, long lag) {
        lags.computeIfAbsent(line, key -> new ArrayList<>()).add(lag);
    }

    String svg() {
        List<Scenario> scenarios =
                lags.keySet().stream().map(Line::scenario).distinct().toList();
        int width = LEFT + scenarios.size() * (WIDTH + GAP) - 10;
        long top =
                (lags.values().stream().flatMap(List::stream).max(Long::compare).orElseThrow() / 10_000 + 1) * 10_000;
        write(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %1$d %2$d' font-family='sans-serif' font-size='11'>",
                width, TOP + HEIGHT + 58);
        write("<rect width='100%%' height='100%%' fill='white'/>");
        write(
                "<text x='%d' y='22' font-size='14'>Lag in records while the input rises: <tspan fill='%s'>Kafka's cooperative-sticky</tspan> and <tspan fill='%s'>Allot, self-balancing</tspan></text>",
                LEFT, KAFKA, OURS);
        for (long lag = 0; lag <= top; lag += 10_000) {
            write(
                    "<text x='%d' y='%d' text-anchor='end'>%,d</text>",
                    LEFT - 8, TOP + HEIGHT - HEIGHT * lag / top + 4, lag);
        }
        for (int panel = 0; panel < scenarios.size(); panel++) {
            write("<g transform='translate(%d %d)'>", LEFT + panel * (WIDTH + GAP), TOP);
            panel(scenarios.get(panel), top);
            write("</g>");
        }
        write(
                "<text x='%d' y='%d' text-anchor='middle'>%d seconds, in which the input rises in steps to these shares of the group's capacity. One line for each seed.</text>",
                width / 2, TOP + HEIGHT + 42, percents.size());
        write("</svg>");
        return svg.toString();
    }

    private void panel(Scenario scenario, long top) {
        write("<text y='-10'>%s</text>", scenario.label);
        for (long lag = 0; lag <= top; lag += 10_000) {
            write("<path d='M0 %dh%d' stroke='#e5e5e5'/>", HEIGHT - HEIGHT * lag / top, WIDTH);
        }
        for (int percent : List.of(30, 50, 70, 90, 100)) {
            int x = WIDTH * percents.indexOf(percent) / percents.size();
            write("<path d='M%d 0v%d' stroke='#e5e5e5'/>", x, HEIGHT + 4);
            write("<text x='%d' y='%d' text-anchor='middle'>%d%%</text>", x, HEIGHT + 18, percent);
        }
        lags.forEach((line, values) -> {
            if (line.scenario == scenario) {
                String points = IntStream.range(0, values.size())
                        .filter(second -> second % 3 == 0)
                        .mapToObj(second -> String.format(
                                Locale.ROOT,
                                "%.1f,%.1f",
                                1.0 * WIDTH * second / values.size(),
                                HEIGHT - 1.0 * HEIGHT * values.get(second) / top))
                        .collect(Collectors.joining(" "));
                write("<polyline fill='none' stroke='%s' stroke-width='1.5' points='%s'/>", line.colour, points);
            }
        });
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void write(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
