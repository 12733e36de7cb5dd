package dev.allot.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.allot.api.contract.ComparisonRequest;
import dev.allot.api.refusal.Refusal;
import dev.allot.cluster.watch.ClusterHealth;
import dev.allot.cluster.watch.GroupRow;
import dev.allot.core.Budget;
import dev.allot.core.group.Group;
import dev.allot.core.report.Balance;
import dev.allot.core.report.HostBalance;
import dev.allot.core.report.Locality;
import dev.allot.core.report.Metrics;
import dev.allot.core.report.Migration;
import dev.allot.core.report.Warning;
import dev.allot.diagnose.advice.Finding;
import dev.allot.diagnose.advice.Recommendation;
import dev.allot.diagnose.advice.Trouble;
import dev.allot.diagnose.advice.Words;
import dev.allot.diagnose.evidence.Evidence;
import dev.allot.diagnose.whatif.ComparisonResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "compare",
        description = "Say what is wrong with a group, and what to do.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            "",
            "Exit status: 0, or 1 for a finding under --fail-on, 2 for bad input, 3 if the cluster cannot be read."
        })
final class CompareCommand extends GroupCommand<ComparisonRequest, ComparisonResponse> {
    private final Set<String> failOn = new HashSet<>();

    @Option(names = "--strategy", paramLabel = "NAME", split = ",", description = "Compare only these.")
    List<String> strategies = List.of();

    @Option(
            names = "--all-groups",
            description =
                    "Print one line for each group, worst first. A cluster is read for 15 seconds, or as --sample says.")
    boolean allGroups;

    /** What --json prints for a paste of several groups: the summary, and each one's comparison by its id. */
    record Several(@JsonUnwrapped ClusterHealth summary, Map<String, ComparisonResponse> comparisons) {}

    CompareCommand(Terminal terminal) {
        super(terminal, ComparisonRequest.class);
    }

    @Option(
            names = "--fail-on",
            paramLabel = "CODE",
            split = ",",
            description = "Exit with 1 on these findings, or on 'any'.")
    List<String> codes = List.of();

    @Override
    public Integer call() {
        List<String> known = Stream.of(Trouble.values()).map(Trouble::code).toList();
        for (String given : codes) {
            String code = given.strip().toLowerCase(Locale.ROOT);
            if (!code.equals("any") && !known.contains(code)) {
                throw Refusal.invalid(
                        "",
                        "--fail-on knows no finding '%s'. Use any, or some of: %s."
                                .formatted(given, String.join(", ", known)));
            }
            failOn.addAll(code.equals("any") ? known : List.of(code));
        }
        return super.call();
    }

    @Override
    int run(UseCases useCases) {
        if (allGroups && source.group != null) {
            throw Refusal.invalid("", "Give --group or --all-groups, not both.");
        }
        if (allGroups && source.server != null) {
            return summarize(source.survey(useCases, terminal), useCases);
        }
        List<Source.Body> bodies = source.read(useCases, terminal);
        return allGroups || bodies.size() > 1 ? runAll(bodies, useCases) : run(bodies, useCases);
    }

    private int runAll(List<Source.Body> bodies, UseCases useCases) {
        List<GroupRow> rows = new ArrayList<>();
        Map<String, ComparisonResponse> answers = new TreeMap<>();
        Map<String, Runnable> printers = new HashMap<>();
        for (Source.Body body : bodies) {
            String id = requireNonNullElse(body.groupId(), "");
            ComparisonRequest request = request(body, useCases);
            ComparisonResponse answer = answer(request, useCases);
            Group group = useCases.assigner.resolve(request.group(), Budget.UNLIMITED);
            rows.add(GroupRow.of(id, new Evidence(request.group(), group), answer.findings()));
            answers.put(id, answer);
            printers.put(id, () -> print(body, request, answer));
        }
        ClusterHealth summary = ClusterHealth.of(rows);
        if (allGroups) {
            return summarize(summary, useCases);
        }
        if (json) {
            terminal.out.println(useCases.json.writeValueAsString(new Several(summary, answers)));
        } else {
            Summary.print(summary, terminal);
            for (GroupRow row : summary.groups()) {
                terminal.out.println();
                requireNonNull(printers.get(row.groupId())).run();
            }
        }
        return answers.values().stream().mapToInt(this::status).max().orElse(0);
    }

    /** A group that could not be read or judged counts as unclear. */
    private int summarize(ClusterHealth summary, UseCases useCases) {
        if (json) {
            terminal.out.println(useCases.json.writeValueAsString(summary));
        } else {
            Summary.print(summary, terminal);
        }
        boolean fails = summary.groups().stream()
                .flatMap(row -> Stream.concat(row.findings().stream(), Stream.of(row.status())))
                .anyMatch(failOn::contains);
        return fails || (summary.leftOut() > 0 && failOn.contains(Trouble.UNCLEAR.code())) ? Commands.FOUND : 0;
    }

    @Override
    void amend(ObjectNode body) {
        if (!strategies.isEmpty()) {
            strategies.stream().map(GroupCommand::strategyFor).forEach(body.putArray("strategies")::add);
        }
    }

    @Override
    ComparisonResponse answer(ComparisonRequest request, UseCases useCases) {
        return useCases.comparer.compare(request, Budget.UNLIMITED);
    }

    @Override
    int status(ComparisonResponse answer) {
        return answer.findings().stream().anyMatch(finding -> failOn.contains(finding.code())) ? Commands.FOUND : 0;
    }

    @Override
    void print(ComparisonRequest request, ComparisonResponse answer) {
        if (answer.current() != null) {
            printTable(
                    "Now, busiest first",
                    MemberRows.columns(request.group()),
                    MemberRows.of(request.group(), answer.current().assignment()));
        }
        terminal.heading("Findings");
        answer.findings().forEach(this::printFinding);
        if (answer.findings().isEmpty()) {
            terminal.line(Terminal.Style.GOOD, "  None.");
        }
        printRecommendation(answer.recommendation());
        if (!request.group().members().isEmpty()) {
            printStrategies(answer, new LoadFormat(request.group()));
        }
    }

    private void printFinding(Finding finding) {
        terminal.line(Terminal.Style.BAD, "  %s (%s)".formatted(finding.code(), finding.severity()));
        terminal.item(Terminal.Style.PLAIN, "   ", finding.message());
        List<String> partitions =
                requireNonNullElse(finding.partitions(), Map.<String, List<Integer>>of()).entrySet().stream()
                        .flatMap(topic -> topic.getValue().stream().map(number -> topic.getKey() + "-" + number))
                        .toList();
        printSome("    Members:", requireNonNullElse(finding.members(), List.of()), finding);
        printSome("    Partitions:", partitions, finding);
    }

    private void printSome(String label, List<String> names, Finding finding) {
        if (names.size() > 1
                || names.stream().anyMatch(name -> !finding.message().contains(name))) {
            terminal.item(
                    Terminal.Style.PLAIN,
                    label,
                    verbose || names.size() <= 3
                            ? String.join(", ", names)
                            : Warning.list(names.stream(), names.size()));
        }
    }

    private void printRecommendation(Recommendation advice) {
        terminal.heading(advice.headline());
        advice.reasons().forEach(reason -> terminal.item(Terminal.Style.PLAIN, "  -", reason));
        for (int index = 0; index < advice.steps().size(); index++) {
            terminal.out.println();
            terminal.item(
                    Terminal.Style.STRONG,
                    "  %d.".formatted(index + 1),
                    advice.steps().get(index).instruction());
            advice.steps()
                    .get(index)
                    .settings()
                    .forEach((name, value) -> terminal.line(Terminal.Style.SETTING, "       " + name + "=" + value));
        }
    }

    private void printStrategies(ComparisonResponse answer, LoadFormat loads) {
        List<List<String>> rows = new ArrayList<>();
        if (answer.current() != null) {
            rows.add(row("(now)", answer.current().metrics(), null, loads));
        }
        answer.results()
                .forEach(result -> rows.add(row(
                        result.strategy(), result.metrics(), result.metrics().migration(), loads)));
        printTable(
                "Strategies",
                List.of(
                        "strategy",
                        "partitions each",
                        loads.title("peak load"),
                        "topic skew",
                        "fullest host",
                        "cross-rack",
                        "moved",
                        "paused"),
                rows);
        requireNonNullElse(answer.skipped(), List.<ComparisonResponse.SkippedStrategy>of())
                .forEach(skipped -> terminal.item(Terminal.Style.PLAIN, "  Skipped:", skipped.reason()));
    }

    private static List<String> row(String name, Metrics metrics, @Nullable Migration migration, LoadFormat loads) {
        return List.of(
                name,
                Words.span(metrics.balance().min(), metrics.balance().max()),
                cell(metrics.load(), load -> loads.shown(load.max())),
                cell(metrics.balance(), Balance::topicSkew),
                cell(metrics.hosts(), HostBalance::max),
                cell(metrics.locality(), Locality::crossRack),
                cell(migration, Migration::moved),
                cell(migration, Migration::paused));
    }
}
