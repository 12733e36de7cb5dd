package dev.allot.cli;

import static java.util.Objects.requireNonNullElse;

import dev.allot.cluster.watch.ClusterHealth;
import dev.allot.cluster.watch.Figures;
import dev.allot.cluster.watch.GroupRow;
import dev.allot.diagnose.advice.Words;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One line for each of many groups. */
final class Summary {
    private Summary() {}

    static void print(ClusterHealth health, Terminal terminal) {
        String counts = health.counts().entrySet().stream()
                .filter(count -> count.getValue() > 0)
                .map(count -> Words.figure(count.getValue()) + " " + count.getKey())
                .collect(Collectors.joining(", "));
        terminal.line(
                Terminal.Style.STRONG,
                Words.plural(health.groups().size(), "group") + (counts.isEmpty() ? "" : ": " + counts));
        if (!health.groups().isEmpty()) {
            terminal.table(Stream.concat(
                            Stream.of(List.of(
                                    "group",
                                    "status",
                                    "members",
                                    "lag",
                                    "lag, s",
                                    "arrive/s",
                                    "read/s",
                                    "caught up in, s",
                                    "findings")),
                            health.groups().stream().map(Summary::line))
                    .toList());
        }
        if (health.leftOut() > 0) {
            terminal.item(
                    Terminal.Style.BAD,
                    "Left out:",
                    Words.plural(health.leftOut(), "group")
                            + ". Raise ALLOT_WATCH_MAXGROUPS or ALLOT_WATCH_MAXPARTITIONS.");
        }
    }

    private static List<String> line(GroupRow row) {
        Figures figures = row.figures();
        return List.of(
                row.groupId(),
                row.status(),
                cell(figures.members()),
                cell(figures.lag()),
                cell(figures.lagSeconds()),
                cell(figures.arrivalRate()),
                cell(figures.readRate()),
                cell(figures.catchUpSeconds()),
                requireNonNullElse(row.problem(), String.join(", ", row.findings())));
    }

    private static String cell(@Nullable Number figure) {
        return GroupCommand.cell(figure, Number::doubleValue);
    }
}
