package dev.allot.cli;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.refusal.Refusal;
import dev.allot.core.Budget;
import dev.allot.core.report.Warning;
import dev.allot.diagnose.advice.Words;
import dev.allot.diagnose.whatif.ComparisonResponse;
import dev.allot.diagnose.whatif.SimulationRequest;
import dev.allot.diagnose.whatif.SimulationResponse;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "simulate",
        description = "Play a request's events, or else a deploy, under each strategy.",
        sortOptions = false,
        abbreviateSynopsis = true)
final class SimulateCommand extends GroupCommand<SimulationRequest, SimulationResponse> {
    @Option(names = "--strategy", paramLabel = "NAME", split = ",", description = "Play only these.")
    List<String> strategies = List.of();

    @Option(
            names = "--max-surge",
            paramLabel = "COUNT",
            description = "For the deploy: how many new pods may start ahead of the old.")
    @Nullable
    Integer maxSurge;

    @Option(
            names = "--max-unavailable",
            paramLabel = "COUNT",
            description = "For the deploy: how many pods may be missing.")
    @Nullable
    Integer maxUnavailable;

    @Option(
            names = "--down",
            paramLabel = "TIME",
            description = "For the deploy: how long a pod takes to start, such as 10s.")
    @Nullable
    Duration down;

    private String scenario = "The request's events";

    SimulateCommand(Terminal terminal) {
        super(terminal, SimulationRequest.class);
    }

    @Override
    void amend(ObjectNode body) {
        if (!strategies.isEmpty()) {
            strategies.stream().map(GroupCommand::strategyFor).forEach(body.putArray("strategies")::add);
        }
        if (!body.hasNonNull("events")) {
            scenario = "A deploy";
            body.putArray("events")
                    .addObject()
                    .put("type", "deploy")
                    .put("maxSurge", maxSurge)
                    .put("maxUnavailable", maxUnavailable)
                    .put("downMs", down == null ? null : down.toMillis());
        } else if (maxSurge != null || maxUnavailable != null || down != null) {
            throw Refusal.invalid(
                    "/events", "The request has its own events. Remove them, or the options for a deploy.");
        }
        if (!json) {
            body.put("assignments", false);
        }
    }

    @Override
    SimulationResponse answer(SimulationRequest request, UseCases useCases) {
        return useCases.simulator.simulate(request, Budget.UNLIMITED);
    }

    @Override
    void print(SimulationRequest request, SimulationResponse answer) {
        printTable(
                scenario,
                List.of(
                        "strategy",
                        "rebalances",
                        "generations",
                        "moved",
                        "inherited",
                        "paused",
                        "unread, partition-s",
                        "ends with",
                        new LoadFormat(request.group()).title("peak load")),
                answer.results().stream()
                        .map(result -> row(result.strategy(), result.totals(), new LoadFormat(request.group())))
                        .toList());
        requireNonNullElse(answer.skipped(), List.<ComparisonResponse.SkippedStrategy>of())
                .forEach(skipped -> terminal.item(Terminal.Style.PLAIN, "  Skipped:", skipped.reason()));
        answer.results().stream()
                .map(result -> result.totals().leftUnread())
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(unread -> terminal.item(
                        Terminal.Style.PLAIN,
                        "  Left unread:",
                        "At the end, nobody reads some or all of "
                                + Warning.list(unread.keySet().stream(), unread.size()) + "."));
        terminal.out.println();
        terminal.item(
                Terminal.Style.PLAIN,
                "Unread time",
                "is a model. It leaves out what your consumers take to stop, start and load state.");
    }

    private static List<String> row(String strategy, SimulationResponse.SimulationTotals totals, LoadFormat loads) {
        Stream<String> figures = DoubleStream.of(
                        totals.rebalances(),
                        totals.generations(),
                        (double) totals.moved(),
                        (double) totals.inherited(),
                        (double) totals.paused(),
                        totals.unreadPartitionMs() / 1000.0)
                .mapToObj(Words::figure);
        return Stream.of(
                        Stream.of(strategy),
                        figures,
                        Stream.of(
                                Words.span(
                                        totals.balance().min(), totals.balance().max()),
                                cell(totals.load(), load -> loads.shown(load.max()))))
                .flatMap(cells -> cells)
                .toList();
    }
}
